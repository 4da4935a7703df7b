"""What the pane marks and folds: answers, seen lines, generated files and deleted ones."""

import pytest

from rereview.actions.diffs.reading import read_for_review
from rereview.widgets.diffs.notes import Note, Selection
from rereview.widgets.diffs.tree import tree_entries
from rereview.workspace.context import Workspace
from rereview_core.review.anchors import Anchor
from rereview_core.review.changes import changes_in
from tests.widgets.diffs.host import hosted, source_of

BEFORE = "".join(f"value_{n} = {n}\n" for n in range(1, 201))


def edited(*numbers):
    return "".join(f"value_{n} = {-n if n in numbers else n}\n" for n in range(1, 201))


def at(app):
    return str(app.pane.selection().anchor)


@pytest.mark.parametrize("split", [False, True])
async def test_changes_say_what_they_answer_and_a_key_visits_the_unasked(repo, split):
    old = repo.commit({"a.py": BEFORE, "b.py": "b\n", "gone.py": "g\n"})
    new = repo.commit({"a.py": edited(10, 12, 50, 90), "b.py": "B\n", "gone.py": None})
    async with hosted(repo, old, new, size=(80, 60), split=split) as app:
        answers = {10: ("F1", "F2"), 12: ("F1", "F2"), 90: ("F3",)}
        changes = changes_in(app.pane.diff)
        app.pane.set_changes([c._replace(answers=answers.get(c.first, ())) for c in changes])
        await app.settle()
        assert app.text.count("answers F1 F2") == 1 and app.text.count("◆ unasked") == 3
        for key, place in zip(")))))(", ["a.py:50", "b.py:1", "gone.py:1"] * 2, strict=True):
            await app.keys(key)
            assert at(app) == (place if key == ")" else "a.py:50")


async def test_only_what_changed_in_a_seen_file_comes_back(repo):
    base = repo.commit({"a.py": BEFORE})
    first = repo.commit({"a.py": edited(10, 50), "new.py": BEFORE})
    second = repo.commit({"a.py": edited(10, 50, 90), "new.py": edited(100)})
    async with hosted(repo, base, first, size=(80, 50)) as app:
        await app.keys("m", "m")
        app.pane.show(source_of(repo.path, base, second))
        await app.settle()
        assert "= -90" in app.text and "= -100" in app.text
        assert "= -50" not in app.text and "value_1 =" not in app.text
        assert app.text.count("2 changed lines, seen") == 2 and "96 changed lines" in app.text
        await app.keys("slash", *"-50", "enter")
        assert "= -50" in app.cursor_line


async def test_a_hunk_stays_seen_when_it_moves_and_the_last_one_marks_the_file(repo):
    base = repo.commit({"a.py": BEFORE})
    first = repo.commit({"a.py": edited(10, 50)})
    second = repo.commit({"a.py": f"import os\n{edited(10, 50)}"})
    async with hosted(repo, base, first, size=(80, 50)) as app:
        await app.keys(".")
        assert "= -10" not in app.text and at(app) == "a.py:50"
        app.pane.show(source_of(repo.path, base, second))
        await app.settle()
        assert "= -10" not in app.text and "import os" in app.text
        await app.keys("g", ".", ".")
        assert app.pane.unseen_paths() == []
        await app.keys("m")
        assert app.pane.seen == set() and "= -10" in app.text


async def test_generated_files_start_folded_by_the_attributes_of_the_base_alone(repo):
    base = repo.commit(
        {
            ".gitattributes": "*.pb.go linguist-generated\nown.lock -linguist-generated\n",
            "a/.gitattributes": "*.js -diff\n",
        }
    )
    names = ("a/x.pb.go", "a/y.js", "b.js", "hidden.py", "own.lock", "package-lock.json")
    files = {name: f"in {name}\n" for name in names}
    new = repo.commit({**files, ".gitattributes": "* linguist-generated\n"})
    diff = read_for_review(Workspace.open(repo.path), base, new, base)
    assert diff.folded == {
        "a/x.pb.go": "generated",
        "a/y.js": "marked -diff",
        "package-lock.json": "lock file",
    }
    async with hosted(repo, base, new, size=(80, 40)) as app:
        app.pane.show(lambda _: diff, diff)
        app.pane.set_folded({"b.js": "out of scope"})
        await app.settle()
        assert [name for name in names if f"in {name}" in app.text] == ["hidden.py", "own.lock"]
        assert "out of scope +1" in app.text and "lock file +1" in app.text
        await app.keys("G", "o")
        assert "in package-lock.json" in app.text


