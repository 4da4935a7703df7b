import pytest

from rereview.actions.imports.preview import preview_import
from rereview.actions.imports.recording import record_import
from rereview.actions.log.ledger import load
from rereview.actions.review.submitting import submit
from rereview.screens.imports.screen import ImportScreen
from rereview.workspace.context import Workspace
from tests.core.imports.samples import sarif, sarif_result
from tests.screens.driving import driving

REVIEW = """Mostly fine, with list[int] and [/bold] left as they are.

## Issue 1: The delay has no cap
At `app.py:2` it doubles for ever.

Nothing is logged either.

## Issue 2 (minor): Poor name
## Issue 3: Rename the test too
## Issue 4: Not a problem after all
"""


@pytest.fixture
def workspace(repo):
    repo.git("switch", "-qc", "work")
    repo.commit({"app.py": "def delay(n):\n    return 2**n\n"})
    repo.run("new", "w", "--brief", "-", "--base", "main", stdin="Add a delay.")
    opened = Workspace.open(repo.path)
    submit(opened, "w")
    return opened


async def paste(ui, text):
    ui.screen.focused.insert(text)
    await ui.keys("ctrl+s")


async def test_split_merge_drop_and_undo_before_anything_is_recorded(workspace):
    async with driving(lambda: ImportScreen(workspace, "w"), size=(80, 24)) as ui:
        await paste(ui, REVIEW)
        assert "4 new findings" in ui.text
        assert "list[int] and [/bold]" in ui.text
        await ui.keys("s", "j", "j", "j", "s", "tab")
        assert "5 new findings" in ui.text
        await ui.keys("j", "j", "m", "j", "d", "k", "d", "u")
        assert "3 new findings" in ui.text
        await ui.keys("tab", "home", "s")
        assert not load(workspace, "w").findings
        await ui.keys("enter")
    findings = list(load(workspace, "w").findings.values())
    assert [finding.title[:20] for finding in findings] == [
        "Mostly fine, with li",
        "The delay has no cap",
        "Nothing is logged ei",
        "Poor name",
    ]
    assert (findings[3].severity, "Rename the test" in findings[3].body) == ("major", True)


async def test_bad_text_stays_in_the_form_and_a_paste_outlives_the_app(workspace):
    async with driving(lambda: ImportScreen(workspace, "w")) as ui:
        await paste(ui, '{"version": "2.1.0", "runs": []}')
        assert "the scan did not run" in ui.words
        ui.screen.focused.clear()
        await paste(ui, "Cap the delay.")
        assert "1 new finding" in ui.text
    async with driving(lambda: ImportScreen(workspace, "w")) as ui:
        assert "Cap the delay." in ui.text


async def test_a_scan_from_a_file_attaches_a_likely_repeat_and_closes_the_absent(workspace, repo):
    first = sarif(
        sarif_result("app.py", 1, "No docstring"), sarif_result("app.py", 2, "No cap here")
    )
    record_import(workspace, preview_import(workspace, "w", first, "scan"))
    later = sarif(sarif_result("app.py", 3, "No cap"), sarif_result("README.md", 1, "Old"))
    repo.commit(
        {"app.py": 'def delay(n):\n    """Wait."""\n    return 2**n\n', "scan.sarif": later}
    )
    submit(workspace, "w")
    async with driving(lambda: ImportScreen(workspace, "w")) as ui:
        await ui.keys("tab")
        await ui.type("scan.sarif")
        await ui.keys("enter")
        assert "likely repeats F2" in ui.words
        assert "1 outside the changed lines" in ui.words
        await ui.keys("r", "f", "enter")
    findings = load(workspace, "w").findings.values()
    assert [(f.open, len(f.repeats)) for f in findings] == [(False, 0), (True, 1)]


async def test_one_key_raises_a_passage_that_was_set_aside(workspace):
    async with driving(lambda: ImportScreen(workspace, "w"), size=(80, 24)) as ui:
        await paste(ui, "## Issues\n- No cap.\n\n## Strengths\n- The name is short.\n")
        assert "1 new finding" in ui.text
        assert "aside" in ui.text
        await ui.keys("j", "c")
        assert "2 new findings" in ui.text
        await ui.keys("enter")
    titles = [finding.title for finding in load(workspace, "w").findings.values()]
    assert titles == ["No cap", "The name is short"]
