"""One checkout for each repository that checks use again and again, and putting it back as new.

It shares the repository's objects, refs and settings as a worktree does, but git does not list it.
"""

import os
import stat
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rereview.workspace.git.command import Git, output_of
from rereview.workspace.git.grafting import changed_files, folders_after
from rereview.workspace.git.repository import Repository
from rereview.workspace.git.scratch import delete_tree
from rereview.workspace.store.local_data import LocalData
from rereview.workspace.system.files import write_failure
from rereview.workspace.system.posix import awaited_lock, file_lock
from rereview_core.canonical import Json, sha256_hex
from rereview_core.errors import Unavailable
from rereview_core.text import decode_source

UNUSED_DAYS = 14
# Whatever the user has set, git must write every file and notice every change to one.
_EXACT = tuple(
    word
    for setting in (
        *("core.sparseCheckout=false", "core.fsmonitor=false", "core.splitIndex=false"),
        *("core.ignoreStat=false", "core.trustctime=true", "core.checkStat=default"),
        "submodule.recurse=false",
    )
    for word in ("-c", setting)
)
# For a few named files, git's threads take longer to go through the index than they save.
_ONE_THREAD = ("-c", "core.preloadIndex=false")
# For more than these, it is quicker to have git go through the whole tree.
_MAX_NAMED_FOLDERS, _MAX_NAMED_FILES = 200, 50
# An index this large has some 10,000 files. With fewer, looking at them all takes no time.
LARGE_INDEX_BYTES = 1 << 20


@contextmanager
def kept_checkout(
    repository: Repository, home: Path, waiting: Callable[[], None]
) -> Iterator["KeptCheckout"]:
    """For one user at a time. `waiting` is called now and then while another has it."""
    place = _place(repository, home)
    with awaited_lock(place.with_suffix(".lock"), waiting) as lock:
        try:
            if not place.exists():
                _clear_unused(place.parent)
                place.mkdir(0o700)
            (place / "repository").write_bytes(os.fsencode(repository.common_dir))
        except OSError as error:
            raise write_failure(place, error) from None
        yield KeptCheckout(repository, place, lock)


def forget_setup(repository: Repository, home: Path) -> None:
    """A `setup` has run elsewhere, and may have undone what ours did outside the checkout."""
    LocalData(_place(repository, home)).drop("setup")


