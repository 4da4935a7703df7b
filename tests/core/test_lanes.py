import inspect
from itertools import pairwise, product

import pytest

from rereview_core import lanes
from rereview_core.errors import BadInput, Refused
from rereview_core.lanes import LANES, NEXT_LANES, is_review_rejection_edge, parse_lane, route
from rereview_core.log import moves
from rereview_core.pointers import (
    is_non_resolvable_review_ref,
    is_synthetic_review_ref,
    latest_pointer,
    parse_pointer,
)
from tests.core.clones import Clone

WITH_ALIAS = (*LANES, "doing")
REJECTIONS = {(lane, "planned") for lane in WITH_ALIAS} | {
    ("in_review", "in_progress"),
    ("in_review", "doing"),
}


def test_the_predicate_on_every_pair_of_lanes_and_the_alias():
    pairs = product(WITH_ALIAS, repeat=2)
    assert {pair for pair in pairs if is_review_rejection_edge(*pair)} == REJECTIONS


def test_the_predicates_signature_is_frozen():
    assert list(inspect.signature(is_review_rejection_edge).parameters) == [
        "old_lane",
        "target_lane",
    ]


def in_lane(lane):
    clone = Clone()
    clone.find()
    if lane != "planned":
        clone.move(lane, forced=True)
    return clone


@pytest.mark.parametrize("start", LANES)
def test_the_predicate_decides_all_five_things_on_every_edge(start):
    for goal in LANES:
        clone = in_lane(start)
        if (start, goal) in REJECTIONS:
            with pytest.raises(Refused, match="without a rationale"):
                clone.move(goal, forced=True)
            data = clone.move(goal, "MARK", forced=True).data
            assert "MARK" in data["cycle"]["record"]
            assert data["review_ref"] == "review-cycle://default/work/review-cycle-1.md"
            assert data["review_result"]["verdict"] == "changes_requested"
            assert data["review_result"]["reference"] == data["review_ref"]
        elif start != goal:
            with pytest.raises(Refused, match="would reach nobody"):
                clone.move(goal, "MARK", forced=True)
            data = clone.move(goal, forced=True).data
            assert (data["cycle"], data["review_ref"], data["review_result"]) == (None, None, None)


def test_nothing_but_the_predicate_decides(monkeypatch):
    monkeypatch.setattr(
        "rereview_core.lanes.is_review_rejection_edge", lambda _, goal: goal == "blocked"
    )
    clone = in_lane("in_progress")
    with pytest.raises(Refused, match="without a rationale"):
        clone.move("blocked")
    data = clone.move("blocked", "MARK").data
    assert data["review_result"]["reference"] == data["review_ref"]
    assert "MARK" in data["cycle"]["record"]


def test_a_feedback_file_is_not_even_read_on_another_move():
    feedback = moves.Feedback(read_file=lambda: pytest.fail("it was read"))
    with pytest.raises(Refused):
        moves.read_feedback(("for_review", "in_progress"), feedback)


def test_both_rejection_routes_and_a_send_back_write_the_same_record():
    origin = Clone()
    origin.submit()
    origin.find(body="Details.")
    events = [origin.fork("reviewer").verdict(goal, "Note.") for goal in ("planned", "in_progress")]
    events += [origin.fork("reviewer").move(goal, "Note.") for goal in ("planned", "in_progress")]
    written = [{k: e.data[k] for k in ("cycle", "review_ref", "review_result")} for e in events]
    assert written == [written[0]] * 4
    assert [event.data["lanes"][-1] for event in events] == ["planned", "in_progress"] * 2


def test_routes_are_legal_and_reject_only_on_their_last_hop():
    for start, goal in product(LANES, repeat=2):
        steps = list(pairwise(route(start, goal) or ()))
        assert all(after in NEXT_LANES[before] for before, after in steps)
        assert not any(is_review_rejection_edge(*step) for step in steps[:-1])
    assert route("planned", "for_review") == ("planned", "claimed", "in_progress", "for_review")
    assert route("done", "planned") is None


def test_a_move_takes_one_legal_hop_unless_forced():
    clone = Clone()
    with pytest.raises(Refused, match="can go to claimed, blocked or canceled"):
        clone.move("in_review")
    clone.move("claimed")
    assert lanes.whose_turn(clone.review.lane) == "worker"


def test_lanes_are_read_as_people_type_them():
    assert [parse_lane(word) for word in ("Doing", "for-review")] == ["in_progress", "for_review"]
    with pytest.raises(BadInput, match="not a lane"):
        parse_lane("finished")


def test_markers_are_skipped_and_never_hide_the_pointer():
    pointer = "review-cycle://m/WP01-a/review-cycle-2.md"
    markers = ["review:WP01", "approval:x", "auto-approval:x", "action-review-claim"]
    assert all(map(is_non_resolvable_review_ref, markers))
    assert [is_synthetic_review_ref(ref) for ref in ("review:x", "review:", "force-override")] == [
        True,
        False,
        False,
    ]
    assert latest_pointer([pointer, None, *markers]) == pointer == str(parse_pointer(pointer))
    assert latest_pointer(markers) is None


@pytest.mark.parametrize(
    "tail", ["../x/review-cycle-1.md", "m/a..b/review-cycle-1.md", "m/a/review-cycle-01.md", "m/a"]
)
def test_a_pointer_cannot_lead_elsewhere(tail):
    assert parse_pointer(f"review-cycle://{tail}") is None
