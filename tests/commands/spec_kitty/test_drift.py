from rereview.actions.handoff.drift import find_drift, resume
from rereview.actions.log.ledger import load
from tests.commands.spec_kitty.missions import NAME, ONE_ISSUE, Mission


def drift(workspace):
    return find_drift(workspace, load(workspace, NAME), "worker-1").items


def test_a_resumed_package_has_no_drift_until_spec_kitty_moves_it(mission, workspace):
    mission.reject(ONE_ISSUE)
    resume(workspace, NAME, "worker-1")
    assert drift(workspace) == []
    mission.move("blocked", actor="reviewer-1")
    assert [item.now for item in drift(workspace) if item.must_act] == ["blocked"]


def test_a_package_whose_log_has_no_rows_can_be_resumed(repo, workspace):
    mission = Mission(repo.path).add()
    mission.move("claimed")
    mission.log.write_text("")
    repo.commit()
    resume(workspace, NAME, "worker-1")
    assert drift(workspace) == []


def test_drift_does_not_claim_to_know_that_spec_kitty_gave_no_prompt(mission, workspace):
    [item] = [item for item in drift(workspace) if item.kind == "handoff"]
    assert "never" not in item.mend and "no other prompt is on record" in item.mend