class KeptCheckout:
    """Looking at every file for edits is what takes time in a large tree, and most commands edit
    none. So a `hopeful` reset does not look, and `kept_its_files` looks once for all of them.
    An edit cannot hide until then: it shows in the file's ctime, which no command can set.
    """

    def __init__(self, repository: Repository, place: Path, lock: int) -> None:
        # Named like the user's own, since some tools go by that name.
        self.folder = place / "files" / (repository.main_checkout.name or "repository")
        self._repository, self._place, self._lock = repository, place, lock
        self._notes = LocalData(place)
        self._index, self._git_dir, self._stamp = place / "index", place / "git", place / "stamp"
        self._folders: dict[str, list[str]] = {}
        self._listings: dict[tuple[str, ...], set[str]] = {}
        # The last check looked for edits at its end, and had found none at any time.
        self._was_tidy = bool(self._notes.get("files").get("tidy"))
        self._has_hoped = self._found_edits = False

    def reset(
        self, commit: str, tree: str, setup: str, is_input: Callable[[str], bool], *, hopeful: bool
    ) -> bool:
        """Leave just the commit's files; and what `setup` made, if that is sound. Says if it is.

        It is while no file that `is_input` has changed, nor anything that `setup` made.
        """
        had = self._notes.get("files").get("tree")
        # Until it is noted again, a kill leaves a checkout that the next check builds anew.
        self._notes.drop("files")
        hopeful = hopeful and self._was_tidy and not self._found_edits and self._is_large()
        is_set_up = None
        if had and self.folder.is_dir() and not self.folder.is_symlink():
            # A command may have done anything here, and `git gc` may have taken the old tree.
            with suppress(Unavailable, OSError):
                is_set_up = self._restore(commit, had, tree, setup, is_input, hopeful)
        if is_set_up is None:
            self._found_edits |= self._has_hoped  # What it would have shown is lost.
            self._build(commit, tree)
        if not is_set_up:
            self._stamp.write_bytes(tree.encode())
        os.link(self._index, self._git_dir / "index")  # Git replaces an index, and edits none.
        self._notes.put("files", {"tree": tree})
        return bool(is_set_up)

    def kept_its_files(self) -> bool:
        """Call it after the last run. If false, a run after a hopeful reset may have seen edits."""
        if self._is_large() and not self._found_edits:
            try:
                self._look_for_edits(self._notes.get("setup").get("edited", {}))
            except Unavailable:
                self._found_edits = True
            self._notes.put("files", self._notes.get("files") | {"tidy": not self._found_edits})
        return not (self._has_hoped and self._found_edits)

    def note_setup(self, tree: str, setup: str) -> None:
        """`setup` has just passed. Note what it made, to tell later whether that is untouched."""
        made = self._survey(self._strays(tree))
        edited = {path: self._signature(path) for path in self._edited()}
        self._notes.put("setup", {"command": setup, "made": made, "edited": edited})

    def _build(self, commit: str, tree: str) -> None:
        self._notes.drop("setup")
        for path in (self.folder.parent, self._git_dir, self._index):
            _remove(path)
        _remove(self._index.with_suffix(".lock"))
        self.folder.mkdir(parents=True)
        self._link_to_repository(commit)
        self._git("read-tree", "--reset", "-u", tree)

    def _restore(
        self,
        commit: str,
        had: str,
        tree: str,
        setup: str,
        is_input: Callable[[str], bool],
        hopeful: bool,
    ) -> bool | None:
        self._link_to_repository(commit)
        changed = changed_files(self._repository.git, had, tree)
        if any(path.rpartition("/")[2] == ".gitattributes" for path in changed):
            return None  # Files that are the same in git may be written differently.
        noted = self._notes.get("setup")
        keeps = noted.get("command") == setup and not any(map(is_input, changed))
        made: Json = noted["made"] if keeps else {}
        edited: Json = noted["edited"] if keeps else {}
        strays = self._strays(had)
        if tree not in self._folders:
            self._folders[tree] = folders_after(self._repository.git, had, tree, self._folders[had])
        there = self._survey(strays, within=made)
        for path in there.keys() - made.keys():
            _remove(self.folder / path)
        # A `setup` that has to run again is worth a look first, since what it edits is taken as is.
        hopeful &= (keeps or not setup) and not noted.get("edited")
        if hopeful and len(changed) <= _MAX_NAMED_FILES:
            self._switch_hopefully(tree, changed)
        elif self._look_for_edits(noted.get("edited", {})) != edited.keys() or changed:
            self._git("read-tree", "--reset", "-u", tree)
        untouched = all(self._signature(path) == was for path, was in edited.items())
        if keeps and untouched and made.items() <= there.items():
            return True
        self._notes.drop("setup")
        _remove(self._git_dir / "modules")
        if keeps:
            self._look_for_edits(edited)
            for path in strays:
                _remove(self.folder / path)
            self._git("read-tree", "--reset", "-u", tree)
        return False

    def _switch_hopefully(self, tree: str, changed: Collection[str]) -> None:
        """The files that differ are overwritten, so those are looked at now."""
        self._has_hoped = True
        if changed:
            self._found_edits |= bool(self._edited(*changed))
            restore = ("restore", "--staged", "--worktree", f"--source={tree}")
            self._git(*_ONE_THREAD, *restore, "--", *changed)

    def _look_for_edits(self, by_setup: Json) -> set[str]:
        edited = set(self._edited())
        self._found_edits |= not edited <= by_setup.keys()
        return edited

    def _is_large(self) -> bool:
        return self._index.exists() and self._index.stat().st_size >= LARGE_INDEX_BYTES

    def _link_to_repository(self, commit: str) -> None:
        """A git folder as new, but for the submodules that `setup` may have fetched."""
        self._git_dir.mkdir(exist_ok=True)
        for path in (*self._git_dir.iterdir(), *self.folder.parent.iterdir()):
            if path not in (self.folder, self._git_dir / "modules"):
                _remove(path)
        common = self._repository.common_dir
        (self._git_dir / "commondir").write_bytes(os.fsencode(common) + b"\n")
        (self._git_dir / "HEAD").write_text(f"{commit}\n")
        _remove(self.folder / ".git")
        (self.folder / ".git").write_bytes(b"gitdir: " + os.fsencode(self._git_dir) + b"\n")
        if (common / "reftable").is_dir():
            (self._git_dir / "reftable").mkdir()
            self._git("update-ref", "--no-deref", "HEAD", commit)

    def _strays(self, tree: str) -> list[str]:
        """What lies in the tree's folders and is not of the tree, ignored or not.

        Only folders that have changed since the checkout was last bare are listed. `git clean`
        would list all, and would still miss pipes, `.git` folders and the inside of submodules.
        """
        since, root = self._stamp.stat().st_ctime_ns, str(self.folder)
        usual, touched = self.folder.parent.stat().st_mode, []
        if tree not in self._folders:
            self._folders[tree] = ["", *self._paths("ls-tree", "-zr", "-d", "--name-only", tree)]
        for folder in self._folders[tree]:
            try:
                status = os.lstat(path := f"{root}/{folder}")
            except FileNotFoundError:
                continue
            if not stat.S_ISDIR(status.st_mode):
                os.unlink(path)
            elif status.st_ctime_ns >= since:
                if status.st_mode != usual:
                    os.chmod(path, stat.S_IMODE(usual))
                touched.append(f"{folder}/" if folder else "")
        few = len(touched) <= _MAX_NAMED_FOLDERS
        which = (tree, "--", *(folder or "." for folder in touched)) if few else ("-r", tree)
        if which not in self._listings:
            self._listings[which] = {".git", *self._paths("ls-tree", "-zt", "--name-only", *which)}
        there = (folder + name for folder in touched for name in os.listdir(f"{root}/{folder}"))
        return [path for path in there if path not in self._listings[which]]

    def _survey(self, paths: Iterable[str], within: Json | None = None) -> dict[str, str]:
        """A signature for each path and all below it; with `within`, only below its folders."""
        found, waiting = {}, list(paths)
        while waiting:
            path = waiting.pop()
            found[path] = self._signature(path)
            if found[path].startswith("d") and (within is None or path in within):
                waiting += (f"{path}/{name}" for name in os.listdir(f"{self.folder}/{path}"))
        return found

    def _signature(self, path: str) -> str:
        try:
            status = os.lstat(f"{self.folder}/{path}")
        except (FileNotFoundError, NotADirectoryError):
            return ""
        if stat.S_ISDIR(status.st_mode):
            return f"d{status.st_mode}"
        return f"{status.st_size} {status.st_ctime_ns}"

    def _edited(self, *among: str) -> list[str]:
        asked = ("diff-files", "-z", "--name-only", "--ignore-submodules=dirty", "--", *among)
        return self._paths(*_ONE_THREAD, *asked) if among else self._paths(*asked)

    def _paths(self, *args: str) -> list[str]:
        return decode_source(self._git(*args)).split("\0")[:-1]

    def _git(self, *args: str) -> bytes:
        env = {
            "GIT_DIR": self._git_dir,
            "GIT_WORK_TREE": self.folder,
            "GIT_INDEX_FILE": self._index,
        }
        named = {name: str(path) for name, path in env.items()}
        return output_of(Git(self.folder).start(*_EXACT, *args, env=named, holding=(self._lock,)))


def _place(repository: Repository, home: Path) -> Path:
    """Outside the repository, so that no tool finds the user's files by walking upward."""
    return home.resolve() / "checkouts" / sha256_hex(os.fsencode(repository.common_dir))[:16]


def _clear_unused(checkouts: Path) -> None:
    for note in checkouts.glob("*/repository"):
        with file_lock(note.parent.with_suffix(".lock"), wait=False) as idle:
            if idle and note.exists():
                is_old = time.time() - note.stat().st_mtime > UNUSED_DAYS * 86_400
                if is_old or not os.path.exists(note.read_bytes()):
                    delete_tree(note.parent)
                    note.parent.with_suffix(".lock").unlink()


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        delete_tree(path)
    else:
        path.unlink(missing_ok=True)
