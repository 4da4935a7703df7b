"""An exported bundle: writing it over nothing but an earlier export, and reading it."""

from collections.abc import Mapping
from pathlib import Path

from rereview.workspace.receipts.reading import read_stored
from rereview.workspace.system.files import MIB, read_bytes, write_atomically
from rereview_core.errors import Refused
from rereview_core.receipts import layout

MAX_DIFF_BYTES = 1024 * MIB
_SOMETIMES = (layout.PLAN, ".gitignore")


def write_bundle(folder: Path, files: Mapping[str, bytes], *, ignored: bool) -> None:
    """An `ignored` bundle hides itself from git, so that exporting never changes the work."""
    files = {**files, ".gitignore": b"*\n"} if ignored else files
    stale = _earlier_export(folder, files) - files.keys()
    for path, data in files.items():
        write_atomically(folder / path, data)
    for path in stale:
        (folder / path).unlink()


def is_bundle(folder: Path) -> bool:
    """Also if some of it has been removed, which verifying then shows."""
    parts = (layout.REVIEW_RECEIPTS, layout.REVIEW_SPINE, layout.record_path(1))
    return any((folder / part).exists() for part in parts)


def stored_receipts(folder: Path) -> dict[str, bytes]:
    paths = sorted((folder / layout.REVIEW_RECEIPTS).glob("*.json"))
    found = {path.relative_to(folder).as_posix(): read_stored(path) for path in paths}
    return {path: data for path, data in found.items() if data is not None}


def reviewed_files(folder: Path) -> dict[str, bytes]:
    """Those that are there, and are regular files: a pipe must not hang the reader."""
    names = (layout.ISSUE, layout.DIFF, layout.RULES, layout.PLAN)
    return {n: read_bytes(folder / n, MAX_DIFF_BYTES) for n in names if (folder / n).is_file()}


def _earlier_export(folder: Path, files: Mapping[str, bytes]) -> set[str]:
    """The paths in `folder`. Refuses unless they are all an export's, of the same review."""
    stem = next(path for path in files if layout.pass_of(path)).rpartition("-p")[0]
    first_record = layout.record_path(1)
    found = set()
    for path in folder.rglob("*") if folder.is_dir() else ():
        name = path.relative_to(folder).as_posix()
        of_a_pass = name.startswith((stem, f"{layout.RECORDS}/pass-"))
        known = of_a_pass or name in files or name in _SOMETIMES
        if path.is_symlink() or not (known or path.is_dir()):
            raise _taken(folder)
        found |= set() if path.is_dir() else {name}
    if folder.is_file() or (found and first_record not in found):
        raise _taken(folder)
    return found


def _taken(folder: Path) -> Refused:
    return Refused(
        "folder-taken",
        f"{folder} holds more than an earlier export of this review. Name a new or empty folder.",
    )
