import threading

from rereview.actions.conversation.waiting import wait
from rereview.actions.monitor import Monitor
from tests.commands.spec_kitty.missions import NAME, ONE_ISSUE


def test_a_wait_ends_with_a_rejection_that_spec_kitty_recorded(mission, workspace, monkeypatch):
    monkeypatch.setattr("rereview.actions.conversation.calling._without_an_app", lambda *_: "")
    rejecting = threading.Timer(0.2, mission.reject, [ONE_ISSUE])
    waited = wait(workspace, NAME, "worker-1", 20, monitor=Monitor(lambda _: rejecting.start()))
    assert waited.outcome == "changes_requested" and "MARK-ROUND-2" in waited.text
    assert "move-task WP01 --to for_review" in waited.text
    waited.record()
    assert wait(workspace, NAME, "worker-1", 0).outcome == "timeout"


def test_submit_and_wait_says_how_a_package_is_handed_in(repo, mission):
    error = repo.json("submit", NAME, "--wait", "--timeout", "0", code=1)["error"]
    assert error["code"] == "kept-elsewhere" and f"rereview wait {NAME}" in error["message"]
