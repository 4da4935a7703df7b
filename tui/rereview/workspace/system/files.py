"""Reading users' files within a limit, and writing ours so that a crash leaves no half."""

import errno
import os
import sys
from pathlib import Path
from typing import BinaryIO

from rereview_core.errors import BadInput, NotFound, Unavailable
from rereview_core.text import decode_document

MIB = 1 << 20
MAX_DOCUMENT_BYTES = 4 * MIB
# The names of the drafts that `write_atomically` leaves if it is killed.
DRAFTS = f".*.{'[0-9a-f]' * 12}.tmp"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_bytes(source: str | Path, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
    """The bytes of a file, or of standard input for the string `-`."""
    try:
        if source == "-":
            data = _read_within(sys.stdin.buffer, limit)
        else:
            with open(source, "rb") as file:
                fits = os.fstat(file.fileno()).st_size <= limit
                data = _read_within(file, limit) if fits else None
    except FileNotFoundError:
        raise NotFound("no-file", f"There is no file '{source}'. Check the path.") from None
    except OSError as error:
        raise BadInput(
            "unreadable-file", f"Cannot read '{source}': {error.strerror}. Give a readable file."
        ) from None
    if data is None:
        raise too_large(source_name(source), limit)
    return data


def too_large(source: str, limit: int) -> BadInput:
    return BadInput(
        "too-large", f"{source} is larger than {limit / MIB:g} MiB. Give a smaller file."
    )


def _read_within(stream: BinaryIO, limit: int) -> bytes | None:
    # In pieces, since one read would reserve the whole limit at once.
    pieces: list[bytes] = []
    while len(pieces) * MIB <= limit and (piece := stream.read(MIB)):
        pieces.append(piece)
    return b"".join(pieces) if sum(map(len, pieces)) <= limit else None


def read_document(source: str | Path, limit: int = MAX_DOCUMENT_BYTES) -> str:
    """A text file as people save it: any byte order mark, any line ending."""
    return decode_document(read_bytes(source, limit), source_name(source))


def source_name(source: str | Path) -> str:
    return "Standard input" if source == "-" else str(source)


def write_atomically(
    path: Path, data: bytes, mode: int = 0o666, *, replace: bool = True, durable: bool = True
) -> bool:
    """Write all of `data` or nothing. Without `replace`, a file that exists wins: False.

    A write that is not `durable` outlives our own death, but maybe not a power cut.
    """
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if replace:
                os.replace(draft, path)
            else:
                try:
                    os.link(draft, path)
                except FileExistsError:
                    return False
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise write_failure(path, error) from None
    return True


def ignore_folder(folder: Path) -> None:
    """Make `folder`, hidden from git by a file of its own, so that the user's tree stays clean."""
    path = folder / ".gitignore"
    try:
        if os.path.lexists(path) and path.lstat().st_size:
            return
        folder.mkdir(parents=True, exist_ok=True)
        # In place: a draft that a kill left here would show in `git status` for good.
        path.write_bytes(b"*\n")
    except OSError as error:
        raise write_failure(path, error) from None


def require_inside(root: Path, path: Path) -> Path:
    """Return `path`, unless a symbolic link on the way leads it out of `root`."""
    real = Path(os.path.realpath(path))
    # Only a link that leads in a circle is still there after that.
    if not real.is_relative_to(os.path.realpath(root)) or any(
        map(os.path.islink, (real, *real.parents))
    ):
        raise BadInput(
            "outside-repository",
            f"{path} leads out of {root}, or in a circle, through a link. Remove the link.",
        )
    return path


def system_failure(error: OSError) -> Unavailable:
    """For a refusal that no caller has put in its own words."""
    said = f"{error.strerror or error}" + (f" ({error.filename})" if error.filename else "")
    if error.errno in _NO_ROOM:
        return Unavailable("disk-full", f"{said}. Free some space and try again.")
    return Unavailable("system", f"The system refused: {said}. Fix that and try again.")


def write_failure(path: Path, error: OSError) -> Unavailable:
    if error.errno in _NO_ROOM:
        return Unavailable("disk-full", f"No room to write {path}. Free some space and try again.")
    return Unavailable(
        "cannot-write", f"Cannot write {path}: {error.strerror}. Make it writable and try again."
    )
