"""Moving through a diff, and opening more of it."""

import random
import threading

import pytest

from rereview.widgets.base.bindings import declared
from rereview.widgets.diffs.notes import Note, Selection
from rereview.widgets.diffs.pane import DiffPane
from rereview_core.errors import Unavailable
from rereview_core.review.anchors import Anchor
from tests.widgets.diffs.host import hosted, source_of

BEFORE = "".join(f"value_{n} = {n}\n" for n in range(1, 201))
AFTER = BEFORE.replace("= 50\n", "= 5000\n").replace("value_120 = 120\n", "")


@pytest.fixture
def change(repo):
    old = repo.commit({"a.py": BEFORE, "lib/b.py": "x = 1\n", "same.py": "one\ntwo\n", "z": "z\n"})
    return repo, old, repo.commit({"a.py": AFTER, "lib/b.py": "x  =  1\n", "z": None})


def at(app):
    return str(app.pane.selection().anchor)


async def test_changes_and_files_are_a_key_apart(change):
    async with hosted(*change) as app:
        assert app.pane.selection() == Selection(Anchor("a.py", 50, 50), "value_50 = 50", True)
        assert "v1 → v2 · a.py · 1/3" in app.lines[0]
        for key, place in ("]", "a.py:120"), ("]", "lib/b.py:1"), ("[", "a.py:120"), ("g", "a.py"):
            await app.keys(key)
            assert at(app) == place
        await app.keys("}", "}")
        assert app.pane.selection() == Selection(Anchor("z", 1, 1), "z", True, deleted=True)
        assert "z · 3/3" in app.lines[0]


async def test_a_range_stays_in_its_file_and_survives_a_new_layout(change):
    async with hosted(*change) as app:
        await app.keys("k", "v", "j", "j", "j", "s")
        text = "value_49 = 49\nvalue_50 = 5000\nvalue_51 = 51"
        assert app.pane.selection() == Selection(Anchor("a.py", 49, 51), text)
        assert "3 lines selected" in app.lines[-1]
        await app.keys("G")
        assert at(app) == "a.py:49-122"
        assert [app.pane.clear_selection(), app.pane.clear_selection()] == [True, False]
        assert app.heard == [(True, False, True, False)]


async def test_context_opens_in_steps_or_all_at_once(change):
    async with hosted(*change, size=(80, 60)) as app:
        await app.keys("o")
        assert "value_68 =" in app.text and "value_69 =" not in app.text
        assert "value_50 = 50" in app.cursor_line
        await app.keys("O", "g")
        assert "value_1 = 1" in app.text and "whole file" in app.text
        await app.keys("O")
        assert "46 lines" in app.text and "value_68 =" not in app.text


async def test_any_line_of_any_file_can_be_revealed(change):
    async with hosted(*change) as app:
        for anchor in Anchor("a.py", 180, 182), Anchor("same.py", 2, 2), Anchor("a.py", 50, 50):
            app.pane.reveal(anchor)
            await app.settle()
            assert app.pane.selection().anchor == anchor._replace(last=anchor.first)
            assert not app.pane.selection().removed
        app.pane.reveal(Anchor("README.md"))
        await app.settle()
        assert "# Project" in app.text and "README.md · not changed" in app.lines[0]
        app.pane.reveal(Anchor("[/absent]", 1, 1))
        await app.settle()
        assert "no file '[/absent]'" in next(iter(app._notifications)).message


async def test_the_finder_opens_a_file_by_name(change):
    async with hosted(*change) as app:
        await app.keys("F", "s", "m", "p", "enter", "j", "j")
        assert at(app) == "same.py:1"


async def test_notes_sit_under_their_lines(change):
    async with hosted(*change) as app:
        app.pane.set_notes(
            [
                Note("1", "F1", Anchor("a.py", 49, 50), "Too big", "Keep it small."),
                Note("2", "F2", Anchor("a.py", 80, 80), "Out of view", tone="pending"),
            ]
        )
        await app.keys("j", "j")
        y = next(y for y, line in enumerate(app.lines) if "F1 Too big" in line)
        assert "● 50 + value_50 = 5000" in app.lines[y - 1]
        assert "▶ F2 (line 80) Out of view" in app.text and "Keep it" not in app.text
        await app.keys("o")
        assert "Keep it small." in app.lines[y + 1]
        assert (app.heard, app.pane.note_at_cursor().key, at(app)) == (["1"], "1", "a.py:49-50")


