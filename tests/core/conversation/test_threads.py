import pytest

from rereview_core.conversation.threads import bounced, thread_of, unanswered
from rereview_core.errors import BadInput, Refused
from tests.core.clones import Clone, second_round


def test_a_thread_is_claims_replies_and_notes_in_order():
    clone = second_round()
    clone.reply("Why?", "F1", "asks", by_worker=True)
    clone.assess("F1", "still-open", note="Because.")
    clone.submit(claims={"F1": "Done."})
    said = thread_of(clone.review, clone.review.finding("F1"))
    assert [(one.act, one.text) for one in said] == [
        ("asks", "Why?"),
        ("still-open", "Because."),
        ("claims", "Done."),
    ]


@pytest.mark.parametrize(
    "answer", [lambda c: c.reply("So.", "F1"), lambda c: c.assess("F1", "withdrawn")]
)
def test_a_dispute_waits_for_a_reviewers_word_on_that_finding(answer):
    clone = second_round()
    clone.reply("No.", "F1", "disputes", by_worker=True)
    clone.reply("Really.", "F1", by_worker=True)
    clone.reply("Elsewhere.", clone.find())
    assert [reply.text for reply in unanswered(clone.review)] == ["No."]
    answer(clone)
    assert unanswered(clone.review) == []


def test_an_empty_reply_is_refused():
    with pytest.raises(BadInput):
        Clone().reply(" \n")


def test_only_a_question_is_answered_and_it_needs_no_new_version():
    clone = Clone()
    clone.submit(), clone.find(), clone.find("Why?", kind="question"), clone.reject()
    with pytest.raises(Refused, match="F1 is a defect"):
        clone.assess("F1", "answered")
    with pytest.raises(Refused, match="the answer"):
        clone.assess("F2", "answered", note="")
    event = clone.assess("F2", "answered", (), "For speed.")
    assert (clone.review.finding("F2").state, event.data["transition"]) == ("answered", "withdrawn")


def test_a_bounced_version_is_the_workers_until_it_speaks():
    clone = second_round()
    clone.check("F1", "failing", bounced=True)
    assert bounced(clone.review)
    clone.reply("The test is wrong.", "F1", "disputes", by_worker=True)
    assert not bounced(clone.review)
