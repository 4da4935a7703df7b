import os

from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from rereview_core.review.summary import summarise
from tests.reviewing import first_version


def with_an_old_row(repo, **changes):
    """Release 0.1 did not warn of an amendment that the worker never had."""
    cli, workspace = first_version(repo), Workspace.open(repo.path)
    cli.find("No cap"), cli("reject"), cli.hand_off()
    cli("finding", "amend", "up", "F1", "--body", "Ten, not thirty.")
    review = load(workspace, "up")
    old = summarise(review)._replace(warnings=(), **changes)
    return cli, lambda: workspace.store.put_summary(review.id, len(review.events), old)


def warnings(cli):
    return [warning["code"] for warning in cli.json("list")["reviews"][0]["warnings"]]


def test_an_old_row_is_no_damage_and_is_made_again_once(repo):
    cli, store_it = with_an_old_row(repo)
    store_it()
    cli("doctor")
    assert warnings(cli) == ["stale-handoff"]
    store_it()
    assert cli.json("doctor", code=3)["problems"][0]["code"] == "summary-wrong"


def test_a_row_that_no_release_would_have_written_is_damage(repo):
    cli, store_it = with_an_old_row(repo, open_findings=0)
    store_it()
    cli("doctor", code=3)


def test_a_store_that_cannot_be_written_lists_its_old_rows(repo, monkeypatch):
    cli, store_it = with_an_old_row(repo)
    store_it()
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda _path, mode, **_: mode != os.W_OK)
        assert warnings(cli) == []
    assert warnings(cli) == ["stale-handoff"]
