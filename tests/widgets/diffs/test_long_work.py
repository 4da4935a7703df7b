"""Long files and long searches are read on another thread, and can be given up."""

import threading

import pytest

from rereview.widgets.diffs.notes import Note
from rereview_core.diffs.model import Diff
from rereview_core.review.anchors import Anchor
from tests.widgets.diffs.host import hosted

ROWS = "".join(f"row {n}\n" for n in range(1, 30_011))


@pytest.fixture
def change(repo):
    old = repo.commit({"a": "one\n", "same": ROWS.replace("row", "line")})
    return repo, old, repo.commit({"a": "one\ntwo\n", "rows": ROWS})


@pytest.fixture
def reading(monkeypatch):
    """While it is cleared, the long file cannot be read. The UI thread may never read it."""
    allowed, text = threading.Event(), Diff.text

    def held(diff, file):
        if file.path == "rows":
            assert threading.current_thread() is not threading.main_thread()
            assert allowed.wait(30)
        return text(diff, file)

    monkeypatch.setattr(Diff, "text", held)
    allowed.set()
    yield allowed
    allowed.set()


@pytest.mark.parametrize(
    ("keys", "doing"), [(["]", "o"], "unfolding…"), (["/", *"w 29", "enter"], "searching…")]
)
async def test_keys_work_meanwhile_and_a_cancelled_result_is_dropped(change, reading, keys, doing):
    async with hosted(*change) as app:
        reading.clear()
        await app.pilot.press(*keys)
        await app.pilot.press("g", "j")
        assert doing in app.lines[-1] and "esc cancels" in app.lines[-1]
        assert "one" in app.cursor_line
        assert app.pane.stop_waiting()
        reading.set()
        await app.settle()
        assert doing not in app.lines[-1] and "one" in app.cursor_line
        assert "long, folded" in app.text


async def test_a_search_leads_into_a_long_file(change, reading):
    async with hosted(*change) as app:
        await app.keys("/", *"w 3000", "enter")
        assert "+ row 3000 " in app.cursor_line and "1 of 11" in app.lines[-1]
        await app.keys("N")
        assert "+ row 30009" in app.cursor_line and "11 of 11" in app.lines[-1]


async def test_a_search_enters_the_folded_file_that_the_cursor_is_on(repo):
    old = repo.commit()
    async with hosted(repo, old, repo.commit({"a": "hit a\n", "b": "hit b\n"})) as app:
        await app.keys("m", "g", "/", *"hit", "enter")
        assert "hit a" in app.cursor_line and "1 of 2" in app.lines[-1]


async def test_a_line_of_a_long_file_keeps_the_cursor_through_new_layouts(change, reading):
    anchor = Anchor("rows", 20_000, 20_000)
    async with hosted(*change) as app:
        app.pane.set_notes([Note("k", "F1", anchor, "Why", "", "open")])
        app.pane.reveal(anchor)
        for keys in ([], ["s"], ["W"], ["s"]):
            await app.keys(*keys)
            await app.settle()
            assert "row 20000" in app.cursor_line and "F1" in app.text, keys
            assert "row 20001" in app.text


async def test_a_long_unchanged_file_opens_whole(change):
    async with hosted(*change) as app:
        app.pane.reveal(Anchor("same", 30_005, 30_005))
        await app.settle()
        assert "line 30005" in app.cursor_line
