"""Nothing that a reviewer said gets lost, whatever happens in whatever order."""

from contextlib import suppress
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from rereview_core.conversation.outcomes import outcome_for
from rereview_core.conversation.threads import unanswered
from rereview_core.errors import RereviewError
from rereview_core.handoff.delivery import standing_warnings
from rereview_core.handoff.drift.log import log_drift
from rereview_core.handoff.owed import owed_to, present_worker
from rereview_core.handoff.prompt import Request, build_prompt, handoff_draft
from rereview_core.imports.kept import keeping
from rereview_core.lanes import ENDED_LANES
from rereview_core.log import drafts
from rereview_core.log.events import Draft
from rereview_core.review.transitions import transitions_from
from tests.core.clones import Clone

WORKERS = st.sampled_from(["worker-1", "worker-2"])
PICK = st.integers(0, 50)


def codes(clone):
    return [warning.code for warning in standing_warnings(clone.review)]


def take(clone, worker="worker-1", budget=9_500, continuing=True):
    request = Request(worker, budget, may_wait=True, continuing=continuing)
    prompt = build_prompt(clone.review, request, {}, [])
    clone.append(handoff_draft(clone.review, prompt, "0" * 64, {}))
    assert budget is None or len(prompt.text) <= budget
    return prompt.text


def drain(clone, worker="worker-1", budget=9_500):
    """Wait again and again, until the prompt no longer says that there is more."""
    pages = [take(clone, worker, budget)]
    while "(truncated)" in pages[-1]:
        assert len(pages) < 200 and outcome_for(clone.review, worker)
        pages.append(take(clone, worker, budget))
    return pages


def holding():
    """worker-1 holds round 1, with F1 and F2."""
    clone = Clone()
    clone.hand_off()
    clone.submit()
    clone.find("One")
    clone.find("Two")
    clone.reject()
    clone.hand_off()
    return clone


class Conversation(RuleBasedStateMachine):
    """The model is a set of marked words, and the text of every prompt that was delivered."""

    def __init__(self):
        super().__init__()
        self.clone, self.numbers = Clone(), count()
        self.delivered = ""
        # Words that no verdict has followed, said while the work was with the reviewer.
        self.drafted = set()
        # Words that the next handoff is expected to bring: the work has just been sent back.
        self.in_transit = set()
        # Words that an approval has let pass. They still reach a worker who asks.
        self.passed = set()
        self.said, self.lasting, self.body_of = set(), set(), {}

    def say(self, act, *, at_once=False, padding=0):
        word = f"<w{next(self.numbers)}>"
        try:
            act(word + " and more" * padding)
        except RereviewError:
            return None
        self.said.add(word)
        review = self.clone.review
        if at_once:
            self.lasting.add(word)
        if review.lane in ("planned", "claimed", "in_progress"):
            handoff, version = review.last_handoff(), review.latest_version
            if not handoff or (version and review.saw(version.id, handoff.id)):
                self.in_transit.add(word)
        elif review.lane != "approved" and not at_once:
            self.drafted.add(word)
        return word

    def some_finding(self, pick):
        findings = list(self.clone.review.findings.values())
        return findings[pick % len(findings)] if findings else None

    @rule(padding=st.sampled_from([0, 0, 150, 900]), severity=st.sampled_from(["major", "note"]))
    def raise_finding(self, padding, severity):
        if word := self.say(lambda text: self.clone.find("T", severity, text), padding=padding):
            self.body_of[[*self.clone.review.findings][-1]] = word

    @rule(pick=PICK)
    def amend(self, pick):
        if (finding := self.some_finding(pick)) and (
            word := self.say(lambda text: self.clone.amend(finding.label, body=text))
        ):
            self.said.discard(self.body_of[finding.id])  # The reviewer has replaced those words.
            self.body_of[finding.id] = word

    @rule(pick=PICK, choice=PICK)
    def assess(self, pick, choice):
        if finding := self.some_finding(pick):
            ways = [t.name for t in transitions_from(finding.open, finding.kind)]
            way = ways[choice % len(ways)]
            self.say(lambda text: self.clone.assess(finding.label, way, note=text))

    @rule(pick=PICK, on=st.booleans(), padding=st.sampled_from([0, 0, 900]))
    def reply(self, pick, on, padding):
        finding = self.some_finding(pick) if on else None
        label = finding and finding.label
        self.say(lambda text: self.clone.reply(text, label), at_once=True, padding=padding)

    @rule(pick=PICK)
    def repeat(self, pick):
        if finding := self.some_finding(pick):
            self.say(
                lambda text: self.clone.append(
                    drafts.repetition(finding, None, drafts.NewFinding("T", text))
                )
            )

    @rule()
    def import_prose(self):
        self.say(lambda text: self.clone.append(keeping("imported", text, "")))

    @rule()
    def send_back(self):
        handoff, version = self.clone.review.last_handoff(), self.clone.review.latest_version
        if self.say(lambda text: self.clone.move("planned", text)):
            self.drafted.clear()
            if not handoff or (version and self.clone.review.saw(version.id, handoff.id)):
                self.in_transit |= self.said

    @rule()
    def approve(self):
        if self.say(lambda text: self.clone.approve(message=text), at_once=True):
            self.passed |= self.said - self.lasting
            self.drafted.clear()

    @rule(worker=WORKERS)
    def submit(self, worker):
        with suppress(RereviewError):
            self.clone.submit(worker)
            self.in_transit.clear()

    @rule(worker=WORKERS, budget=st.sampled_from([None, 2_500]), waits=st.booleans())
    def deliver(self, worker, budget, waits):
        self.delivered += take(self.clone, worker, budget, continuing=waits)
        self.in_transit.clear()

    def missing(self):
        return {word for word in self.said if word not in self.delivered}

    @invariant()
    def each_word_is_delivered_or_under_a_warning(self):
        lost = self.missing() - self.drafted - self.in_transit - self.passed
        assert not lost or codes(self.clone) or self.clone.review.lane in ENDED_LANES

    @invariant()
    def a_handoff_would_bring_every_word_that_is_missing(self):
        request = Request(present_worker(self.clone.review) or "worker-1")
        text = build_prompt(self.clone.review, request, {}, []).text
        assert not {word for word in self.missing() if word not in text}

    def teardown(self):
        with suppress(RereviewError):
            self.clone.move("planned", "Last call.")
        if self.clone.review.lane == "planned":
            self.delivered += "".join(drain(self.clone, budget=2_500))
            assert not self.missing() and not codes(self.clone)
            assert outcome_for(self.clone.review, "worker-1") is None


