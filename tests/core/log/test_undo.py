from random import Random

import pytest

from rereview_core.errors import Refused
from rereview_core.handoff.prompt import Request, build_prompt
from rereview_core.log import drafts
from rereview_core.log.fold import fold
from rereview_core.review.gate import standing_approval
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.timeline import timeline
from rereview_core.sync.admission import admit
from tests.core.clones import Clone, second_round


def test_each_undo_takes_back_one_more_and_the_log_keeps_both():
    clone = second_round()
    clone.assess("F1", "fixed")
    clone.find("A slip")
    clone.amend("F2", body="More.")
    clone.undo()
    assert clone.review.finding("F2").body == ""
    clone.undo(), clone.undo()
    review = clone.review
    assert [f.label for f in awaiting_decision(review)] == ["F1"] == list(review.findings_by_label)
    told = [entry.summary for entry in timeline(review)]
    assert "[taken back] F2: A slip" in told and "took back the assessment of F1 as fixed" in told
    assert "slip" not in build_prompt(review, Request("worker-1"), {}, []).text
    assert clone.find() == "F3"
    assert admit([], review.events).refused == []


@pytest.mark.parametrize("carry", [Clone.reject, Clone.hand_off, Clone.submit])
def test_what_was_carried_stays(carry):
    clone = Clone()
    clone.submit(), clone.find(), carry(clone)
    with pytest.raises(Refused, match="F1 cannot be taken back"):
        clone.undo()


def test_only_ones_own_and_only_what_nobody_built_on():
    clone = Clone()
    clone.submit(), clone.find()
    other = clone.fork("other")
    with pytest.raises(Refused, match="other has no finding"):
        other.undo()
    with pytest.raises(Refused):
        other.append(drafts.undo(clone.review.events[-1]))
    other.reply("I agree.", "F1")
    clone.pull(other)
    with pytest.raises(Refused, match="other has added a reply"):
        clone.undo()


def test_taking_back_a_finding_brings_back_the_approval_that_it_unsettled():
    clone = Clone()
    clone.submit(), clone.approve(), clone.find(), clone.undo()
    assert standing_approval(clone.review).open


def test_an_undo_is_void_where_another_clone_has_built_on_the_event():
    clone = Clone()
    clone.submit(), clone.find()
    other = clone.fork("other")
    other.reject()
    clone.undo()
    events = list({e.id: e for e in (*clone.review.events, *other.review.events)}.values())
    for seed in range(5):
        Random(seed).shuffle(events)
        assert [f.label for f in fold(events).open_findings] == ["F1"]
    assert admit([], events).refused == []
    assert any("had built on it" in entry.summary for entry in timeline(fold(events)))
