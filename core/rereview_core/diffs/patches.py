"""Reading a patch file as the steps that it is made of.

`git apply` reads a series as one patch, so a rename in it loses an earlier edit. It also passes
over what it does not understand.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rereview_core.errors import BadInput
from rereview_core.text import decode_source, listed

MAX_STEPS = 1_000

_ID = rb"[0-9a-f]{40}(?:[0-9a-f]{24})?"
# No line of a hunk can look like any of these.
_MAIL = re.compile(rb"^From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d", re.M)
_LOG_ENTRY = re.compile(rb"^commit %s\b" % _ID, re.M)
_MERGE = re.compile(rb"commit .*\nMerge: ")
_SECTION = re.compile(rb"^diff --git (.*)\n((?:(?!diff |--- )[a-z].*\n)*)", re.M)
_AFTER_DIFFSTAT = re.compile(rb"^ \d+ files? changed.*\n(?: [a-z].*\n)*\n(?=diff --git )", re.M)
_ANY_DIFF = re.compile(rb"^(?:diff --git |--- .*\n\+\+\+ .*\n@@ )", re.M)
_NO_PREFIX = re.compile(
    rb"^diff --git (.+) \1$|^--- ([^\t\n]+)(?:\t.*)?\n\+\+\+ \2(?:\t.*)?\n@@ "
    rb"|^diff --git (.+) .+\n.*similarity.*\n(?:rename|copy) from \3$",
    re.M,
)
_PASSED_OVER = re.compile(
    rb"^(?:diff --(?:cc|combined) .*|Only in .*: .*|Submodule .* [0-9a-f]+\.\.\.?[0-9a-f]+.*"
    rb"|(?:Binary f|F)iles .* and .* differ)$",
    re.M,
)
_ENCODED = re.compile(
    rb"^content-(?:transfer-encoding: *(?:quoted-printable|base64)|type: *multipart/)", re.M | re.I
)
_NUMBER = re.compile(rb"^Subject: *\[[^\]\n]*?(\d{1,6})/(\d{1,6})\]", re.M)


class Step(NamedTuple):
    diff: bytes
    # How many leading folders of its paths are only a prefix, such as `a/`.
    strip: int
    # The start of each file's blob id before and after, where the patch gives them.
    blobs: list[tuple[str, str]]


class Series(NamedTuple):
    steps: list[Step]
    # The author's commits, and the one that `format-patch --base` names.
    commits: list[str]
    base: str | None


def read_series(patch: bytes) -> Series:
    """Raises BadInput unless all of it can be applied."""
    if not patch.strip():
        raise BadInput("bad-patch", "The patch is empty. Make it with `git diff BASE`.")
    heads = [*_MAIL.finditer(patch)] or _LOG_ENTRY.finditer(patch)
    starts = [0, *(found.start() for found in heads), len(patch)]
    messages = _in_order(
        [patch[start:end] for start, end in pairwise(starts) if patch[start:end].strip()]
    )
    _refuse_merges(messages)
    steps = [_step(diff) for message in messages for diff in _diffs(_decoded(message))]
    if not steps:
        raise BadInput(
            "bad-patch",
            "The patch holds no diff, or colours or changed line ends have spoiled it. "
            "Make it with `git diff --binary --no-color BASE`.",
        )
    if len(steps) > MAX_STEPS:
        raise BadInput(
            "bad-patch",
            f"The series has over {MAX_STEPS:,} patches. Make one, with `git diff --binary BASE`.",
        )
    ids = (re.match(rb"(?:From|commit) (%s)\b" % _ID, message) for message in messages)
    base = re.search(rb"^base-commit: (%s)$" % _ID, patch, re.M)
    return Series(steps, [found[1].decode() for found in ids if found], base and base[1].decode())


def _in_order(messages: list[bytes]) -> list[bytes]:
    """A numbered series must be whole. Its cover letter is no part of it."""
    numbers = [_NUMBER.search(message.partition(b"\n\n")[0]) for message in messages]
    numbered = [(int(n[1]), int(n[2]), m) for n, m in zip(numbers, messages, strict=True) if n]
    if len(numbered) < len(messages) or len({total for _, total, _ in numbered}) > 1:
        return messages
    total, have = numbered[0][1], [number for number, _, _ in numbered if number]
    if sorted(have) != [*range(1, len(have) + 1)] or len(have) != total:
        raise BadInput(
            "bad-patch",
            f"The series has {total} patches, and this file holds "
            f"{listed(map(str, have)) or 'none'}. Give each of them once, in one file. "
            "If git left out an empty commit, make one patch with `git diff --binary BASE`.",
        )
    return [message for number, _, message in sorted(numbered) if number]


def _refuse_merges(messages: list[bytes]) -> None:
    """`git log -p` gives a merge no diff, although it may have changed any file."""
    for message in messages:
        if _MERGE.match(message) and not _ANY_DIFF.search(message):
            raise BadInput(
                "bad-patch",
                "The patch has a merge commit, and does not hold what that changed. "
                "Make it with `git diff --binary BASE`.",
            )


def _decoded(message: bytes) -> bytes:
    if not _ENCODED.search(message.partition(b"\n\n")[0]):
        return message
    from email import message_from_bytes  # Slow to import.

    parts = [*message_from_bytes(message).walk()]
    attached = [part for part in parts if part.get_content_subtype() in ("x-patch", "x-diff")]
    bodies = (part.get_payload(decode=True) for part in attached or parts)
    return b"\n".join(body for body in bodies if isinstance(body, bytes))


def _diffs(message: bytes) -> Iterator[bytes]:
    """Diffs that were joined end to end are parted where one starts from another's result."""
    if _MAIL.match(message) and (stat := _AFTER_DIFFSTAT.search(message)):
        message = message[stat.end() :]  # The commit's message may quote a diff.
    if odd := _PASSED_OVER.search(_without_git_headers(message)):
        raise BadInput(
            "bad-patch",
            f"The patch mentions a change that it does not hold: '{decode_source(odd[0])[:200]}'. "
            "Make it with `git diff --binary --submodule=short BASE`.",
        )
    start, written = 0, set[bytes]()
    for section in _SECTION.finditer(message):
        source, target = _paths(section)
        # Within one diff, a copy is of the file as it was before.
        if source in written and b"\ncopy from " not in section[2]:
            yield message[start : section.start()]
            start, written = section.start(), set()
        written.add(target)
    if _ANY_DIFF.search(message, start):
        yield message[start:]


def _without_git_headers(message: bytes) -> bytes:
    """Git itself deals with a binary file that one of its own headers announces."""
    return re.sub(rb"(?m)^index .*\nBinary files .*$", b"", message)


def _paths(section: re.Match[bytes]) -> tuple[bytes, bytes]:
    if moved := re.search(rb"^(?:rename|copy) from (.*)\n\w+ to (.*)", section[2], re.M):
        return moved[1].strip(b'"'), moved[2].strip(b'"')
    middle = len(section[1]) // 2
    old, new = section[1][:middle].strip(b'"'), section[1][middle + 1 :].strip(b'"')
    path = new if old == new else new.partition(b"/")[2]
    return path, path


def _step(diff: bytes) -> Step:
    lines = (
        re.search(rb"^index ([0-9a-f]+)\.\.([0-9a-f]+)", section[2], re.M)
        for section in _SECTION.finditer(diff)
    )
    blobs = [(line[1].decode(), line[2].decode()) for line in lines if line]
    return Step(diff, 0 if _NO_PREFIX.search(diff) else 1, blobs)
