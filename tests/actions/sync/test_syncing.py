import os
from contextlib import suppress
from random import Random

import pytest

from rereview.actions.doctor.checking import doctor
from rereview.actions.handoff.prompting import hand_off
from rereview.actions.handoff.warnings import faulty_records
from rereview.actions.log.ledger import editing
from rereview.actions.receipts.of_review import verify_review
from rereview.actions.review.listing import list_reviews, resolve_pointer
from rereview.actions.review.submitting import NewVersion, submit
from rereview.actions.review.verdicts import approve, reject
from rereview.actions.sync import exchange
from rereview.workspace.sync.remotes import LOG_REF
from rereview_core.errors import RereviewError, Unavailable
from rereview_core.handoff.prompt import Request
from rereview_core.log import drafts
from rereview_core.log.events import Draft, seal
from rereview_core.log.moves import Feedback
from rereview_core.review.anchors import Anchor
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review
from rereview_core.spec_kitty.mirror import mirrored_event
from rereview_core.sync.transfer import pack
from tests.planting import plant
from tests.sync_support import Team


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.fixture
def pair(team):
    """Two clones that trust each other, and share the review `retry` at v1."""
    one, other = team.trusting("reviewer-1", "reviewer-2")
    one.start()
    settle(one, other)
    return one, other


def settle(*clones):
    for clone in (*clones, *clones[:-1]):
        clone.sync()


def record_files(clone):
    folder = clone.path / ".rereview/cycles"
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.md")}


def next_event(clone, draft):
    review = clone.review()
    place = {"review": review.id, "parents": review.ancestry.heads}
    return seal(draft, clone.ws.key, **place, actor=clone.ws.actor, time=1)


def test_two_clones_that_both_raised_f1_and_rejected_keep_both(pair):
    for clone in pair:
        clone.find(f"Seen by {clone.ws.actor}")
        reject(clone.ws, "retry")
    settle(*pair)
    for clone in pair:
        review = clone.review()
        assert [finding.label for finding in review.open_findings] == ["F1", "F1b"]
        assert "conflict" in clone.obstacles()
        assert all(cycle in resolve_pointer(clone.ws, cycle.pointer)[1] for cycle in review.cycles)
    assert record_files(pair[0]) == record_files(pair[1])
    assert sorted(record_files(pair[0])) == [
        "default/retry/review-cycle-1.md",
        "default/retry/review-cycle-1b.md",
    ]


def test_an_approval_and_a_rejection_conflict_until_a_verdict_has_seen_both(pair):
    one, other = pair
    approve(one.ws, "retry")
    reject(other.ws, "retry", Feedback("No cap."))
    settle(one, other)
    assert [(c.review().lane, "conflict" in c.obstacles()) for c in pair] == [("planned", True)] * 2
    one.assess("F1", "withdrawn")
    approve(one.ws, "retry")
    settle(one, other)
    assert other.obstacles() == []
    assert verify_review(other.ws, "retry")[-1].failure is None


def test_two_reviews_of_one_name_both_survive_with_their_records(team):
    clones = team.trusting("reviewer-1", "reviewer-2")
    for clone in clones:
        clone.start(code=clone.ws.actor)
        reject(clone.ws, "retry", Feedback(f"From {clone.ws.actor}."))
    settle(*clones)
    names = clones[0].ws.store.names()
    assert (
        names
        == clones[1].ws.store.names()
        == ["retry", f"retry-{clones[0].review(names[1]).id[:6]}"]
    )
    assert record_files(clones[0]) == record_files(clones[1])
    assert sorted(record_files(clones[0])) == sorted(
        f"default/{n}/review-cycle-1.md" for n in names
    )
    clones[0].find("After the renaming", names[1])
    clones[0].assess("F1", "still-open", names[1])
    reject(clones[0].ws, names[1])
    settle(*clones)
    for clone in clones:
        assert doctor(clone.ws).problems == []
        assert [verify_review(clone.ws, name)[-1].failure for name in names] == [None, None]


def test_sync_leaves_an_edited_record_for_the_handoff_to_announce(pair):
    one, other = pair
    reject(one.ws, "retry", Feedback("No cap."))
    settle(one, other)
    other.write({".rereview/cycles/default/retry/review-cycle-1.md": "Mine"})
    one.find("One more")
    settle(one, other)
    assert len(faulty_records(other.ws, other.review())) == 1


