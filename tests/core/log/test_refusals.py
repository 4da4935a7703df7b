import pytest

from rereview_core.checks.weakness import weak_findings
from rereview_core.errors import BadInput, Refused
from rereview_core.log import drafts
from rereview_core.log.kinds import check
from rereview_core.review.evidence import Evidence
from rereview_core.review.rounds import Round, rejected_twin
from rereview_core.sync.admission import admit
from tests.core.clones import CITED, Clone, second_round


def weak(clone):
    return weak_findings(clone.review, clone.review.version())


def test_a_failing_check_contradicts_fixed_on_those_files_whatever_comes_after():
    clone = second_round()
    clone.check("F1", "failing"), clone.check("F1", "error")
    clone.submit(tree=clone.review.version().work.tree)
    with pytest.raises(Refused, match="`make test` fails on v3"):
        clone.assess("F1", "fixed")
    clone.assess("F1", "fixed", despite="The test is flaky.")
    clone.approve()
    assert "decided despite the evidence: The test is flaky" in weak(clone)["F1"]


def test_a_strangers_check_counts_for_nothing():
    clone = second_round().fork("reviewer", distrusts=["stranger"])
    stranger = clone.fork("stranger")
    stranger.check("F1", "failing")
    clone.pull(stranger)
    assert clone.review.finding("F1").check_on(clone.review.version()) is None


def test_a_regression_refuses_holds_and_an_approval():
    clone = second_round()
    clone.assess("F1", "fixed"), clone.approve(), clone.submit()
    clone.assess("F1", "holds"), clone.check("F1", "regressed")
    for refused in (clone.approve, lambda: clone.assess("F1", "holds")):
        with pytest.raises(Refused) as caught:
            refused()
        assert (caught.value.code, caught.value.findings) == ("contradicted", ("F1",))
    clone.fork("reviewer").approve(despite="Known.")
    clone.assess("F1", "reopened"), clone.assess("F1", "waived")
    clone.approve()


def test_a_weak_check_marks_the_decision_whatever_was_cited():
    clone = second_round()
    clone.check("F1", "test-changed"), clone.assess("F1", "fixed")
    assert "only with the changed tests" in weak(clone)["F1"][0]


def test_fixed_needs_a_change_to_the_files_the_commits_or_the_brief():
    clone = Clone()
    clone.submit(), clone.find(), clone.reject()
    new = drafts.NewAssessment("fixed", "reviewer", [CITED])
    review = clone.review
    stored = clone.sealed(drafts.assessment(review, review.version(), review.finding("F1"), new))
    check(review, stored)  # An old log that holds one stays sound.
    with pytest.raises(Refused, match="no file, commit or brief has changed"):
        clone.assess("F1", "fixed")
    clone.revise("Another brief."), clone.assess("F1", "fixed")


def test_an_empty_command_is_no_evidence_even_with_a_reason():
    with pytest.raises(BadInput):
        second_round().assess("F1", "fixed", [Evidence("run", passed=True)], despite="Trust me.")


def test_the_authors_of_the_same_files_cannot_pass_them():
    clone = second_round()
    clone.submit("worker-2", tree=clone.review.version().work.tree)
    with pytest.raises(Refused, match="worker-1 is an author of v3"):
        clone.assess("F1", "fixed", assessor="worker-1")


def test_a_rejection_may_leave_a_requirement_undecided_until_it_was_met():
    clone = Clone()
    clone.require("Never retry a 4xx."), clone.submit()
    with pytest.raises(Refused, match="without a rationale"):
        clone.reject()
    with pytest.raises(Refused, match="F1 still needs a decision"):
        clone.approve()
    clone.find(severity="minor"), clone.reject(), clone.submit()
    with pytest.raises(Refused, match="F1 is a requirement"):
        clone.assess("F1", "fixed")
    clone.assess("F1", "met"), clone.assess("F2", "still-open"), clone.reject(), clone.submit()
    clone.assess("F2", "still-open")
    with pytest.raises(Refused, match="F1 still needs a decision"):
        clone.reject()
    assert admit([], clone.review.events).refused == []


def test_a_decision_is_carried_to_a_second_verdict_on_the_same_version_and_brief():
    clone = second_round()
    clone.assess("F1", "fixed"), clone.approve()
    assert Round(clone.review, clone.review.version()).undecided == []
    clone.revise("More.")
    assert len(Round(clone.review, clone.review.version()).undecided) == 1


def test_work_that_returns_to_rejected_files_is_named():
    clone = second_round()
    first, second = clone.review.versions.values()
    assert rejected_twin(clone.review, second) is None
    clone.submit(tree=first.work.tree)
    assert rejected_twin(clone.review, clone.review.version()) == first
