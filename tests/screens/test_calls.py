"""A worker calls while the app is open."""

import re

import pytest

from rereview.actions.conversation.calling import call_reviewer
from rereview.actions.log.ledger import load
from rereview.screens import calls
from rereview.screens.board.screen import BoardScreen
from rereview.screens.desk.screen import DeskScreen
from rereview.workspace.context import Workspace
from tests.reviewing import V2, first_version, second_version
from tests.screens.driving import driving
from tests.screens.test_terminal import running

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture
def rejected(repo):
    cli = first_version(repo)
    cli("reject", "up", "--message", "Cap it.")
    cli.hand_off()
    return cli


def submit_and_call(cli):
    cli.work({"retry.py": V2})
    workspace = Workspace.open(cli.repo.path)
    assert "in the app" in call_reviewer(workspace, load(workspace, "up"), "worker-1")


def test_the_terminal_rings_takes_a_title_and_shows_the_new_version(rejected):
    with running(rejected.repo) as app:
        app.sees("base → v1")
        submit_and_call(rejected)
        app.sees("v1 → v2")
        assert "\x1b]2;● up: worker-1 submitted v2".encode() in app.raw
        assert b"\x07" in re.sub(rb"\x1b].*?\x07", b"", app.raw)
        app.types("?", "enter close")
    assert b"\x1b[23;2t" in app.raw


async def test_a_call_waits_for_someone_who_is_typing(rejected, monkeypatch):
    monkeypatch.setattr(calls, "_IDLE_SECONDS", 0)
    async with driving(lambda: BoardScreen(Workspace.open(rejected.repo.path))) as ui:
        await ui.keys("slash", "u")
        submit_and_call(rejected)
        await ui.sees("ctrl+g goes there")
        await ui.pilot.pause(1)
        assert isinstance(ui.screen, BoardScreen)
        await ui.keys("p", "enter")
        await ui.sees("v1 → v2")
        assert isinstance(ui.screen, DeskScreen)


async def test_a_call_goes_back_to_the_reviews_desk_and_leaves_no_stale_one(rejected, monkeypatch):
    monkeypatch.setattr(calls, "_IDLE_SECONDS", 0)
    async with driving(lambda: DeskScreen(Workspace.open(rejected.repo.path), "up")) as ui:
        await ui.keys("H", "?")
        submit_and_call(rejected)
        await ui.sees("v1 → v2")
        await ui.keys("escape")
        assert isinstance(ui.screen, BoardScreen)


async def test_a_key_answers_the_call_at_once(rejected, monkeypatch):
    monkeypatch.setattr(calls, "_IDLE_SECONDS", 600)
    async with driving(lambda: DeskScreen(Workspace.open(rejected.repo.path), "up")) as ui:
        await ui.keys("H")
        submit_and_call(rejected)
        await ui.sees("ctrl+g call")
        await ui.keys("ctrl+g")
        await ui.sees("v1 → v2")


async def test_a_dispute_brings_up_its_finding(repo, monkeypatch):
    monkeypatch.setattr(calls, "_IDLE_SECONDS", 0)
    cli, workspace = second_version(repo), Workspace.open(repo.path)
    async with driving(lambda: DeskScreen(workspace, "up")) as ui:
        assert ui.screen.desk.findings.selected.label == "F2"
        cli("reply", "up", "--worker", "worker-1", "--on", "F1", "--dispute", "It was capped.")
        call_reviewer(workspace, load(workspace, "up"), "worker-1")
        await ui.sees("disputes: It was capped.")
        assert ui.screen.desk.findings.selected.label == "F1"
