import pytest

from rereview_core.github.rollup import read_rollup

EARLY, LATE, NEVER = "2026-01-01T10:00:00Z", "2026-01-01T11:00:00Z", "0001-01-01T00:00:00Z"


def run(conclusion, started, workflow="ci"):
    status = "COMPLETED" if conclusion else "QUEUED"
    named = {"name": "tests", "workflowName": workflow, "startedAt": started}
    return {**named, "status": status, "conclusion": conclusion}


@pytest.mark.parametrize(
    ("runs", "state"),
    [
        ([run("SUCCESS", LATE), run("CANCELLED", EARLY)], "passed"),
        ([run("SUCCESS", EARLY), run("FAILURE", LATE)], "failed"),
        ([run("FAILURE", EARLY), run("", NEVER)], "unsettled"),
        ([run("SUCCESS", LATE), run("FAILURE", LATE)], "failed"),
        ([run("SUCCESS", LATE), run("FAILURE", EARLY, "nightly")], "failed"),
        ([run("SUCCESS", LATE), run("FAILURE", LATE, "rereview gate")], "passed"),
        ([run("", NEVER, "rereview gate")], "unsettled"),
    ],
)
def test_only_the_newest_run_of_each_check_counts(runs, state):
    for order in (runs, runs[::-1]):
        assert read_rollup({"headRefOid": "a" * 40, "statusCheckRollup": order}).state == state
