import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.errors import BadInput
from rereview_core.handoff.delivery import handoff_warnings, standing_warnings
from rereview_core.handoff.prompt import Request, build_prompt
from rereview_core.handoff.records import record_fault
from rereview_core.log import drafts
from rereview_core.log.events import Draft
from rereview_core.log.fold import fold
from tests.core.clones import Clone, second_round


def codes(clone, warnings=standing_warnings):
    return [warning.code for warning in warnings(clone.review)]


def rejected():
    clone = Clone()
    clone.hand_off()
    clone.submit()
    clone.find("MARK-1")
    clone.reject()
    return clone


def test_the_first_handoff_is_the_brief_and_invents_no_feedback():
    prompt = Clone().hand_off()
    assert "The brief." in prompt.text and "rereview submit work --worker worker-1" in prompt.text
    assert "finding" not in prompt.text.lower() and not prompt.warnings


def test_a_clean_round_warns_of_nothing():
    clone = rejected()
    assert codes(clone) == codes(clone, handoff_warnings) == []
    clone.hand_off()
    clone.submit()
    assert codes(clone) == []


def test_a_version_that_came_without_the_feedback():
    clone = rejected()
    clone.submit()
    assert codes(clone) == codes(clone, handoff_warnings) == ["not-delivered"]
    assert "worker-1 submitted v2 without being handed round 1" in str(
        standing_warnings(clone.review)[0]
    )
    clone.hand_off()
    assert codes(clone) == []


def test_a_worker_that_holds_an_earlier_brief_or_round():
    clone = Clone()
    clone.hand_off()
    clone.revise("More.")
    assert codes(clone) == ["stale-handoff"]
    assert "-The brief.\n+More." in clone.hand_off().text
    assert codes(clone) == []
    clone.find()
    clone.move("planned", "Stop.")
    assert codes(clone) == ["stale-handoff"]


def test_a_version_made_from_an_earlier_brief():
    clone = Clone()
    clone.hand_off()
    clone.revise("More.")
    clone.submit()
    assert codes(clone) == codes(clone, handoff_warnings) == ["stale-handoff"]


def test_work_that_goes_back_with_findings_that_no_rejection_carried():
    clone = Clone()
    clone.submit()
    clone.find("MARK-1")
    assert codes(clone) == []
    clone.move("blocked")
    clone.move("in_progress")
    assert codes(clone) == codes(clone, handoff_warnings) == ["unsent-findings"]
    assert "MARK-1" in clone.hand_off().text


def test_a_marker_in_place_of_the_pointer():
    clone = rejected()
    *before, verdict = clone.review.events
    marked = Clone(events=before).sealed(
        Draft("verdict", {**verdict.data, "review_ref": "review:x"})
    )
    assert [w.code for w in standing_warnings(fold([*before, marked]))] == ["no-pointer"]


def test_a_message_that_was_never_handed_over_comes_with_the_next():
    clone = rejected()
    clone.move("planned", "FIRST")
    clone.move("planned", "SECOND")
    text = clone.hand_off().text
    assert text.index("MARK-1") < text.index("FIRST") < text.index("SECOND")


def test_the_fix_prompt_keeps_its_order():
    clone = second_round()
    clone.assess("F1", "waived", note="Too rare.")
    clone.find("MINOR", "minor")
    clone.find("BLOCKER", "blocker")
    clone.revise("The brief.\nNEW LINE")
    clone.reject()
    text = clone.hand_off().text
    places = [text.index(w) for w in ("BLOCKER", "MINOR", "Too rare.", "+NEW LINE", "--claim F3=")]
    assert places == sorted(places)


@given(st.lists(st.integers(0, 900), min_size=1, max_size=12), st.integers(100, 6_000))
def test_a_budget_is_kept_and_what_it_leaves_out_is_named(sizes, budget):
    clone = Clone()
    clone.submit()
    for number, size in enumerate(sizes):
        clone.find(body=f"<{number}>" + "x" * size)
    clone.reject()
    try:
        prompt = build_prompt(clone.review, Request("w", budget), {}, [])
    except BadInput as error:
        assert error.code == "budget-too-small" and budget < 900
        return
    assert len(prompt.text) <= budget
    for finding in clone.review.findings.values():
        whole = finding.body in prompt.text
        assert whole == (finding in prompt.findings) == (finding.id not in prompt.left_out)
        assert whole or finding.label in prompt.text.split("\n")[0]


def test_a_cut_handoff_stays_a_warning_until_the_rest_is_handed_over():
    clone = rejected()
    clone.find(body="x" * 5_000)
    clone.move("planned", "And this.")
    clone.hand_off(max_chars=2_000)
    assert codes(clone) == ["truncated"]
    clone.hand_off()
    assert codes(clone) == []


def test_a_plan_that_was_cut_comes_with_the_next_handoff():
    clone = rejected()
    clone.append(drafts.revision(clone.review, "The brief.", "Step. " * 900, ""))
    clone.hand_off("worker-2", max_chars=2_000)
    assert clone.review.handoffs[-1].left_out[-1] == "the plan"
    assert "## Plan" in clone.hand_off("worker-2").text
    assert "## Plan" not in clone.hand_off("worker-2").text


@pytest.mark.parametrize(
    ("saved", "fault"),
    [
        (lambda text: text.encode(), None),
        (lambda text: text.replace("\n", "\r\n").encode("utf-16"), None),
        (lambda text: None, "record-missing"),
        (lambda text: b"\xff\x00\xfe", "record-unreadable"),
        (lambda text: b"notes", "record-unreadable"),
        (lambda text: text.replace("MARK-1", "Never mind").encode(), "record-edited"),
    ],
)
def test_how_a_record_file_can_differ(saved, fault):
    written = rejected().review.cycles[0].record
    assert record_fault(written, saved(written)) == fault
