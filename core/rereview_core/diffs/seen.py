"""Seen marks, and which lines of a file they cover.

A file's mark is `FileChange.key`, which names the contents that were seen. A hunk's mark is
`hunk:DIGEST:PATH`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rereview_core.canonical import sha256_hex
from rereview_core.diffs.hunks import Hunk
from rereview_core.diffs.rows import CONTEXT, END, Code, Gap
from rereview_core.diffs.words import Span
from rereview_core.text import encode_source

_HUNK = "hunk"


def marks_by_path(marks: Iterable[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for mark in marks:
        found.setdefault(mark.split(":", 2)[-1], set()).add(mark)
    return found


def seen_blobs(marks: Iterable[str]) -> list[str]:
    return sorted({mark.partition(":")[0] for mark in marks} - {_HUNK, "deleted"})


def has_hunk_marks(marks: Iterable[str]) -> bool:
    return any(mark.startswith(f"{_HUNK}:") for mark in marks)


def hunk_marks(path: str, hunks: Sequence[Hunk]) -> dict[str, Span]:
    """Each hunk's mark, with its lines. The mark holds wherever in the file the hunk moves."""
    found: dict[str, Span] = {}
    copies: Counter[str] = Counter()
    for hunk in hunks:
        text = hunk.text.split("@@", 2)[2]
        copies[text] += 1
        digest = sha256_hex(encode_source(f"{copies[text]}{text}"))[:32]
        first = hunk.new_start + (not hunk.new_count)
        # Lines that were removed from the end stand just after the last new line.
        last = first + hunk.new_count - (hunk.lines[-1].sign != "-")
        found[f"{_HUNK}:{digest}:{path}"] = (first, last)
    return found


def untouched_lines(since: Sequence[Hunk]) -> list[Span]:
    """The new lines that are well clear of these hunks, which have no context."""
    spans, first = [], 1
    for hunk in since:
        start = hunk.new_start + (not hunk.new_count)
        spans.append((first, start - CONTEXT - 1))
        first = start + hunk.new_count + CONTEXT
    return [(start, end) for start, end in (*spans, (first, END)) if start <= end]


def fold_seen(rows: Iterable[Code | Gap], spans: Sequence[Span]) -> Iterator[Code | Gap]:
    """Each stretch of seen rows that holds a change becomes one gap."""
    ahead = sorted(spans, reverse=True)

    def is_seen(row: Code | Gap) -> bool:
        if isinstance(row, Gap):
            return False
        while ahead and ahead[-1][1] < row.at:
            ahead.pop()
        return bool(ahead) and ahead[-1][0] <= row.at

    for seen, group in groupby(rows, is_seen):
        if not seen:
            yield from group
            continue
        code = [row for row in group if isinstance(row, Code)]
        if changed := sum(len(row.lines) for row in code if row.edit):
            yield Gap(code[0].at, code[-1].at, seen=changed)
        else:
            yield from code