TestConversation = Conversation.TestCase
TestConversation.settings = settings(
    max_examples=60, stateful_step_count=25, deadline=None, derandomize=True
)


@pytest.mark.parametrize(
    "say",
    [
        lambda clone: clone.amend("F1", body="MARK"),
        lambda clone: clone.assess("F1", "still-open", note="MARK"),
        lambda clone: clone.assess("F1", "waived", note="MARK"),
        lambda clone: clone.find("MARK"),
        lambda clone: clone.reply("MARK", "F2"),
        lambda clone: clone.reply("MARK"),
        lambda clone: clone.append(keeping("imported", "MARK", "")),
    ],
)
def test_later_words_warn_until_they_are_delivered_also_after_a_submit(say):
    clone = holding()
    say(clone)
    assert codes(clone) and outcome_for(clone.review, "worker-1") == "message"
    clone.submit()
    [warning] = standing_warnings(clone.review)
    assert warning.code == "not-delivered" and "worker-1 submitted v2" in warning.cause
    assert "MARK" in take(clone) and not codes(clone)
    assert outcome_for(clone.review, "worker-1") is None


def test_a_handoff_to_someone_else_is_no_delivery_to_the_worker():
    clone = holding()
    clone.reply("MARK")
    clone.hand_off("onlooker")
    clone.submit("worker-1")
    assert "--worker worker-1" in str(standing_warnings(clone.review)[0])


def test_a_reply_does_not_bring_a_review_that_is_still_being_written():
    clone = holding()
    clone.submit()
    clone.find("DRAFT")
    assert outcome_for(clone.review, "worker-1") is None
    clone.reply("Why?", "F1", "asks")
    assert codes(clone) == ["unsent-feedback"]
    text = take(clone)
    assert "v2 is with the reviewer" in text and "Why?" in text and "DRAFT" not in text


def test_what_was_taken_back_is_not_owed():
    clone = holding()
    clone.find("SLIP")
    clone.undo()
    assert not owed_to(clone.review, "worker-1") and "SLIP" not in take(clone)


