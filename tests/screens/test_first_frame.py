"""Start-up is mostly imports, so a whole feature is loaded only when it is used."""

import sys

import pytest

from tests.reviewing import second_version
from tests.screens.test_terminal import running

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

PROBE = """
import os, sys
from pathlib import Path
from rereview.__main__ import run
from rereview.screens.app import RereviewApp

def first_frame(app):
    if app.screen_stack[1:]:
        report.write_text(" ".join([type(app.screen).__name__, *sys.modules]))
        os._exit(0)

report, RereviewApp.post_display_hook = Path(sys.argv.pop(1)), first_frame
run()
"""
LIBRARIES = ("cryptography", "mcp", "yaml", "rapidfuzz", "pygments.lexers.python")
FEATURES = ("github", "imports", "loop", "receipts", "autofix", "spec_kitty", "sync")
LATER = (
    *LIBRARIES,
    *(f"rereview.actions.{feature}" for feature in FEATURES),
    *("rereview.scenarios", "rereview.screens.base.form", "rereview.screens.base.help"),
    *("rereview.actions.review.submitting", "rereview.actions.review.assessing"),
    *("rereview.actions.agents.background", "rereview.widgets.diffs.prompts"),
)
AFTER_THE_DIFF = ("rereview.screens.desk.state", "rereview.widgets.desk")


@pytest.mark.parametrize(
    ("screen", "words", "others"),
    [
        ("DeskScreen", (), ("rereview.screens.board", *AFTER_THE_DIFF)),
        ("BoardScreen", ("open", "--board"), ("rereview.screens.desk", "rereview.widgets.diffs")),
        ("PreviewScreen", (), ("rereview.screens.desk", "rereview.actions.desk")),
    ],
)
def test_nothing_heavy_is_loaded_before_the_first_frame(repo, tmp_path, screen, words, others):
    second_version(repo)
    if screen == "PreviewScreen":
        repo.git("switch", "-qc", "other")
    with running(repo, (sys.executable, "-c", PROBE, str(tmp_path / "report"), *words)) as app:
        app.ends()
    shown, *modules = (tmp_path / "report").read_text().split()
    assert shown == screen
    assert {*LATER, *others}.isdisjoint(modules)