async def test_a_deleted_file_takes_selections_and_notes_by_its_old_numbers(repo):
    old = repo.commit({"gone.py": "one\ntwo\nthree\nfour\n"})
    async with hosted(repo, old, repo.commit({"gone.py": None})) as app:
        await app.keys("j", "v", "j")
        place = Anchor("gone.py", 2, 3)
        assert app.pane.selection() == Selection(place, "two\nthree", True, deleted=True)
        closed = Note("2", "F2", Anchor("gone.py"), "Settled", tone="closed")
        app.pane.set_notes([Note("1", "F1", place, "Still used"), closed])
        await app.settle()
        assert app.text.index("three") < app.text.index("Still used") < app.text.index("four")
        assert "●1 −4" in app.text


async def test_a_file_that_an_earlier_version_deleted_can_still_be_shown(repo):
    base = repo.commit({"gone.py": "one\ntwo\n"})
    first, second = repo.commit({"gone.py": None}), repo.commit({"a.py": "a\n"})
    diff = read_for_review(Workspace.open(repo.path), first, second, base)
    async with hosted(repo, first, second) as app:
        app.pane.show(lambda _: diff, diff)
        app.pane.reveal(Anchor("gone.py", 2, 2))
        await app.settle()
        assert "2 - two" in app.cursor_line and "has no file" not in app.text


async def test_a_line_wraps_by_itself_only_if_its_change_would_be_out_of_view(repo):
    words = "word, " * 14
    old = repo.commit({"a.py": f"f({words}errors=[])\n\nold({words}TAIL)\n"})
    new = repo.commit({"a.py": f"f({words}errors=())\n\nnew({words}TAIL)\n"})
    async with hosted(repo, old, new) as app:
        assert "errors=[]" in app.text and "errors=()" in app.text and "TAIL" not in app.text


async def test_prose_wraps_and_has_an_outline(repo):
    plan = f"# Plan\n\n{'word ' * 30}END\n```sh\n# no heading\n```\n" + "\n" * 50 + "Risks\n---\n"
    old = repo.commit({"plan.md": f"{plan}few\n"})
    new = repo.commit({"plan.md": f"{plan}many\n", "z.py": f"{'word ' * 30}CUT\n"})
    async with hosted(repo, old, new) as app:
        await app.keys("#")
        assert "Risks  changed" in app.text and "Plan  changed" not in app.text
        assert "no heading" not in app.text
        await app.keys("up", "enter")
        assert at(app) == "plan.md:1" and "END" in app.text and "CUT" not in app.text
        await app.keys("w")
        assert "END" not in app.text


async def test_search_goes_on_to_the_files_that_did_not_change(repo):
    old = repo.commit({"lib/a.py": "a\n", "lib/-b.py": "x\n-Ёлка [b]\n", "z": "z\n"})
    async with hosted(repo, old, repo.commit({"lib/a.py": "A\n", "z": "Z\n"})) as app:
        await app.keys("slash", *"-ёлка", "enter")
        assert "lib/-b.py:2  -Ёлка [b]" in app.text
        await app.keys("enter")
        assert at(app) == "lib/-b.py:2"
        await app.keys("ctrl+f", *"nowhere", "enter")
        assert "no match" in app.lines[-1]


def test_the_tree_shows_a_folder_once_whatever_order_its_files_came_in():
    entries = tree_entries(["lib/a.py", "z", "lib/b.py"], set())
    assert [(e.name, e.file) for e in entries] == [
        ("lib/", None),
        ("a.py", 0),
        ("b.py", 2),
        ("z", 1),
    ]
