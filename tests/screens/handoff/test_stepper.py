import pytest

from rereview.actions.handoff.prompting import hand_off
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.starting import revise_brief, start_review
from rereview.actions.review.submitting import submit
from rereview.screens.desk.screen import DeskScreen
from rereview.screens.handoff.stepper import StepperScreen
from rereview.workspace.context import Workspace
from rereview_core.handoff.prompt import Request
from rereview_core.log.drafts import NewFinding
from tests.screens.driving import driving


@pytest.fixture
def workspace(repo):
    made = Workspace.open(repo.path)
    start_review(made, "job", "Add b.\n")
    return made


@pytest.mark.parametrize("size", [(160, 48), (80, 24)])
async def test_stepping_through_a_review_with_two_workers(repo, workspace, size):
    hand_off(workspace, "job", Request("first"))
    repo.write({"b.py": "b\n"})
    submit(workspace, "job")
    raise_finding(workspace, "job", NewFinding("list[int] [/x] \x1b[2J"))
    hand_off(workspace, "job", Request("second"))
    async with driving(lambda: StepperScreen(workspace, "job"), size) as ui:
        assert "second is up to date" in ui.words and "True now" in ui.words
        assert "6 now, with the checkout" in ui.words
        await ui.keys("w", "d")
        assert "first is stale" in ui.words and "step 5 of 6" in ui.words
        assert "first believed the work was its own, but it had gone to second" in ui.words
        assert "F1 none open, major" in ui.words and "list[int] [/x] ␛[2J" in ui.words
        await ui.keys("left", "left")
        assert "first waits for the reviewer" in ui.words and "True at this step" in ui.words
        await ui.keys("enter")
        assert isinstance(ui.screen, DeskScreen) and "list[int]" not in ui.words
        await ui.keys("escape")
        assert "step 3 of 6" in ui.words
        await ui.keys("g")
        assert "first has had no handoff" in ui.words
        await ui.keys("G")
        assert "step 6 of 6" in ui.words


async def test_the_present_follows_the_store_and_shows_the_checkout(repo, workspace):
    async with driving(lambda: StepperScreen(workspace, "job")) as ui:
        await ui.keys("d", "w")
        assert "the worker has had no handoff" in ui.words
        hand_off(workspace, "job", Request("agent"))
        repo.write({"AGENTS.md": "Be brief.\n"})
        revise_brief(workspace, "job", "Add c.\n")
        await ui.sees("+Add c.")
        assert "+Be brief." in ui.words and "(stale-handoff)" in ui.words
