"""Every later release must open these stores whole. Never make them again: add a new one."""

import json
import shutil
from pathlib import Path

import pytest

from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from tests.reviewing import Cli
from tests.support import Repo

STORES = sorted(Path(__file__).parent.glob("format-*"))


def holds(found, expected):
    """Keys may have been added since; none may have changed or gone."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


@pytest.mark.parametrize("stored", STORES, ids=lambda path: path.name)
def test_a_stored_format_opens_whole_and_takes_more(stored, tmp_path):
    repo = Repo.init(tmp_path / "repo")
    repo.git("fetch", "-q", "--update-head-ok", stored / "repository.bundle", "refs/*:refs/*")
    repo.git("checkout", "-qf", "work")
    (repo.path / ".git/rereview").mkdir()
    shutil.copy(stored / "store.sqlite", repo.path / ".git/rereview")
    cli, workspace = Cli(repo), Workspace.open(repo.path)

    reviews = json.loads((stored / "expected.json").read_text())
    for name, expected in reviews.items():
        assert holds(cli.json("show", name), expected["show"]), name
        review = load(workspace, name)
        assert [event.id for event in review.events] == expected["events"] and not review.unknown
        assert None not in [workspace.store.blob(b) for event in review.events for b in event.blobs]
    assert [review["id"] for review in cli.json("list")["reviews"]] == list(reviews)
    cli("gate", "up")
    cli("receipt", "verify", "up")

    cli.work({"more.py": "pass\n"})
    cli("confirm", "up", "--assessor", "reviewer")
    cli("doctor", "--repair")
    assert cli.show()["lane"] == "in_review"