def test_a_stranger_closes_nothing_until_pinned_on_the_trunk(team):
    worker, reviewer = team.clone("worker-1"), team.clone("reviewer")
    worker.start()
    worker.find("No cap")
    settle(worker, reviewer)
    reviewer.assess("F1", "withdrawn")
    approve(reviewer.ws, "retry")
    assert reviewer.sync().own_key_unpinned
    assert [signer.judge for signer in worker.sync().strangers] == ["reviewer"]
    assert worker.review().finding("F1").open
    worker.commit({".rereview/allowed_signers": reviewer.signer_line()})
    assert worker.obstacles() == ["untrusted"]
    team.pin_on_trunk(reviewer)
    worker.git("fetch", "-q")
    assert worker.obstacles() == []
    assert doctor(worker.ws).problems == []
    assert [summary.lane for summary in list_reviews(worker.ws)] == ["approved"]
    worker.git("branch", "-f", "main", "origin/main")
    team.pin_on_trunk(worker)
    worker.git("fetch", "-q")
    assert worker.obstacles() == ["untrusted"]


def test_pinning_a_signer_changes_the_lanes_of_reviews_that_got_nothing_new(team):
    worker, reviewer = team.clone("worker-1"), team.clone("reviewer")
    for name in ("first", "second"):
        reviewer.start(name)
        approve(reviewer.ws, name)
        if name == "second":
            worker.trust(reviewer)
        settle(reviewer, worker)
    assert [summary.lane for summary in worker.ws.store.summaries()] == ["approved"] * 2


def test_private_things_wait_for_a_yes_and_follow_later(team, pair):
    one, other = pair
    hand_off(one.ws, "retry", Request("worker-1"))
    one.write({".env": "SECRET-FILE"})
    submit(one.ws, "retry", NewVersion(journal=('{"tool": "SECRET-CALL"}\n', "journal")))
    one.find("No cap")
    one.assess("F1", "still-open", runs=["echo SECRET-OUT | tr O 0"])
    reject(one.ws, "retry")
    waiting = {"uncommitted": 1, "prompt": 1, "journal": 1, "output": 1}
    asked = []
    assert one.sync(ask=lambda _, counts: asked.append(counts)).withheld == waiting
    assert asked == [waiting]
    secrets = ["SECRET-FILE", "SECRET-CALL", "SECRET-0UT"]
    assert not any(map(team.has, secrets))
    other.sync()
    assert len(other.review().events) == len(one.review().events)
    assert doctor(other.ws).problems == []
    assert verify_review(other.ws, "retry")[-1].failure is None
    assert one.sync(ask=lambda *_: True).published == waiting
    assert all(map(team.has, secrets))
    other.sync()
    assert other.git("show", f"{other.review().version().work.head}:.env") == "SECRET-FILE"
    assert all(other.ws.store.blob(blob) for event in other.review().events for blob in event.blobs)


def test_a_yes_holds_for_its_kinds_on_its_remote_until_taken_back(team, pair):
    one = pair[0]
    hand_off(one.ws, "retry", Request("worker-1"))
    one.sync(share=True)
    hand_off(one.ws, "retry", Request("worker-2"))
    one.write({"new.py": "1"})
    submit(one.ws, "retry")
    outcome = one.sync()
    assert (outcome.published, outcome.withheld) == ({"prompt": 1}, {"uncommitted": 1})
    one.git("init", "-q", "--bare", team.folder / "second.git")
    assert one.sync(str(team.folder / "second.git")).withheld == {"prompt": 2, "uncommitted": 1}
    one.sync(share=False)
    hand_off(one.ws, "retry", Request("worker-3"))
    assert one.sync(ask=lambda *_: pytest.fail("asked")).withheld == {"prompt": 1, "uncommitted": 1}


def test_a_commit_on_top_of_a_snapshot_is_as_private_as_the_snapshot(team, pair):
    one = pair[0]
    one.write({".env": "SECRET-FILE"})
    snapshot = submit(one.ws, "retry").version.work
    child = one.git("commit-tree", "-p", snapshot.head, "-m", "Fix", "HEAD^{tree}")
    submit(one.ws, "retry", NewVersion(head=child))
    approve(one.ws, "retry")
    assert one.sync().withheld == {"uncommitted": 2}
    assert not team.has("SECRET-FILE")


