"""What the desk says of a review besides its findings."""

from rereview.actions.agents.runs import RunNote, waiting
from rereview.actions.checks.running import run_checks
from rereview.screens.desk.screen import DeskScreen
from rereview.workspace.context import Workspace
from tests.commands.spec_kitty.missions import NAME
from tests.commands.spec_kitty.test_real_histories import squashed
from tests.reviewing import V1, V2, first_version, started
from tests.screens.desk.test_desk import desk
from tests.screens.driving import driving


async def test_an_agent_that_died_is_red_and_its_last_output_is_one_key_away(repo):
    first_version(repo)
    note = RunNote(Workspace.open(repo.path), "up", "agent")
    with note.held("worker-1"):
        note.end("exited 7", "out of CREDIT", 7)
    async with desk(repo) as ui:
        row = next(y for y, text in enumerate(ui.lines) if text.startswith(" ● worker-1"))
        red, green, blue = ui.screen.get_style_at(4, row).color.triplet
        assert "7" in ui.lines[row] and red > 2 * max(green, blue)
        await ui.keys("ctrl+n")
        assert "out of CREDIT" in ui.text


async def test_a_merged_review_says_so_and_advises_no_submit(repo):
    cli = started(repo)
    repo.commit({"retry.py": V1})
    cli("submit", "up")
    cli("approve", "up")
    repo.git("branch", "-f", "main", "work")
    repo.write({"retry.py": V2})
    async with desk(repo) as ui:
        assert ui.screen.desk.all_notices() == ["v1 is merged into main."]


async def test_a_bounced_version_and_a_block_are_explained(repo):
    cli = first_version(repo)
    cli.find("No cap", "--repro", "grep -q 60 retry.py")
    cli("reject", "up")
    cli.work({"retry.py": V2}, "--claim", "F1=Capped")
    run_checks(Workspace.open(repo.path), "up", may_bounce=True)
    async with desk(repo) as ui:
        assert "A check sent v2 back to the worker." in ui.text
        cli("move", "up", "blocked", "--reason", "No test server")
        await ui.sees("Blocked: No test server")


async def test_another_packages_file_starts_folded_and_a_guessed_version_is_said_first(repo):
    squashed(repo, 3)
    async with driving(lambda: DeskScreen(Workspace.open(repo.path), NAME)) as ui:
        assert "out of scope: WP02 owns it" in ui.text and "n = 0" not in ui.text
        assert "is only a guess" in ui.text


async def test_a_rejection_stays_at_the_desk_when_the_worker_is_waiting(repo):
    first_version(repo).find("No cap")
    with waiting(Workspace.open(repo.path), "up", "worker-1"):
        async with desk(repo) as ui:
            assert "worker-1 is waiting" in ui.lines[0]
            await ui.keys("R", "enter")
            assert isinstance(ui.screen, DeskScreen) and ui.screen.desk.review.lane == "planned"
