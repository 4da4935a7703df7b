"""What the real Spec Kitty cannot be made to do on demand. tests/peers has the real one."""

import threading
from functools import partial

import pytest

from rereview.actions.handoff.audit import audit
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.monitor import Monitor
from rereview.actions.review import verdicts
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.gate import check_gate
from rereview.actions.spec_kitty.writeback import write_back
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused, Unavailable
from rereview_core.log.drafts import NewFinding
from rereview_core.log.moves import Feedback
from tests.commands.spec_kitty.missions import NAME, ONE_ISSUE, TWO_ISSUES, record
from tests.support import Repo

pytestmark = pytest.mark.usefixtures("stand_in")
# Each leaves its write-back pending, for the test to make.
approve, reject, move = (
    partial(action, write_back=False)
    for action in (verdicts.approve, verdicts.reject, verdicts.move)
)


def state(workspace):
    review = load(workspace, NAME)
    codes = [warning.code for warning in warnings_for(workspace, review)]
    return review.lane, len(review.cycles), len(review.findings), codes


def shut_by(workspace):
    return [obstacle.code for obstacle in check_gate(workspace, NAME)[1].obstacles]


def test_without_spec_kitty_the_verdict_is_kept_and_pending(repo, mission, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("REREVIEW_SPEC_KITTY", "absent")
        said = repo.run("reject", NAME, "--message", "Cap the delay.").stderr
        assert "makes commits" in said and "(writeback-pending)" in said and "'absent'" in said
        assert repo.json("writeback", NAME, code=1)["error"]["code"] == "no-spec-kitty"
    (line,) = repo.json("list")["reviews"]
    assert (line["lane"], line["warnings"][0]["code"]) == ("for_review", "writeback-pending")
    assert repo.json("audit", code=3)["rejections"][0]["feedback"] == "writeback-pending"
    done = repo.json("writeback", NAME)
    assert (done["lane"], done["warnings"]) == ("planned", [])
    (rejection,) = repo.json("audit")["rejections"]
    assert "Cap the delay." in repo.run("show", rejection["pointer"]).stdout


@pytest.mark.parametrize("fault", ["refuse", "die", "drop"])
def test_a_retry_after_any_failure_doubles_nothing(mission, workspace, monkeypatch, fault):
    reject(workspace, NAME, Feedback(read_file=lambda: TWO_ISSUES))
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    with pytest.raises(Unavailable):
        write_back(workspace, NAME)
    assert "writeback-pending" in state(workspace)[3]
    monkeypatch.delenv("STAND_IN_FAULT")
    for _ in range(2):
        write_back(workspace, NAME)
    assert state(workspace) == ("planned", 1, 2, [])
    assert "MARK-ROUND-1" in mission.record_path(1).read_text()
    assert not mission.record_path(2).exists()


def test_a_verdict_ends_in_its_write_back(mission, workspace):
    steps = []
    review = verdicts.reject(workspace, NAME, Feedback("Cap it."), monitor=Monitor(steps.append))
    assert review.lane == "planned" and state(workspace) == ("planned", 1, 1, [])
    assert "makes commits" in steps[0] and steps[-1] == "Reading it back"


def test_a_failed_write_back_is_a_notice_of_that_workspace(repo, mission, workspace, monkeypatch):
    monkeypatch.setenv("REREVIEW_SPEC_KITTY", "absent")
    assert verdicts.approve(workspace.acting_as("reviewer"), NAME).verdicts[-1].approves
    assert Workspace.open(repo.path).notices.take() == []
    assert "'absent'" in workspace.notices.take()[0]
    assert shut_by(workspace) == ["writeback-pending"]


def test_cancelling_stops_between_moves(mission, workspace):
    reject(workspace, NAME, Feedback("Cap the delay."))
    cancel = threading.Event()
    with pytest.raises(Unavailable, match="stays pending"):
        write_back(workspace, NAME, lambda _step: cancel.set(), cancel)
    assert state(workspace) == ("in_review", 1, 1, ["writeback-pending"])


def test_the_file_carries_every_round_and_all_that_was_never_sent(mission, workspace):
    mission.reject(TWO_ISSUES).hand_in()
    move(workspace, NAME, "planned", Feedback("First word."))
    move(workspace, NAME, "planned", Feedback("Second word."))
    move(workspace, NAME, "blocked")
    steps = []
    assert write_back(workspace, NAME, steps.append).lane == "blocked"
    sent = mission.record_path(2).read_text()
    assert all(text in sent for text in ("MARK-ROUND-1", "no cap", "First word.", "Second word."))
    assert steps[0] == "Spec Kitty is moving WP01 to in_review (1 of 2)"


def test_a_written_record_that_is_edited_or_lost_is_noticed(mission, workspace):
    reject(workspace, NAME, Feedback(read_file=lambda: ONE_ISSUE))
    write_back(workspace, NAME)
    path = mission.record_path(1)
    path.write_text(path.read_text().replace("MARK", "mark"))
    assert state(workspace) == ("planned", 1, 1, ["record-edited"])
    path.unlink()
    assert state(workspace) == ("planned", 1, 1, ["record-missing"])
    assert "MARK-ROUND-2" in audit(workspace).failed[0].text


def test_another_clone_reads_our_feedback_as_the_same_findings(repo, mission, workspace, tmp_path):
    mission.reject(TWO_ISSUES).hand_in()
    repo.commit()
    repo.run("assess", NAME, "F1,F2", "still-open", "--assessor", "reviewer", "--note", "As before")
    raise_finding(workspace, NAME, NewFinding("The token is logged", "Leave it out.", "minor"))
    ours = reject(workspace, NAME).findings.values()
    write_back(workspace, NAME)
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "clone")
    theirs = load(Workspace.open(Repo(tmp_path / "clone").path), NAME).findings.values()
    assert [(f.title, f.severity) for f in theirs] == [(f.title, f.severity) for f in ours]


def test_an_approval_is_not_sent_for_work_that_has_moved_on(mission, workspace):
    approve(workspace, NAME)
    mission.reject(ONE_ISSUE).hand_in()
    assert write_back(workspace, NAME).lane == "for_review"
    assert shut_by(workspace) == ["not-approved"]


def test_a_verdict_on_files_that_have_changed_since_is_refused(repo, mission, workspace):
    mission.reject(ONE_ISSUE).hand_in()
    repo.commit()
    seen = load(workspace, NAME)
    mission.record_path(1).write_text(record(TWO_ISSUES))
    with pytest.raises(Refused, match="just changed"):
        approve(workspace, NAME, seen=seen)


def test_the_gate_opens_on_a_signed_and_confirmed_approval_of_these_files(repo, mission, workspace):
    approve(workspace, NAME)
    assert shut_by(workspace) == ["writeback-pending"]
    write_back(workspace, NAME)
    mission.move("done")
    assert shut_by(workspace) == []
    repo.write({"src/retry.py": "changed\n"})
    assert shut_by(workspace) == ["stale-tree"]


def test_a_row_alone_opens_no_gate(mission, workspace):
    mission.approve()
    assert shut_by(workspace) == ["unsigned"]
    approve(workspace, NAME)
    assert shut_by(workspace) == []
    mission.log.unlink()
    assert shut_by(workspace) == ["log-unreachable"]


def test_our_receipts_verify_after_rounds_that_have_none(repo, mission):
    mission.reject(ONE_ISSUE).hand_in()
    repo.commit()
    repo.run("assess", NAME, "F1", "withdrawn", "--assessor", "reviewer", "--note", "It is not")
    assert repo.json("approve", NAME)["round"] == 2
    assert "Mismatch" not in repo.run("receipt", "verify", NAME).stdout
