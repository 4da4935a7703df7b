import os
from contextlib import closing

import pytest

from rereview.scenarios.playing import new_stage, played
from rereview.scenarios.sandbox import sandbox
from rereview.scenarios.script import all_scenarios, find_scenario
from rereview.screens.demo import player
from rereview.screens.demo.filming import film
from rereview.screens.demo.player import DemoScreen
from rereview.screens.desk.screen import DeskScreen
from tests.screens.driving import driving

# Between them they use every key that a story can ask for. REREVIEW_FILM=all plays the rest too.
FILMED = {
    "round-trip": ["1 failing", "1 disputed", "1 proven", "approved v3"],
    "weakened-test": ["test changed", "longest <= 30"],
    "regressed": ["1 regressed", "Not yet"],
    "render-failed": ["(render-failed)"],
}
ALL = {scenario.name: [] for scenario in all_scenarios() if os.environ.get("REREVIEW_FILM")}


def outcome(review):
    findings = [(f.title, f.severity, f.anchor, f.repro, f.state) for f in review.findings.values()]
    return findings, [verdict.verdict for verdict in review.verdicts], len(review.versions)


@pytest.mark.parametrize(("name", "sights"), (ALL | FILMED).items())
async def test_the_keys_that_are_shown_do_what_the_story_says(name, sights):
    scenario, by_keys, frames = find_scenario(name), [], []
    with played(scenario) as (_, steps):
        by_commands = [step.review and outcome(step.review) for step in steps]
    with sandbox() as scratch, closing(new_stage(scratch)) as stage:

        def take(of_step):
            frames.extend(of_step)
            by_keys.append((review := stage.stored()) and outcome(review))

        await film(scenario, stage, (80, 19), take)
    assert by_keys[1:] == by_commands[1:]
    seen = " ".join("".join(text for text, _ in row) for frame in frames for row in frame.rows)
    assert [sight for sight in sights if sight not in seen] == []


async def test_playing_forward_and_back_and_taking_over():
    environment = dict(os.environ)
    async with driving(lambda: DemoScreen(find_scenario("no-rationale")), (80, 24)) as ui:
        await ui.keys("right", "right", "right", "left")
        assert "3/5" in ui.words and "Request changes to v1" in ui.words and " R " in ui.text
        await ui.keys("tab")
        assert "The coding agent" in ui.words and "Request changes" not in ui.words
        await ui.keys("enter")
        assert isinstance(ui.screen, DeskScreen) and "v1" in ui.words
        await ui.keys("escape", "G")
        assert "5/5" in ui.words and "nothing to act on" in ui.words
        assert "Fix upload-retry" in ui.words and "# Fix" not in ui.words
        await ui.pilot.resize_terminal(160, 48)
        await ui.sees("You, in the app: handoff")
        await ui.keys("escape")
        assert isinstance(ui.screen, DemoScreen) and dict(os.environ) == environment


async def test_it_plays_by_itself_to_the_closing_line(monkeypatch):
    for pace, value in (("_SECONDS_A_FRAME", 0.01), ("_LEAST_REST", 0.01)):
        monkeypatch.setattr(player, pace, value)
    monkeypatch.setattr(player, "_CHARACTERS_A_SECOND", 10_000)
    async with driving(lambda: DemoScreen(find_scenario("dead-agent"))) as ui:
        await ui.sees("Feedback counts as delivered only once it has arrived")
        assert "6/6" in ui.words


async def test_quitting_in_mid_play_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    environment = dict(os.environ)
    async with driving(lambda: DemoScreen(find_scenario("no-rationale"))) as ui:
        assert "1/5" in ui.words and list(tmp_path.iterdir())
        await ui.keys("escape")
        await ui.pilot.press("enter", "q")
    assert dict(os.environ) == environment and not list(tmp_path.iterdir())
