"""What reaches the terminal."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from rereview.widgets.diffs.cells import Cells
from rereview.widgets.diffs.notes import Note
from rereview.widgets.diffs.syntax import Ink
from rereview.widgets.diffs.tree import tree_entries
from rereview_core.review.anchors import Anchor
from tests.widgets.diffs.host import hosted, source_of

ACTIVE = "list[int] [/x] \x1b[8m \u202e"
SHOWN = "list[int] [/x] ␛[8m <U+202E>"
WIDE = ["日本語" * 30, "a" + "語" * 60, "\tx\ty", "    x", "⚠️ 👨‍👩‍👧 👍🏽 🇯🇵", "e\u0301" * 90]


def changed(repo, before, after):
    return repo, repo.commit(before), repo.commit(after)


def style_of(app, text):
    strips = app.screen._compositor.render_strips()
    return next(part.style for strip in strips for part in strip if part.text.strip() == text)


@pytest.mark.parametrize("width", [80, 121])
@pytest.mark.parametrize("keys", ["", "w", "l"])
async def test_dividers_stay_in_one_column(repo, width, keys):
    change = changed(repo, {"f": "\n".join(WIDE)}, {"f": "!\n".join(WIDE)})
    async with hosted(*change, size=(width, 40), split=True) as app:
        await app.keys(*keys)
        rows = [line[1:-1] for line in app.lines[1:-1] if "│" in line[1:-1]]
        assert len(rows) >= len(WIDE)
        assert len({cell_len(row.partition("│")[0]) for row in rows}) == 1
        assert {cell_len(line) for line in app.lines} == {width}
        assert not set(app.text) & set("\t\u200d\ufe0f🏽")
        if not keys:
            assert rows[0].count("›") == 2
            assert rows[2].index("x") == rows[3].index("x")


@given(st.text("a 語\te\u0301\x1b😀", max_size=40), st.integers(2, 12), st.integers(0, 30))
def test_wrapping_loses_nothing_and_nothing_overflows(text, width, column):
    cells = Cells(text)
    parts = cells.wrapped(width)
    assert "".join(parts) == cells.text
    assert max(map(cell_len, parts)) <= width
    assert cell_len("".join(run for run, _ in cells.cut(column, width))) <= width


async def test_outside_text_is_only_text(repo):
    path = ACTIVE.replace("/", "")
    repo, old, new = changed(repo, {}, {path: f"{ACTIVE}\n", "b": b"caf\xe9\rx"})
    async with hosted(repo, old, new, size=(160, 20)) as app:
        app.pane.show(source_of(repo.path, old, new), caption=ACTIVE, notices=[ACTIVE])
        app.pane.set_notes([Note("1", "F1", Anchor(path, 1, 1), ACTIVE, ACTIVE)])
        app.pane.select_note("1")
        await app.keys("G")
        assert app.text.count(SHOWN) == 5
        assert app.text.count(SHOWN.replace("/", "")) >= 2
        assert "caf\\xe9␍x ∅ no newline at end of file" in app.text and "not UTF-8" in app.text
        await app.keys("F")
        assert not set(app.text) & set("\x1b\u202e\r")


async def test_a_moved_block_says_where_it_went(repo):
    block, rest = "alpha beta\ngamma delta\nepsilon\n", "1\n2\n3\n4\n"
    async with hosted(*changed(repo, {"a": block + rest}, {"a": rest + block})) as app:
        assert "- alpha beta  ⇅ moved to line 5" in app.text
        assert "+ alpha beta  ⇅ moved from line 1" in app.text


async def test_a_change_of_line_ending_shows(repo):
    change = changed(repo, {"dos": "a\r\n", "mixed": "b\n"}, {"dos": "c\r\n", "mixed": "b\r\n"})
    async with hosted(*change) as app:
        assert "CRLF line endings" in app.text
        assert "b␍" in app.text and app.text.count("␍") == 1


async def test_the_end_of_a_very_long_line_can_be_reached(repo):
    change = changed(repo, {}, {"min.js": "x=1;" * 50_000 + "needle;" + "y=2;" * 400 + "END\n"})
    async with hosted(*change) as app:
        assert "›" in app.cursor_line
        await app.keys("$")
        assert "END" in app.cursor_line and "‹" in app.cursor_line
        await app.keys("0", "/", *"needle", "enter")
        assert "needle;" in app.cursor_line
        await app.keys("w", "n")
        assert "needle;" in app.text
        await app.keys("pagedown")
        assert "END" in app.text
        await app.keys("g", "G")
        assert "END" in app.text


async def test_colours_come_from_the_whole_file_and_the_theme(repo):
    text = '"""\n' + "prose\n" * 9 + 'if old\n"""\nimport os\n'
    async with hosted(*changed(repo, {"a.py": text}, {"a.py": text.replace("old", "new")})) as app:
        inks = app.pane.view.section.new.inks
        assert (inks[11][0], inks[13][0]) == (Ink.STRING, Ink.KEYWORD)
        dark = style_of(app, "import")
        assert dark.color != style_of(app, "os").color
        assert style_of(app, "new").bgcolor != style_of(app, "+").bgcolor
        for theme in app.available_themes:
            app.theme = theme
            await app.pilot.pause()
            assert (style_of(app, "import") == dark) == (theme == "textual-dark")


async def test_without_colour_changed_words_are_underlined(repo, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with hosted(*changed(repo, {"a": "an old word\n"}, {"a": "an odd word\n"})) as app:
        assert style_of(app, "odd").underline and not style_of(app, "word").underline


async def test_only_the_files_in_view_are_parsed(repo):
    files = {f"src/{number:04}.txt": f"{number}\n" for number in range(2000)}
    async with hosted(*changed(repo, {}, files), size=(120, 24)) as app:
        await app.keys("G")
        assert "2000/2000" in app.lines[0] and app.text.count("1999.txt") == 3
        assert sum("hunks" in vars(section) for section in app.pane.view.document.sections) < 100


async def test_a_very_long_file_waits_to_be_unfolded(repo):
    async with hosted(*changed(repo, {}, {"rows": "row\n" * 30_000})) as app:
        assert "long, folded +30000" in app.text
        await app.keys("o", "G")
        assert "30000 + row" in app.cursor_line


def test_the_tree_joins_folders_that_hold_one_folder():
    entries = tree_entries(["a/b/c/x", "a/b/c/y", "d/e/f", "d/g", "top"], {"d/e/"})
    assert [(entry.depth, entry.name) for entry in entries] == [
        *((0, "a/b/c/"), (1, "x"), (1, "y")),
        *((0, "d/"), (1, "e/"), (1, "g"), (0, "top")),
    ]
