import json
import os
from random import Random

import pytest

from rereview_core.canonical import canonical_json, sha256_hex
from rereview_core.handoff.prompt import Request, build_prompt
from rereview_core.log import drafts
from rereview_core.log import fold as folding
from rereview_core.log.events import Draft, Event
from rereview_core.log.fold import fold
from rereview_core.review.gate import standing_approval
from rereview_core.review.summary import summarise
from rereview_core.review.timeline import timeline
from rereview_core.sync.admission import admit
from rereview_core.sync.attached import items_named
from rereview_core.sync.name_clashes import settle_names
from rereview_core.sync.transfer import ANY_REVIEW, Refusal, pack, unpack
from tests.core.sync.replicas import Replica

SEEDS = int(os.environ.get("SYNC_SEEDS", "12"))


def exchange(giver, taker, random):
    arrivals = [unpack(event.id, pack(event)) for event in giver.events.values()]
    random.shuffle(arrivals)
    admitted, refused = admit(taker.events.values(), arrivals)
    assert refused == []
    taker.events |= {event.id: event for event in admitted}


def played(seed, steps=30):
    random = Random(seed)
    team = [Replica(number) for number in (1, 2, 3)]
    team[0].open()
    team[0].submit()
    for replica in team:
        exchange(team[0], replica, random)
    for _ in range(steps):
        one, other = random.sample(team, 2)
        roll = random.random()
        if roll < 0.3:
            exchange(one, other, random)
        elif roll < 0.35:
            one.distrusts ^= {other.signer}
        else:
            one.act(random)
    for giver, taker in ((1, 0), (2, 0), (0, 1), (0, 2)):
        exchange(team[giver], team[taker], random)
    return team


@pytest.mark.parametrize("seed", range(SEEDS))
def test_honest_clones_admit_all_of_each_other_and_agree(seed):
    team = played(seed)
    assert team[0].events.keys() == team[1].events.keys() == team[2].events.keys()
    assert len({repr(summarise(fold(replica.events.values()))) for replica in team}) == 1
    for review in (replica.review for replica in team):
        assert len({finding.label for finding in review.findings.values()}) == len(review.findings)
        assert len({cycle.pointer for cycle in review.cycles}) == len(review.cycles)
        kept = sum(len(finding.assessments) for finding in review.findings.values())
        assert kept == len(review.events_of("assessment"))
        gate = standing_approval(review)
        if gate.open:
            assert gate.approval.trusted
            assert all(review.saw(gate.approval.id, cycle.id) for cycle in review.cycles)
            assert not any(finding.blocking for finding in review.findings.values())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_any_merge_a_reviewer_can_reach_an_approval(seed):
    reviewer = played(seed)[0]
    if standing_approval(reviewer.review).open:
        return
    reviewer.take_up_again()
    reviewer.submit("9")
    for finding in reviewer.review.findings.values():
        reviewer.assess(finding.id, "fixed" if finding.open else "holds")
    reviewer.judge("approved")
    assert standing_approval(reviewer.review).obstacles == []


def test_an_event_that_breaks_a_rule_takes_its_descendants_with_it():
    cheat = Replica(1)
    good = [cheat.open(), cheat.submit(), cheat.find()]
    data = {
        "lanes": ["in_review", "approved"],
        "cycle": None,
        "review_ref": None,
        "review_result": None,
        "verdict": "approved",
        "version": good[1].id,
        "brief": good[0].id,
        "assessments": [],
        "self_review": "",
    }
    approval = cheat.sealed(Draft("verdict", data))
    cheat.events[approval.id] = approval
    later = cheat.submit("2")
    admitted, refused = admit([], [later, approval, *good])
    assert admitted == good
    assert [(r.item, r.code, r.review) for r in refused] == [
        (approval.id, "open-findings", good[0].id),
        (later.id, "no-parent", good[0].id),
    ]


def test_a_run_is_folded_once_for_each_view_of_trust(monkeypatch):
    one, other = Replica(1), Replica(2)
    one.distrusts, other.distrusts, other.events = {other.signer}, {one.signer}, one.events
    one.open()
    for replica in [one, other] * 30:
        replica.find()
    added = []
    real = folding.Fold.add
    monkeypatch.setattr(folding.Fold, "add", lambda self, *e: (added.extend(e), real(self, *e)))
    assert len(admit([], one.events.values()).admitted) == 61
    assert len(added) < 3 * 61


def test_an_unknown_kind_is_kept_and_shuts_the_gate():
    replica = Replica(1)
    replica.open(), replica.submit(), replica.judge("approved")
    replica.write(Draft("veto", {"version": 7}))
    admitted, refused = admit([], replica.events.values())
    assert refused == []
    assert [o.code for o in standing_approval(fold(admitted)).obstacles] == ["unknown-events"]


def test_a_newer_format_is_kept_unless_it_starts_a_review():
    replica = Replica(1)
    first, second = replica.open(), replica.submit()._replace(format=2, data={})
    assert fold([first, *admit([first], [second]).admitted]).unknown == [second]
    assert [r.code for r in admit([], [first._replace(format=2)]).refused] == ["newer-format"]