async def test_a_seen_mark_lasts_until_the_file_changes(change):
    repo, old, _ = change
    async with hosted(*change) as app:
        await app.keys("m", "m")
        assert app.heard == [(file.key, True) for file in app.pane.diff.files[:2]]
        assert app.text.count("✓ seen") == 2 and "value_50" not in app.text
        app.pane.show(source_of(repo.path, old, repo.commit({"lib/b.py": "x = 2\n"})))
        await app.settle()
        assert app.text.count("✓ seen") == 1 and "x = 2" in app.text


async def test_search_counts_goes_round_and_unfolds(change):
    async with hosted(*change) as app:
        await app.keys("m", "/", *"E_12", "enter")
        assert "/E_12 no match" in app.lines[-1]
        await app.keys("/", *"e_12", "enter")
        assert "value_120" in app.cursor_line and "1 of 4" in app.lines[-1]
        await app.keys("N")
        assert "value_123" in app.cursor_line and "4 of 4" in app.lines[-1]
        await app.keys("/", "x", "escape", "n")
        assert "value_120" in app.cursor_line


async def test_ignoring_whitespace_says_what_it_hides(change):
    async with hosted(*change, size=(80, 30)) as app:
        await app.keys("]", "W")
        assert "only whitespace changed (hidden)" in app.text
        assert "whitespace ignored" in app.lines[-1] and "value_120" in app.cursor_line


async def test_a_late_diff_is_dropped_and_a_failure_is_shown(change):
    repo, old, new = change
    release = threading.Event()

    def slow(ignore):
        release.wait(10)
        return source_of(repo.path, new, old)(ignore)

    def failing(_):
        raise Unavailable("git-failed", "git has [b]gone")

    async with hosted(*change) as app:
        app.pane.show(slow)
        await app.pilot.pause()
        assert "reading…" in app.lines[-1]
        app.pane.show(failing, notices=["Conflict in [x]"])
        release.set()
        await app.settle()
        assert "git has [b]gone" in app.text and "⚠ Conflict in [x]" in app.text
        assert app.pane.selection() is None and "value_" not in app.text


async def test_the_mouse_selects_expands_and_picks_files(change):
    async with hosted(*change, size=(120, 20)) as app:
        view = app.pane.view
        await app.pilot.mouse_down(view, (20, 2))
        await app.pilot.hover(view, (20, 4))
        await app.pilot.mouse_up(view, (20, 4))
        assert at(app) == "a.py:47-49"
        await app.pilot.click(view, (20, 1))
        await app.settle()
        assert "value_46 =" in app.text or "value_32 =" in app.text
        await app.pilot.click("FileTree", (5, 2))
        assert at(app) == "lib/b.py:1"
        await app.pilot.click("FileTree", (5, 1))
        assert "▸ lib/" in app.text
        await app.pilot.click("DiffScrollbar", (0, 0))
        assert at(app) == "a.py"


@pytest.mark.parametrize("size", [(48, 22), (121, 9), (14, 4)])
async def test_no_run_of_commands_loses_the_cursor(change, size):
    repo, old, _ = change
    new = repo.commit({"long": "wide 語 " * 400 + "\nend", "pic": b"\0", "empty": ""})
    rng = random.Random(size[0])
    names = [name for name, *_ in declared(DiffPane) if name not in ("search", "find_file")]
    async with hosted(repo, old, new, size=size) as app:
        view = app.pane.view
        app.pane.set_notes([Note("1", "F1", Anchor("a.py", 50, 50), "Title", "Body\n" * 30)])
        app.pane.select_note("1")
        await app.keys("/", "e", "enter")
        for step in range(500):
            app.action_diff(rng.choice(names))
            if not step % 50:
                path = rng.choice(["a.py", "same.py", "pic", "empty", "z", "long"])
                app.pane.reveal(Anchor(path, *[rng.randrange(300)] * 2))
                await app.settle()
            assert view.port.cursor in [slot.place for slot in view.port.slots]
            assert view.render_line(view.port.cursor_y).cell_length == view.size.width
            chosen = app.pane.selection()
            assert chosen is None or chosen.anchor.first <= chosen.anchor.last
