"""Cycle records on disk. Their folder comes from the placement seam, and from nowhere else."""

import os
from itertools import count
from pathlib import Path

from rereview.workspace.git.repository import Repository
from rereview.workspace.system.files import (
    ignore_folder,
    require_inside,
    write_atomically,
    write_failure,
)
from rereview_core.handoff.placement import Artifact, record_path
from rereview_core.handoff.records import record_fault
from rereview_core.log.events import MAX_EVENT_BYTES
from rereview_core.pointers import Pointer


def record_file(repository: Repository, pointer: Pointer) -> Path:
    return Path(record_path(repository.placement.home(Artifact.WORK_PACKAGE_TASK), pointer))


def read_record(repository: Repository, pointer: Pointer) -> bytes | None:
    """None if nothing is there; empty if what is there cannot be read."""
    path = record_file(repository, pointer)
    if path.is_symlink() or not path.is_file():
        return b"" if os.path.lexists(path) else None
    try:
        with open(path, "rb") as file:
            return file.read(MAX_EVENT_BYTES)
    except OSError:
        return b""


def write_record(repository: Repository, pointer: Pointer, text: str) -> Path | None:
    """Make the file hold `text`. Anything else that was there is kept; its new path is returned."""
    path = record_file(repository, pointer)
    require_inside(repository.main_checkout, path.parent)
    ignore_folder(Path(repository.placement.home(Artifact.WORK_PACKAGE_TASK).path))
    fault = record_fault(text, read_record(repository, pointer))
    if fault is None:
        return None
    kept = None
    if fault != "record-missing":
        names = (f"{path.stem}.edited{f'-{n}' if n > 1 else ''}.md" for n in count(1))
        kept = next(spare for name in names if not os.path.lexists(spare := path.with_name(name)))
        try:
            path.rename(kept)
        except OSError as error:
            raise write_failure(kept, error) from None
    write_atomically(path, text.encode())
    return kept
