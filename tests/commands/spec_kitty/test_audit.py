from rereview.actions.handoff.audit import audit
from rereview.scenarios.playing import played
from rereview.scenarios.script import find_scenario
from rereview.screens.handoff.audit import AuditScreen
from tests.commands.spec_kitty.missions import NAME, TWO_ISSUES, write
from tests.screens.driving import driving


def test_our_own_rejections_are_audited_too(repo):
    assert repo.json("audit")["rejections"] == []
    repo.run("new", "retry", "--brief", "-", stdin="Retry uploads.")
    repo.write({"a.py": "x = 1\n"})
    repo.run("submit", "retry")
    event = repo.json("reject", "retry", "--message", "MARK-1 is wrong.")["event"]
    (rejection,) = repo.json("audit")["rejections"]
    assert (rejection["review"], rejection["event"], rejection["feedback"]) == (
        "retry",
        event,
        "ok",
    )
    (repo.path / ".rereview/cycles/default/retry/review-cycle-1.md").unlink()
    said = repo.run("audit", code=3).stdout
    assert "(record-missing)" in said and "MARK-1" in said


def test_a_worker_that_held_an_earlier_round_is_flagged():
    with played(find_scenario("not-delivered"), 5) as (stage, _):
        stage.assess("F1", "still-open", note="As before")
        stage.assess("F2", "still-open", note="As before")
        stage.reject()
        stage.submit()
        first, second = audit(stage.reviewer).rejections
    assert (first.feedback, second.feedback) == ("ok", "not-delivered")
    assert second.served_instead == first.pointer


def test_the_marker_scenario_ends_with_the_worker_warned_and_told():
    with played(find_scenario("marker")) as (stage, steps):
        review = stage.review
    assert [bool(step.warnings) for step in steps] == [False, False, False, True, True, True]
    assert [finding.state for finding in review.findings.values()] == ["fixed", "open"]
    (prompt,) = [line.text for line in steps[-1].lines if line.kind == "prompt"]
    assert "no-pointer" in prompt.split("\n")[0] and review.finding("F2").title in prompt


async def test_the_screen_shows_salvaged_text_under_its_warning(mission, workspace):
    mission.reject(TWO_ISSUES).hand_in().reject("")
    write(mission.record_path(2), "Use list[int], not [/x] \x1b[8m.")
    async with driving(lambda: AuditScreen(workspace), size=(80, 24)) as ui:
        assert "Of 2 rejections, 1 could not reach the worker." in ui.words
        assert "✓ ok" in ui.words and "The delay has no cap" in ui.words
        await ui.keys("n")
        assert "has no front matter" in ui.words and "list[int], not [/x] ␛[8m." in ui.words
        await ui.keys("f")
        assert "✓ ok" not in ui.words
        await ui.keys("enter")
        assert type(ui.screen).__name__ == "DeskScreen" and NAME in ui.words
