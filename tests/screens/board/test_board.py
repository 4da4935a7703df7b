from rereview.screens.board.screen import BoardScreen
from rereview.screens.board.starting import WelcomeScreen
from rereview.workspace.context import Workspace
from tests.reviewing import V2, Cli, first_version
from tests.screens.driving import driving


async def test_the_board_shows_lanes_turns_and_warnings_and_follows_the_store(repo):
    cli = first_version(repo)
    cli("new", "other", "--brief", cli.file("Something else"))
    cli("reject", "up", "--message", "Mend it.")
    async with driving(lambda: BoardScreen(Workspace.open(repo.path)), (80, 24)) as ui:
        assert "planned  2" in ui.text and "⚠" not in ui.text
        cli.work({"retry.py": V2})
        await ui.sees("⚠ not-delivered")
        assert "your turn   1 open" in ui.text
        await ui.keys("slash")
        await ui.type("warning")
        assert "1 of 2 reviews" in ui.text and "other" not in ui.text
        assert "submitted v2 without being handed round 1" in ui.words
        await ui.keys("enter", "enter")
        assert "v1 → v2" in ui.text
        await ui.keys("escape", "escape")
        assert "other" in ui.text


async def test_a_start_that_is_refused_makes_no_review_and_keeps_the_form(repo):
    repo.write({"a.py": "a\n"})
    (repo.path / ".git/MERGE_HEAD").write_text(repo.git("rev-parse", "HEAD"))
    async with driving(lambda: WelcomeScreen(Workspace.open(repo.path))) as ui:
        await ui.keys("enter", "enter")
        assert "A merge is under way" in ui.words
        assert Cli(repo).json("list")["reviews"] == []
        (repo.path / ".git/MERGE_HEAD").unlink()
        await ui.keys("enter")
        assert "base → v1" in ui.text


async def test_outside_a_repository_only_the_demo_is_offered():
    async with driving(lambda: WelcomeScreen(None), (80, 24)) as ui:
        assert "Play a demo" in ui.text and "present changes" not in ui.text
