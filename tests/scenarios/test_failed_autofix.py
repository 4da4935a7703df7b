from rereview.scenarios.playing import played
from rereview.scenarios.script import find_scenario
from rereview_core.autofix.attempts import attempts_at


def test_only_the_attempt_that_passed_and_was_submitted_closes_the_finding():
    with played(find_scenario("failed-autofix")) as (_, steps):
        review = steps[-1].review
    finding = review.finding("F1")
    failed, passed = attempts_at(review, finding)
    assert (failed.autofix.gate_passed, passed.autofix.gate_passed) == (False, True)
    refusals = [code for step in steps for code in step.refusals]
    assert refusals == ["gate-failed", "bad-evidence", "bad-evidence"]
    assert steps[-2].review.finding("F1").open
    assert finding.closing.evidence == (passed.as_evidence(),)