def test_a_rejection_cannot_point_at_another_reviews_record():
    replica = Replica(1)
    replica.open(), replica.submit(), replica.find()
    honest = replica.judge("planned")
    del replica.events[honest.id]
    data = json.loads(json.dumps(honest.data).replace("default/retry", "other/" + "x" * 999))
    events = admit([], [*replica.events.values(), replica.sealed(Draft("verdict", data))]).admitted
    assert {cycle.pointer for cycle in fold(events).cycles} <= {honest.data["review_ref"]}


def test_a_stranger_cannot_revive_an_approval_by_putting_the_old_brief_back():
    reviewer, stranger = Replica(1), Replica(2)
    reviewer.distrusts, stranger.events = {stranger.signer}, reviewer.events
    first = reviewer.open().data["text"]
    reviewer.submit(), reviewer.judge("approved")
    for replica, text in ((reviewer, "Never retry 4xx."), (stranger, first)):
        replica.write(drafts.revision(replica.review, text, "", ""))
    assert not standing_approval(reviewer.review).open


def test_what_cannot_be_read_may_concern_any_review():
    event = Replica(1).open()
    assert unpack(event.id, pack(event)) == event
    changed = unpack(event.id, pack(event).replace(b"Retry", b"Retri"))
    assert (changed.code, changed.review) == ("altered", ANY_REVIEW)
    assert unpack(event.id, None)[1:3] == (ANY_REVIEW, "too-large")
    forged = unpack(event.id, pack(event._replace(signature=bytes(64))))
    assert (forged.code, forged.review) == ("altered", event.id)


def test_twins_get_the_same_names_in_any_order():
    names = ["Retry", "retry", "retry", "m/" + "x" * 120, "m/" + "x" * 120]
    openings = [Replica(n).open(name)._replace(time=n) for n, name in enumerate(names)]
    openings.append(Replica(9).open(f"retry-{openings[1].id[:6]}")._replace(time=9))
    settled = settle_names(openings)
    assert settled == settle_names(openings[::-1])
    assert [settled[event.id] for event in openings] == [
        "Retry",
        f"retry-{openings[1].id[:6]}-2",
        f"retry-{openings[2].id[:6]}",
        names[3],
        f"m/{'x' * 113}-{openings[4].id[:6]}",
        f"retry-{openings[1].id[:6]}",
    ]


ODD = [
    *(None, True, 0, -1, 2**70, 1.5, float("nan"), "", " ", "-x", "../x", "\ud800", "\x00", "F1"),
    *([], {}, [[]], [None], ["planned"], ["approved", "done"], {"kind": "cite"}, "a" * 64),
    *("approved", "verdict", "opened", "receipt", "repeat", "move", "0" * 40, "F\u0663"),
    json.loads("[" * 200 + "]" * 200),
]


def mutated(fields, random, ids):
    """Replace, drop or add one value, at any depth."""
    node = fields if random.random() < 0.2 else fields["data"]
    while True:
        key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and random.random() < 0.7):
            break
        node = node[key]
    roll = random.random()
    if roll < 0.1:
        del node[key]
    else:
        extra = roll < 0.2 and isinstance(node, dict)
        key = random.choice(["lanes", "commits", "by", "version", "cycle"]) if extra else key
        node[key] = random.choice(ids if roll > 0.85 else ODD)
    return json.dumps(fields).encode()


@pytest.mark.parametrize("seed", range(SEEDS // 4))
def test_a_signed_event_of_any_content_is_refused_or_can_be_shown(seed):
    random, team = Random(seed), played(seed, steps=20)
    events, keys = team[0].events, {replica.signer: replica.key for replica in team}
    outcomes = set()
    for _ in range(250):
        original = random.choice(list(events.values()))
        body = mutated(json.loads(original.body), random, list(events))
        signature = keys[original.signer].sign(b"rereview:event\n" + body)
        event = unpack(sha256_hex(body), pack(original._replace(body=body, signature=signature)))
        stored = [
            e for e in events.values() if isinstance(event, Event) and e.review == event.review
        ]
        admitted = admit(stored, [event]).admitted if isinstance(event, Event) else []
        outcomes.add(bool(admitted))
        for trusted in (True, False) if admitted else ():
            review = fold([*stored, event], lambda _, answer=trusted: answer)
            canonical_json(summarise(review))
            timeline(review), standing_approval(review), settle_names(review.events[:1])
            build_prompt(review, Request("worker-1"), None, []).text.encode()
            list(items_named(event, events))
    assert outcomes == {True, False}


def test_damaged_bytes_are_refused():
    random, event = Random(0), Replica(1).open()
    for _ in range(500):
        parcel = bytearray(pack(event))
        at = random.randrange(len(parcel))
        parcel[at : at + random.choice([0, 1, 40])] = random.randbytes(random.choice([2, 3]))
        for name in (event.id, sha256_hex(parcel.partition(b"\n")[2])):
            assert isinstance(unpack(name, bytes(parcel)), Refusal)
    deep = b"[" * 100_000
    assert unpack(sha256_hex(deep), b"\n" + deep).code == "malformed"