def test_a_yes_to_prompts_does_not_publish_a_withheld_diff_inside_one(team, pair):
    one = pair[0]
    hand_off(one.ws, "retry", Request("worker-1"))
    one.sync(share=True)
    one.write({".env": "SECRET-FILE"})
    version = submit(one.ws, "retry").version
    with editing(one.ws, "retry") as edit:
        prompt = one.ws.store.put_blob(b"+SECRET-FILE")
        plant(edit, Draft("loop", {"version": version.id, "prompt": prompt}, (prompt,)))
    assert one.sync().withheld == {"uncommitted": 1, "prompt": 1}
    assert not team.has("SECRET-FILE")


def test_a_work_package_stays_in_its_clone(team):
    clone = team.clone("reviewer")
    new_review = drafts.NewReview("mission/WP01", "Retry", "Retry.", clone.git("rev-parse", "HEAD"))
    first = mirrored_event(drafts.opening(new_review), Review(), "worker-1", 1)
    place = {"review": first.id, "parents": [first.id], "actor": "reviewer", "time": 2}
    with clone.ws.store.transaction():
        clone.ws.store.append(first)
        clone.ws.store.append(seal(Draft("writeback", {}), clone.ws.key, **place))
    assert doctor(clone.ws, repair=True).problems == []
    assert (clone.sync().sent, team.tip(), clone.ws.store.names()) == ([], "", ["mission/WP01"])


def test_a_lost_store_comes_back_from_the_remote(pair):
    one = pair[0]
    approve(one.ws, "retry")
    one.sync()
    events = one.review().events
    one.ws.store.close()
    one.ws.store.folder.rename(one.path.with_name("damaged"))
    one.sync()
    assert (one.review().events, one.obstacles()) == (events, [])


def test_another_clone_cannot_get_our_things_sent_by_naming_them(team, pair):
    one, other = pair
    unpushed = one.commit({"notes": "SECRET-COMMIT"})
    blob = one.ws.store.put_blob(b"SECRET-BLOB")
    with editing(other.ws, "retry") as edit:
        plant(edit, Draft("loop", {"commits": [unpushed]}, (blob,)))
    other.sync()
    one.sync(share=True)
    assert not team.has("SECRET-")


def test_a_version_that_misstates_its_tree_cannot_be_approved(pair):
    one, other = pair
    work = one.review().version().work._replace(tree=one.git("rev-parse", "main^{tree}"))
    with editing(one.ws, "retry") as edit:
        edit.append(drafts.submission(edit.review, work))
    settle(one, other)
    with pytest.raises(Unavailable, match="other files than its commit"):
        approve(other.ws, "retry")


@pytest.mark.parametrize("fault", ["deleted", "rolled back"])
def test_dropped_history_is_reported_and_put_back(team, pair, fault):
    one, other = pair
    earlier = team.tip()
    one.find("No cap")
    one.sync()
    team.remote.git("update-ref", *(["-d", LOG_REF] if fault == "deleted" else [LOG_REF, earlier]))
    assert one.sync().dropped == (3 if fault == "deleted" else 1)
    assert one.sync().dropped is None
    fresh = team.clone("fresh")
    fresh.sync()
    assert fresh.review().finding("F1").title == "No cap"
    assert fresh.git("show", f"{fresh.review().version().work.head}:x.py").startswith("line 1")
    assert other.sync().dropped == (0 if fault == "deleted" else None)


def test_an_altered_rejection_shuts_the_gate_until_the_true_one_comes(team, pair):
    one, other = pair
    approve(one.ws, "retry")
    settle(one, other)
    finding = other.find("No cap")
    event = next(event for event in other.review().events if event.id == finding.id)
    team.plant({f"{event.id}.event": pack(event).replace(b"No cap", b"Splendid")})
    for _ in range(2):
        assert [refusal.code for refusal in one.sync().refused] == ["altered"]
        assert one.obstacles() == ["refused-events"]
    settle(other, one)
    assert one.sync().refused == team.clone("fresh").sync().refused == []
    assert "refused-events" not in one.obstacles()
    assert one.review().finding("F1").title == "No cap"


