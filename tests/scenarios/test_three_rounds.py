from rereview.actions.review.gate import check_gate
from rereview.scenarios.playing import played
from rereview.scenarios.script import find_scenario


def test_three_rounds_end_in_an_open_gate_with_no_warning_on_the_way():
    with played(find_scenario("three-rounds")) as (stage, steps):
        review, gate = check_gate(stage.reviewer, stage.name)
    assert gate.open
    assert [verdict.approves for verdict in review.verdicts] == [False, False, True]
    assert not review.open_findings and not review.moves
    assert not any(step.warnings or step.refusals for step in steps)
    told = [line.text for step in steps for line in step.lines]
    assert any(text.startswith("left out F4: its fix has changed") for text in told)
