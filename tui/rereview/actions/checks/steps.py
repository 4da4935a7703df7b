"""Reading what became of the tests between two commits, and crossing the two."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from rereview.workspace.git.command import Git
from rereview.workspace.git.grafting import Entry, changed_files, graft
from rereview_core.checks.edits import Edited, Layout, changed_test, has_moved
from rereview_core.checks.layouts import split_inline_tests
from rereview_core.checks.report import ChangedTest
from rereview_core.diffs.changes import MAX_FILE_BYTES, SUBMODULE, FileChange
from rereview_core.text import decode_source, encode_source


class Step:
    """The change from one commit to another, told apart into tests and code."""

    def __init__(self, git: Git, old: str, new: str, layout: Layout) -> None:
        self.old, self.new = old, new
        self._git, self._layout = git, layout
        self.files = changed_files(git, git.tree(old), git.tree(new))
        self._read: dict[str, Edited] = {}

    def edits(self, also: Iterable[str] = ()) -> list[Edited]:
        """The changes to tests. The files in `also` count as tests, whatever their names."""
        scripts = [path for path in also if path in self.files and not self._layout.is_test(path)]
        self._load(scripts)
        return [*(e for e in self._edits if e.path not in scripts), *map(self.whole, scripts)]

    def changed_tests(self) -> list[ChangedTest]:
        edits = self.edits()
        added = [edit for edit in edits if edit.old is None]
        found = (changed_test(e, self.whole(e.path)) for e in edits if not has_moved(e, added))
        return list(filter(None, found))

    def whole(self, path: str) -> Edited:
        return self._read[path]

    def old_text(self, edits: Sequence[Edited], named: Iterable[str]) -> str:
        """Of the edited tests, and of any others among the paths `named`."""
        others = [(self.old, p) for p in named if p not in self.files and self._layout.is_test(p)]
        texts = [decode_source(data or b"") for data in self._git.read_files(others)]
        return "\n".join([*(edit.old or "" for edit in edits), *texts])

    def old_test_files(self) -> list[str]:
        return list(filter(self._layout.is_test, self._git.files(self.old)))

    def crossed(self, paths: Sequence[str], *, old_code: bool) -> str:
        """The tree with one side's code, and the other side's tests at `paths`."""
        tests = {path: self._entry(self.files[path], old_tests=not old_code) for path in paths}
        return graft(self._git, self.old if old_code else self.new, tests)

    def _entry(self, file: FileChange, *, old_tests: bool) -> Entry:
        mode, blob = (file.old_mode, file.old_blob) if old_tests else (file.new_mode, file.new_blob)
        if self._layout.is_spliced(file.path):
            old, new = (split_inline_tests(file.path, t or "") for t in self.whole(file.path)[1:])
            text = new[0] + old[1] if old_tests else old[0] + new[1]
            blob = self._git.text("hash-object", "-w", "--stdin", stdin=encode_source(text))
        return (mode, blob) if mode else None

    @cached_property
    def _edits(self) -> list[Edited]:
        paths = list(filter(self._layout.may_hold_tests, self.files))
        self._load(paths)
        return list(filter(None, map(self._layout.tests_in, map(self.whole, paths))))

    def _load(self, paths: Sequence[str]) -> None:
        files = [self.files[path] for path in paths if path not in self._read]
        sides = [s for f in files for s in ((f.old_mode, f.old_blob), (f.new_mode, f.new_blob))]
        sizes = self._git.sizes({blob for mode, blob in sides if blob and mode != SUBMODULE})
        small = [blob for blob, size in sizes.items() if size <= MAX_FILE_BYTES]
        contents = dict(zip(small, self._git.read_blobs(small), strict=True))

        def text(blob: str) -> str | None:
            # What is too large to read, or is a submodule, counts as binary.
            return decode_source(contents.get(blob, f"\0{blob}".encode()) or b"") if blob else None

        self._read |= {f.path: Edited(f.path, text(f.old_blob), text(f.new_blob)) for f in files}
