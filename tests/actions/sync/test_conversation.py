"""Threads, checks, requirements and undo, between two real clones."""

import pytest

from rereview.actions.doctor.checking import doctor
from rereview.actions.receipts.of_review import verify_review
from rereview.actions.review.requirements import require
from rereview.actions.review.undoing import undo
from rereview.actions.review.verdicts import approve, reject
from rereview_core.checks.weakness import weak_findings
from rereview_core.conversation.threads import thread_of, unanswered
from rereview_core.errors import Refused
from rereview_core.review.anchors import Anchor
from tests.sync_support import CODE, Team

LINE = [Anchor("x.py", 1, 1)]


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.fixture
def pair(team):
    one, other = team.trusting("one", "other")
    one.start()
    one.find("No cap")
    settle(one, other)
    return one, other


def settle(one, other):
    one.sync(), other.sync(), one.sync()
    assert one.review().ancestry.heads == other.review().ancestry.heads
    assert doctor(one.ws).problems == doctor(other.ws).problems == []


def test_replies_made_apart_form_one_thread(pair):
    one, other = pair
    other.reply("Which cap?", "asks", by_worker=True)
    one.reply("It matters for uploads.")
    settle(one, other)
    ours, theirs = (thread_of(c.review(), c.review().finding("F1")) for c in pair)
    assert ours == theirs and len(ours) == 2
    assert len(unanswered(one.review())) == 1
    one.reply("60 s.")
    settle(one, other)
    assert unanswered(other.review()) == []


def test_a_check_travels_and_its_output_waits_for_a_yes(team, pair):
    one, other = pair
    one.check("failing", b"SECRET-OUTPUT")
    assert one.sync().withheld == {"output": 1} and not team.has("SECRET-OUTPUT")
    settle(one, other)
    result = other.review().finding("F1").check_on(other.review().version())
    assert result.status == "failing" and other.ws.store.blob(result.output) is None
    other.run("show", "retry"), other.run("handoff", "retry", "--worker", "w", code=3)
    with pytest.raises(Refused) as refusal:
        other.assess("F1", "fixed", cites=LINE)
    assert refusal.value.code == "contradicted"
    one.sync(share=True), other.sync()
    assert other.ws.store.blob(result.output) == b"SECRET-OUTPUT"


def test_a_strangers_check_counts_for_nothing(team, pair):
    one, stranger = pair[0], team.clone("stranger")
    stranger.sync()
    stranger.check("proven", b"")
    stranger.sync()
    assert [signer.judge for signer in one.sync().strangers] == ["stranger"]
    assert one.review().finding("F1").check_on(one.review().version()) is None


def test_a_regression_found_apart_from_an_approval_shuts_both_gates(pair):
    one, other = pair
    reject(one.ws, "retry")
    one.commit({"x.py": f"cap\n{CODE}"})
    one.run("submit", "retry", "--worker", "w")
    one.assess("F1", "fixed", cites=LINE)
    settle(one, other)
    approve(one.ws, "retry")
    other.check("regressed", b"")
    settle(one, other)
    assert one.obstacles() == other.obstacles() == ["regressed"]
    assert list(weak_findings(one.review(), one.review().version())) == ["F1"]


def test_a_requirement_added_apart_from_an_approval_must_still_be_met(pair):
    one, other = pair
    one.assess("F1", "withdrawn")
    approve(one.ws, "retry")
    require(other.ws, "retry", ["Never twice"])
    settle(one, other)
    assert one.obstacles() == other.obstacles() != []
    one.commit({"x.py": f"once\n{CODE}"})
    one.run("submit", "retry", "--worker", "w")
    one.assess("F1", "holds")
    one.assess("F2", "met", cites=LINE)
    approve(one.ws, "retry")
    settle(one, other)
    assert other.obstacles() == []
    decisions = verify_review(other.ws, "retry")[-1].passes[-1].decisions
    assert decisions.requirements == (("F2", "Never twice", "met"),)


def test_an_undo_reaches_the_other_clone(pair):
    one, other = pair
    one.assess("F1", "withdrawn")
    settle(one, other)
    undo(one.ws, "retry")
    settle(one, other)
    assert other.review().finding("F1").open
    undo(one.ws, "retry")
    one.run("sync"), other.run("sync")
    assert other.review().open_findings == []


@pytest.mark.parametrize("builds", ["reply", "assessment", "rejection", "check"])
def test_an_undo_loses_nothing_that_another_clone_built_on_it(pair, builds):
    one, other = pair
    undo(one.ws, "retry")
    {
        "reply": lambda: other.reply("I see it too."),
        "assessment": lambda: other.assess("F1", "still-open"),
        "rejection": lambda: reject(other.ws, "retry"),
        "check": lambda: other.check("failing", b""),
    }[builds]()
    one.run("sync"), other.run("sync"), one.run("sync")
    settle(one, other)
    assert one.json("show", "retry")["findings"] == other.json("show", "retry")["findings"]
    assert builds == "check" or one.review().finding("F1").open


def test_an_approval_on_a_decision_that_was_taken_back_does_not_stand(pair):
    one, other = pair
    one.assess("F1", "withdrawn")
    settle(one, other)
    undo(one.ws, "retry")
    approve(other.ws, "retry")
    settle(one, other)
    review = one.review()
    assert one.obstacles() == other.obstacles()
    assert review.finding("F1").open == bool(one.obstacles())
    assert verify_review(one.ws, "retry")[-1].verified
