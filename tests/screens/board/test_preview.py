"""Reading the present changes before there is a review."""

import pytest

from rereview.actions.board.previewing import preview_changes
from rereview.screens.board.preview import PreviewScreen
from rereview.workspace.context import Workspace
from tests.reviewing import Cli
from tests.screens.driving import driving
from tests.screens.test_terminal import running

WORK = "".join(f"line_{n} = {n}\n" for n in range(1, 21))


def on_a_branch(repo, message="Add the lines"):
    repo.git("switch", "-qc", "job")
    repo.write({"a.py": WORK, "b.py": "b = 1\n"})
    repo.git("add", "-A")
    repo.git("commit", "-qm", message)
    workspace = Workspace.open(repo.path)
    preview = preview_changes(workspace)
    return lambda: PreviewScreen(workspace, preview, preview.diff(workspace))


async def test_the_first_finding_starts_the_review_and_keeps_the_lines_and_the_marks(repo):
    first = on_a_branch(repo, "Add the lines\n\n- [ ] Twenty of them\n- [x] No more")
    cli = Cli(repo)
    async with driving(first, (120, 35)) as ui:
        await ui.keys("}", "m", "1", "0", "j", "v", "2", "j")
        assert "3 lines selected" in ui.text and cli.json("list")["reviews"] == []
        await ui.keys("c", "escape")
        assert cli.json("list")["reviews"] == []
        await ui.keys("c")
        assert "each item is a requirement" in ui.text
        await ui.keys(*"-2", "enter", *"Too many", "enter")
        await ui.sees("1 of 2 seen")
    findings = cli.json("show", "job-2")["findings"]
    assert [(f["title"], f["kind"]) for f in findings] == [
        ("Twenty of them", "requirement"),
        ("No more", "requirement"),
        ("Too many", "defect"),
    ]
    assert "a.py:11-13" in cli("show", "job-2").stdout


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_executable_opens_on_the_diff_and_loses_no_key_that_is_typed_ahead(repo):
    on_a_branch(repo)
    with running(repo) as app:
        app.sees("line_1 = 1")
        app.types("12jc\rSo many\r", "Findings · 1 open")
    [finding] = Cli(repo).json("show", "job")["findings"]
    assert (finding["title"], finding["location"]["line"]) == ("So many", 13)


async def test_work_that_changed_while_it_was_read_is_not_offered_for_approval(repo):
    async with driving(on_a_branch(repo), (120, 35)) as ui:
        repo.write({"b.py": "b = 2\n"})
        await ui.keys("A", "enter")
        await ui.sees("not the one that you read")
        assert type(ui.screen).__name__ == "DeskScreen"


async def test_a_review_that_another_terminal_starts_takes_its_place(repo):
    async with driving(on_a_branch(repo), (120, 35)) as ui:
        cli = Cli(repo)
        cli("new", "theirs", "--brief", cli.file("Do it."))
        await ui.sees("theirs")


def test_only_changes_are_previewed_and_the_trunks_own_only_on_request(repo):
    workspace = Workspace.open(repo.path)
    assert preview_changes(workspace) is None
    repo.write({"new.py": "x\n"})
    assert [file.path for file in preview_changes(workspace).diff(workspace).files] == ["new.py"]
    assert preview_changes(workspace, of_a_branch=True) is None
