import pytest

from rereview_core.errors import BadInput, Refused
from rereview_core.handoff.delivery import handoff_warnings
from rereview_core.log import drafts
from rereview_core.log.events import Draft, is_authentic, read_event
from rereview_core.log.kinds import KINDS, check, check_new
from rereview_core.review.evidence import Evidence
from rereview_core.review.gate import judge_gate, standing_approval
from rereview_core.review.rounds import Round, awaiting_decision
from rereview_core.review.summary import lane_flag
from rereview_core.review.transitions import TRANSITIONS
from tests.core.clones import CITED, Clone, second_round

PASSED = Evidence("run", command="make", exit_code=0, passed=True)
FAILED = Evidence("run", command="make", exit_code=1)


def refusal(action, *args, **options):
    with pytest.raises(Refused) as caught:
        action(*args, **options)
    return caught.value.code


def shut_by(clone):
    return [obstacle.code for obstacle in standing_approval(clone.review).obstacles]


@pytest.mark.parametrize(
    ("transition", "evidence", "note", "accepted"),
    [
        ("fixed", [CITED], "", True),
        ("fixed", [PASSED], "", True),
        ("fixed", [], "Trust me.", False),
        ("fixed", [FAILED], "", False),
        ("fixed", [CITED, FAILED], "", False),
        ("partly-fixed", [], "Better.", True),
        ("still-open", [FAILED], "", True),
        ("still-open", [], " ", False),
        ("withdrawn", [], "My mistake.", True),
        ("withdrawn", [CITED], "", False),
        ("waived", [PASSED], "", False),
        ("superseded", [CITED], "Why.", False),
        ("holds", [CITED], "", False),
        ("reopened", [CITED], "", False),
    ],
)
def test_the_least_evidence_for_an_open_finding(transition, evidence, note, accepted):
    clone = second_round()
    if accepted:
        clone.assess("F1", transition, evidence, note)
    else:
        refusal(clone.assess, "F1", transition, evidence, note)
    assert clone.review.finding("F1").open == (not accepted or TRANSITIONS[transition].to_open)


def test_a_closed_finding_needs_a_decision_in_every_later_round():
    clone = second_round()
    clone.assess("F1", "fixed")
    clone.find("Another")
    clone.reject()
    assert awaiting_decision(clone.review) == []
    clone.submit()
    clone.assess("F2", "fixed")
    with pytest.raises(Refused, match="F1 still needs a decision on v3") as caught:
        clone.approve()
    assert caught.value.findings == ("F1",)
    assert refusal(clone.assess, "F1", "fixed") == "wrong-transition"
    clone.assess("F1", "holds")
    clone.approve()
    assert shut_by(clone) == []


def test_a_finding_is_prior_even_if_its_round_had_no_verdict():
    clone = Clone()
    clone.submit()
    clone.find(severity="note")
    clone.submit()
    assert refusal(clone.approve) == refusal(clone.reject) == "unassessed"


def test_a_second_verdict_on_one_version_is_a_new_round():
    clone = Clone()
    clone.submit()
    clone.find(severity="minor")
    clone.reject()
    assert refusal(clone.approve) == "unassessed"


def test_only_grave_findings_block_approval():
    for severity, blocks in (("blocker", 1), ("major", 1), ("minor", 0), ("note", 0)):
        clone = second_round(severity)
        clone.assess("F1", "still-open")
        obstacles = Round(clone.review, clone.review.version()).obstacles(approving=True)
        assert [obstacle.code for obstacle in obstacles] == ["open-findings"] * blocks


def test_an_empty_or_an_older_version_is_never_approved():
    clone = Clone()
    clone.submit(empty=True)
    assert refusal(clone.approve) == "empty-version"
    clone.submit()
    clone.submit()
    assert refusal(clone.approve, version="v2") == "older-version"
    clone.find(version="v2")
    clone.reject(version="v2")
    assert clone.review.verdicts[-1].version.label == "v2"


def test_closing_on_an_older_version_does_not_settle_the_latest():
    clone = second_round()
    clone.submit()
    clone.assess("F1", "still-open")
    clone.assess("F1", "fixed", version="v2")
    assert refusal(clone.approve) == "unassessed"


def test_the_replacement_takes_on_the_severity_and_must_be_open():
    clone = second_round("blocker")
    clone.find("Narrower", "note")
    assert refusal(clone.assess, "F1", "superseded", by="F1") == "bad-replacement"
    clone.assess("F1", "superseded", by="F2")
    assert clone.review.finding("F2").severity == "blocker"
    assert refusal(clone.assess, "F2", "superseded", by="F1") == "bad-replacement"
    assert refusal(clone.approve) == "open-findings"


def test_lowering_a_severity_needs_a_reason_and_is_not_the_workers_to_do():
    clone = second_round()
    assert refusal(clone.amend, "F1", severity="minor") == "needs-reason"
    worker = clone.fork("worker-1")
    assert refusal(worker.amend, "F1", "Trivial.", severity="minor") == "self-review"
    assert refusal(worker.amend, "F1", title="A typo") == "self-review"
    worker.amend("F1", body="The worker adds a question.")
    clone.amend("F1", severity="blocker")
    clone.amend("F1", "Only tests hit it.", severity="minor")
    assert clone.review.finding("F1").severity == "minor"


