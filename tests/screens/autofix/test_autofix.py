import asyncio

import pytest

from rereview.actions.autofix.running import AutofixOptions, run_autofix
from rereview.screens.autofix.screen import AutofixScreen
from rereview.screens.desk.screen import DeskScreen
from tests.loop_support import CODE, NAME, RUFF_FIX, Bench, is_running
from tests.screens.driving import driving


@pytest.fixture
def bench(repo, monkeypatch):
    return Bench(repo, monkeypatch).start().with_finding()


def code(bench):
    return (bench.repo.path / "retry.py").read_text()


async def test_from_the_desk_run_read_and_apply(bench):
    bench.program("fix", RUFF_FIX)
    bench.program("gate", r"printf '\033[32mlist[int] [/x]\033[0m \033]0;title\n'")
    async with driving(lambda: DeskScreen(bench.workspace, NAME), size=(80, 24)) as ui:
        await ui.keys("x")
        await ui.type("fix")
        await ui.keys("tab")
        await ui.type("gate")
        await ui.keys("enter")
        await ui.sees("Gate passed")
        assert "import os" in ui.text and "list[int] [/x] ␛]0;title" in ui.text
        assert code(bench) == CODE
        await ui.keys("a")
        assert isinstance(ui.screen, DeskScreen)
    assert "import os" not in code(bench) and bench.review.finding("F1").open


async def test_an_attempt_that_failed_is_applied_only_after_a_yes(bench):
    for fix, gate in (("echo first > retry.py", "echo WRONG; false"), (RUFF_FIX, "true")):
        run_autofix(bench.workspace, NAME, "F1", AutofixOptions(fix, gate))
    async with driving(lambda: AutofixScreen(bench.workspace, NAME, "F1")) as ui:
        assert "Gate passed" in ui.text
        await ui.keys("K")
        assert "Gate failed" in ui.text and "first" in ui.text
        await ui.keys("a", "escape")
        assert code(bench) == CODE
        await ui.keys("a", "y")
    assert code(bench) == "first\n"


async def test_a_failure_is_told_in_the_form_and_escape_ends_a_running_fix(bench):
    bench.program("f", "true")
    before = bench.primary()
    async with driving(lambda: AutofixScreen(bench.workspace, NAME, "F1")) as ui:
        await ui.keys("f", "tab", "f", "enter")
        assert "changed nothing" in ui.words
        bench.program("f", bench.hanging())
        await ui.pilot.press("enter")
        child = await asyncio.to_thread(bench.wait_for_hang)
        await ui.keys("escape")
        assert "No attempt yet" in ui.words
    assert not is_running(child) and bench.primary() == before
