import random
from contextlib import suppress

import pytest

from rereview_core.errors import Mismatch, RereviewError
from rereview_core.log.ancestry import in_order
from rereview_core.log.fold import as_of, fold
from rereview_core.review.gate import standing_approval
from rereview_core.review.severity import SEVERITIES
from rereview_core.review.summary import summarise
from rereview_core.review.timeline import timeline
from rereview_core.review.transitions import transitions_from
from tests.core.clones import Clone, second_round


def state(review):
    findings = [
        (f.id, f.label, f.title, f.severity, f.open, f.contested, [a.id for a in f.latest])
        for f in review.findings.values()
    ]
    told = [entry.summary for entry in timeline(review)]
    gate = standing_approval(review).obstacles
    return summarise(review), findings, told, review.cycles, review.conflicts, gate


def act(clone, rng):
    findings = list(clone.review.findings.values())

    def assess(finding):
        transition = rng.choice(transitions_from(finding.open)).name
        by = rng.choice(findings).label if transition == "superseded" else None
        clone.assess(finding.label, transition, by=by)

    def verdict(give):
        for finding in findings:
            with suppress(RereviewError):
                assess(finding)
        give()

    choices = [
        clone.submit,
        clone.hand_off,
        lambda: clone.find(severity=rng.choice(SEVERITIES)),
        lambda: clone.revise(f"Brief {rng.random()}"),
        lambda: clone.move("planned", "Again."),
        lambda: verdict(clone.approve),
        lambda: verdict(clone.reject),
    ]
    if findings:
        label = rng.choice(findings).label
        choices += [lambda: assess(rng.choice(findings))] * 2
        choices += [lambda: clone.amend(label, "Why.", severity=rng.choice(SEVERITIES))]
    clone.time = rng.randrange(10**9)
    with suppress(RereviewError):
        rng.choice(choices)()


@pytest.mark.parametrize("seed", range(25))
def test_uneven_forks_fold_to_one_state_in_any_order_of_arrival(seed):
    rng = random.Random(seed)
    origin = second_round()
    clones = [origin.fork(f"reviewer-{number}") for number in range(3)]
    for _ in range(40):
        clone = rng.choices(clones, weights=(6, 2, 1))[0]
        act(clone, rng)
        if rng.random() < 0.15:
            clone.pull(rng.choice(clones))
    for clone in clones:  # Appending one at a time must agree with folding afresh.
        assert state(clone.review) == state(fold(reversed(clone.review.events)))
    events = list({e.id: e for clone in clones for e in clone.review.events}.values())
    merged = fold(events)
    for _ in range(4):
        rng.shuffle(events)
        assert state(fold(events)) == state(merged)

    ancestors = {}
    for event in merged.events:
        ancestors[event.id] = {event.id}.union(*(ancestors[parent] for parent in event.parents))
        assert {other.id for other in events if merged.saw(event.id, other.id)} == ancestors[
            event.id
        ]
    labels = [finding.label for finding in merged.findings.values()]
    pointers = [cycle.pointer for cycle in merged.cycles]
    assert (len(set(labels)), len(set(pointers))) == (len(labels), len(pointers))
    assessed = sum(len(finding.assessments) for finding in merged.findings.values())
    assert assessed == len(merged.events_of("assessment"))
    if standing_approval(merged).open:
        assert not any(finding.blocking for finding in merged.findings.values())


def forked(origin):
    return origin.fork("reviewer-1"), origin.fork("reviewer-2")


def test_open_beats_closed_and_the_conflict_shows_until_a_verdict_has_seen_both():
    one, other = forked(second_round())
    one.time = 10**9  # The later clock counts for nothing.
    one.assess("F1", "fixed")
    other.assess("F1", "still-open")
    one.pull(other)
    assert one.review.finding("F1").open
    with pytest.raises(RereviewError, match="F1 still needs a decision"):
        one.reject()
    one.assess("F1", "fixed")
    assert one.review.conflicts
    one.approve()
    assert standing_approval(one.review).open


def test_rejection_beats_approval():
    origin = Clone()
    origin.submit()
    one, other = forked(origin)
    one.approve()
    one.move("done")
    other.find(severity="note")
    other.reject()
    one.pull(other)
    assert one.review.lane == "planned"
    assert "conflict" in [obstacle.code for obstacle in standing_approval(one.review).obstacles]


def test_colliding_labels_and_pointers_get_a_suffix():
    origin = Clone()
    origin.submit()
    one, other = forked(origin)
    for clone in (one, other):
        clone.find(clone.actor)
        clone.reject()
    one.pull(other)
    assert [finding.label for finding in one.review.findings.values()] == ["F1", "F1b"]
    assert [c.pointer.rpartition("-")[2] for c in one.review.cycles] == ["1.md", "1b.md"]
    assert one.find() == "F2"


def test_two_findings_cannot_supersede_each_other_away():
    origin = second_round("blocker")
    origin.find()
    one, other = forked(origin)
    one.assess("F1", "superseded", by="F2")
    other.assess("F2", "superseded", by="F1")
    one.pull(other)
    assert [finding.open for finding in one.review.findings.values()] == [True, True]


def test_a_waiver_loses_to_a_graver_severity_that_it_did_not_see():
    one, other = forked(second_round("minor"))
    one.assess("F1", "waived")
    other.amend("F1", severity="blocker")
    one.pull(other)
    assert one.review.finding("F1").blocking


def test_an_untrusted_signer_can_raise_but_closes_nothing_and_opens_no_gate():
    origin = second_round()
    stranger = origin.fork("stranger")
    stranger.amend("F1", "Trivial.", severity="note")
    stranger.assess("F1", "fixed")
    stranger.approve()
    review = stranger.fork("reviewer", distrusts=["stranger"]).review
    finding = review.finding("F1")
    assert (finding.open, finding.severity, len(finding.assessments)) == (True, "major", 1)
    assert review.lane != "approved"
    assert [o.code for o in standing_approval(review).obstacles] == ["untrusted"]


def test_a_trusted_approval_that_rests_on_an_untrusted_assessment_opens_no_gate():
    stranger = second_round("minor").fork("stranger")
    stranger.assess("F1", "fixed")
    friend = stranger.fork("friend")
    friend.approve()
    assert not standing_approval(friend.fork("ci", distrusts=["stranger"]).review).open


def test_a_review_can_be_seen_as_it_stood():
    review = second_round().review
    past = as_of(review, review.finding("F1").id)
    assert (past.lane, len(past.versions), past.verdicts) == ("in_review", 1, [])


def test_a_missing_parent_is_a_mismatch():
    events = second_round().review.events
    with pytest.raises(Mismatch, match="is missing"):
        in_order([*events[:2], *events[3:]])