def test_an_event_waits_for_its_parent_and_a_bad_one_shuts_only_its_own_gate(team, pair):
    one, other = pair
    one.start("other")
    for name in ("retry", "other"):
        approve(one.ws, name)
    settle(one, other)
    other.find("First"), other.find("Second")
    first, second = other.review().events[-2:]
    bad = next_event(other, drafts.raising(other.review(), None, drafts.NewFinding(" ")))
    team.plant({f"{e.id}.event": pack(e) for e in (second, bad)} | {"README": b"?"})
    assert [refusal.code for refusal in one.sync().refused] == ["no-parent"] * 2
    assert (one.obstacles(), one.obstacles("other")) == (["refused-events"], [])
    team.plant({f"{first.id}.event": pack(first)})
    assert [refusal.code for refusal in one.sync().refused] == ["bad-title"]
    assert len(one.review().findings) == 2
    team.remote.git("update-ref", "-d", LOG_REF)
    assert one.sync().refused == []
    assert "refused-events" not in one.obstacles()


def test_oversized_and_altered_files_are_refused(team, pair):
    team.plant({f"{'a' * 64}.event": bytes(17 << 20), f"{'b' * 64}.blob": b"other"})
    assert [refusal.code for refusal in pair[0].sync().refused] == ["too-large", "altered"]
    assert pair[0].ws.store.blob("b" * 64) is None


def test_a_ref_that_is_no_log_is_an_error_that_loses_nothing(team, pair):
    team.remote.git("update-ref", LOG_REF, team.remote.git("rev-parse", "main^{tree}"))
    with pytest.raises(Unavailable, match="cannot be read as a log"):
        pair[0].sync()
    team.remote.git("update-ref", LOG_REF, "main")
    assert pair[0].sync().dropped == 2


def test_a_lost_race_is_retried_and_never_forced(team, pair, monkeypatch):
    one, other = pair
    one.find("Mine"), other.find("Theirs")
    push = exchange.push_log

    def overtaken(*args):
        monkeypatch.setattr(exchange, "push_log", push)
        other.sync()
        return push(*args)

    monkeypatch.setattr(exchange, "push_log", overtaken)
    outcome = one.sync()
    assert (len(outcome.sent), [change.gained for change in outcome.changes]) == (1, [1])
    assert other.sync().dropped is None
    assert len(other.review().findings) == 2


def test_a_sync_that_died_after_its_push_sends_nothing_twice(team, pair, monkeypatch):
    one = pair[0]
    one.find("Mine")
    push = exchange.push_log
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(exchange, "push_log", lambda *args: push(*args) or 1 / 0)
        one.sync()
    for ref in (one.path / ".git/refs/rereview/remotes").iterdir():
        ref.with_suffix(".lock").touch()
    tip = team.tip()
    assert (one.sync().sent, team.tip()) == ([], tip)


def test_only_what_is_new_travels(team, pair):
    before = team.tip()
    pair[0].find("No cap", anchor=Anchor("x.py", 2, 2))
    pair[0].sync()
    assert len(team.remote.git("rev-list", "--objects", f"{before}..{LOG_REF}").splitlines()) == 3
    refs = team.remote.git("for-each-ref", "--format=%(refname)").split()
    assert refs == ["refs/heads/main", LOG_REF]


def decide_and_judge(clone, random):
    for finding in awaiting_decision(clone.review()):
        clone.assess(
            finding.label, random.choice(["waived", "still-open"]) if finding.open else "holds"
        )
    if random.random() < 0.5:
        approve(clone.ws, "retry")
    else:
        reject(clone.ws, "retry", Feedback("Again."))


def work(clone, random):
    clone.write({"x.py": f"{random.random()}\n"})
    submit(clone.ws, "retry", NewVersion(worker="worker-1"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", "2"))))
def test_three_clones_converge_whatever_the_interleaving(team, seed):
    random, clones = Random(seed), team.trusting("reviewer-1", "reviewer-2", "reviewer-3")
    clones[0].start()
    settle(*clones)
    deeds = [
        *[lambda clone, _: clone.sync(share=True), decide_and_judge] * 2,
        work,
        lambda clone, _: clone.find("No cap", severity=random.choice(["minor", "major"])),
        lambda clone, _: hand_off(clone.ws, "retry", Request("worker-1")),
    ]
    written = set()
    for _ in range(25):
        clone = random.choice(clones)
        with suppress(RereviewError):
            random.choice(deeds)(clone, random)
        written |= {event.id for event in clone.review().events}
    for clone in (*clones, *clones):
        assert clone.sync(share=True).refused == []
    for clone in clones:
        assert {event.id for event in clone.review().events} == written
        assert list_reviews(clone.ws) == list_reviews(clones[0].ws)
        assert record_files(clone) == record_files(clones[0])
        assert doctor(clone.ws).problems == []
        if clone.review().verdicts:
            assert verify_review(clone.ws, "retry")[-1].failure is None