def test_the_worker_passes_their_own_work_only_with_a_reason_that_stays():
    clone = second_round()
    assert refusal(clone.assess, "F1", "fixed", assessor="Worker-1") == "self-review"
    assert refusal(clone.fork("worker-1").assess, "F1", "waived", assessor="x") == "self-review"
    clone.assess("F1", "still-open", assessor="worker-1")
    clone.assess("F1", "fixed", assessor="worker-1", self_review="Alone today")
    assert refusal(clone.approve, actor="worker-1") == "self-review"
    clone.approve(actor="worker-1", self_review="Alone today")
    assert clone.review.verdicts[-1].self_review == "Alone today"


def approved():
    clone = Clone()
    tree = clone.submit()
    clone.approve()
    return clone, tree


def test_the_gate_opens_for_the_approved_tree_alone():
    clone, tree = approved()
    assert judge_gate(clone.review, tree).open
    assert not judge_gate(clone.review, "f" * 40).open
    assert not judge_gate(clone.review, tree, ["huge.log"]).open
    assert refusal(clone.approve) == "already-approved"
    clone.move("done")
    assert judge_gate(clone.review, tree).open


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (Clone.submit, "stale-version"),
        (lambda clone: clone.revise("More."), "stale-brief"),
        (lambda clone: clone.find(severity="note"), "open-findings"),
        (lambda clone: clone.move("blocked"), "moved"),
        (lambda clone: clone.append(Draft("from-the-future", {})), "unknown-events"),
    ],
)
def test_what_the_approval_did_not_see_shuts_the_gate(change, code):
    clone, _ = approved()
    change(clone)
    assert shut_by(clone) == [code]


def test_a_new_version_reopens_an_approved_review():
    clone, _ = approved()
    clone.submit()
    assert clone.review.lane == "for_review"


@pytest.mark.parametrize("lane", ["approved", "done"])
def test_an_override_is_shown_and_opens_nothing(lane):
    clone = Clone()
    clone.submit()
    assert refusal(clone.move, lane) == "needs-approval"
    clone.move(lane, forced=True)
    assert (lane_flag(clone.review), shut_by(clone)) == ("override", ["override"])


def test_an_override_does_not_revive_an_approval_that_was_taken_back():
    clone, _ = approved()
    clone.move("in_progress")
    clone.move("approved", forced=True)
    assert shut_by(clone) == ["moved"]


def test_a_send_back_needs_no_assessment_and_closes_nothing():
    clone = second_round()
    clone.move("planned", "Start over.")
    review = clone.review
    assert (len(review.verdicts), review.cycles[-1].number) == (1, 2)
    assert review.cycles[-1].findings == (review.finding("F1").id,)


def test_an_ended_review_takes_nothing_more():
    clone = Clone()
    clone.move("canceled")
    assert refusal(clone.submit) == refusal(clone.find) == "review-ended"


def test_a_signature_covers_every_byte():
    event = Clone().review.events[0]
    assert is_authentic(event)
    assert not is_authentic(read_event(event.body.replace(b"brief.", b"brief!"), event.signature))


@pytest.mark.parametrize(
    "change",
    [
        {"lanes": ["for_review", "approved"]},
        {"lanes": ["for_review", "in_review", "approved"]},
        {"label": "F0"},
        {"severity": "huge"},
        {"version": "a" * 64},
        {"anchor": ["../etc/passwd", 1, 1]},
        {"title": 7},
    ],
)
def test_an_event_from_elsewhere_cannot_smuggle_anything_in(change):
    clone = second_round()
    draft = drafts.raising(clone.review, clone.review.version(), drafts.NewFinding("Title"))
    with pytest.raises(BadInput):
        clone.append(Draft(draft.kind, {**draft.data, **change}))


def test_a_strangers_unknown_event_shuts_the_gate_until_a_trusted_verdict_has_seen_it():
    clone, _ = approved()
    stranger, clone = clone.fork("stranger"), clone.fork("reviewer", distrusts=["stranger"])
    stranger.append(Draft("from-the-future", {}))
    clone.pull(stranger)
    assert shut_by(clone) == ["unknown-events"]
    assert [warning.code for warning in handoff_warnings(clone.review)] == ["unknown-events"]
    clone.approve()
    assert shut_by(clone) == []


def test_a_trusted_unknown_event_refuses_an_approval_unless_it_says_it_may_be_passed_over():
    clone = Clone()
    clone.submit()
    clone.append(Draft("from-the-future", {"passable": True, "lanes": ["nowhere"]}))
    clone.fork("reviewer").approve()
    clone.append(Draft("from-the-future", {}))
    assert refusal(clone.approve) == "unknown-events"


@pytest.mark.parametrize("kind", [name for name, kind in KINDS.items() if kind.passable])
def test_a_malformed_attachment_is_admitted_but_never_written(kind):
    clone = Clone()
    event = clone.sealed(Draft(kind, {"summary": 7}))
    check(clone.review, event)
    with pytest.raises(BadInput):
        check_new(clone.review, event)