@pytest.mark.parametrize("filler", ["line {}\n", "{}|", "``````{}"])
def test_one_text_longer_than_the_budget_arrives_in_slices(filler):
    clone = holding()
    body = "".join(filler.format(number) for number in range(5_000))
    clone.amend("F1", body=body)
    pages = drain(clone)
    slices = [page.partition("## Part of F1")[2].split("\n", 3) for page in pages]
    joined = "".join(rest.partition(f"\n{fence}\n")[0] for _, _, fence, rest in slices)
    assert body.replace("\n", "") in joined.replace("> ", "").replace("\n", "")
    assert len(pages) > 2 and not codes(clone)


def test_a_long_brief_and_plan_both_arrive():
    clone = Clone()
    clone.append(drafts.revision(clone.review, "brief " * 1_200 + "B!", "plan " * 1_500 + "P!", ""))
    clone.submit()
    clone.find()
    clone.reject()
    text = "".join(drain(clone))
    assert text.count("B!") == text.count("P!") == 1 and not codes(clone)


def test_a_handoff_of_the_first_release_held_what_it_saw():
    clone = holding()
    clone.amend("F1", body="Before")
    prompt = build_prompt(clone.review, Request("worker-1"), {}, [])
    draft = handoff_draft(clone.review, prompt, "0" * 64, {})
    clone.append(
        Draft("handoff", {k: v for k, v in draft.data.items() if k != "said"}, draft.blobs)
    )
    clone.submit("under-another-name")
    assert not codes(clone) and not owed_to(clone.review, "under-another-name")


@pytest.mark.parametrize("on_record", [True, False])
@pytest.mark.parametrize(
    "say", [lambda c: c.find("MARK", "minor"), lambda c: c.append(keeping("imported", "MARK", ""))]
)
def test_what_an_approval_leaves_warns_only_if_a_worker_ever_took_a_handoff(say, on_record):
    clone = Clone()
    if on_record:
        clone.hand_off()
    clone.submit()
    say(clone)
    clone.approve()
    assert codes(clone) == ["unsent-feedback"] * on_record
    clone.submit()
    assert codes(clone) == ["unsent-feedback"] * on_record
    assert not on_record or ("MARK" in take(clone) and not codes(clone))


def test_a_requirement_that_is_met_was_never_missed_feedback():
    clone = Clone()
    clone.require("Cap it")
    clone.hand_off()
    clone.submit()
    clone.assess("F1", "met", note="")
    assert not codes(clone) and outcome_for(clone.review, "worker-1") is None


@pytest.mark.parametrize("in_the_gap", [True, False])
@pytest.mark.parametrize("change", [lambda c: c.require("MARK"), lambda c: c.revise("MARK")])
def test_a_brief_that_changes_after_a_prompt_was_built_reaches_the_worker(change, in_the_gap):
    clone = holding()
    prompt = build_prompt(clone.review, Request("worker-1"), {}, [])
    if in_the_gap:
        change(clone)
    clone.append(handoff_draft(clone.review, prompt, "0" * 64, {}))
    if not in_the_gap:
        change(clone)
    for _ in range(2):
        assert codes(clone) == ["stale-handoff"]
        assert outcome_for(clone.review, "worker-1") == "message"
        clone.submit()
    assert "MARK" in (text := take(clone)) and "came in without" in text
    assert not codes(clone) and outcome_for(clone.review, "worker-1") is None


@pytest.mark.parametrize(
    "say",
    [
        lambda clone: clone.require("MARK"),
        lambda clone: clone.find("MARK"),
        lambda clone: clone.reply("MARK"),
        lambda clone: clone.amend("F1", title="MARK"),
    ],
)
def test_what_is_said_while_a_prompt_is_on_its_way_is_drift(say):
    clone = holding()
    prompt = build_prompt(clone.review, Request("worker-1"), {}, [])
    say(clone)
    clone.append(handoff_draft(clone.review, prompt, "0" * 64, {}))
    [item] = log_drift(clone.review, clone.review, "worker-1")
    assert item.must_act and "MARK" in item.title + item.detail
    take(clone)
    assert not [*log_drift(clone.review, clone.review, "worker-1")]


def test_only_a_reply_in_its_own_thread_answers_a_dispute():
    clone = holding()
    clone.reply("It is fine.", "F1", "disputes", by_worker=True)
    clone.reply("On another matter.")
    assert len(unanswered(clone.review)) == 1
    clone.reply("It is not.", "F1")
    assert not unanswered(clone.review)
