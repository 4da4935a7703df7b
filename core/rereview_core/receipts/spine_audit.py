"""One walk over a spine: every hash, link and tag, and the head. Memory stays flat."""

import re
from collections.abc import Iterable

from rereview_core.errors import BadInput
from rereview_core.receipts.bindings import short_hash
from rereview_core.receipts.report import ReceiptCheck, failed, proved, unproved
from rereview_core.receipts.spine import Head, SpineLine, SpineRow, is_torn, read_head
from rereview_core.receipts.tags import TagKey
from rereview_core.text import counted


def hash_prefix(typed: str | None) -> str:
    """A row's hash as people pass it on: with or without `sha256:`, whole or its start."""
    if typed is None:
        return ""
    digits = typed.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{12,64}", digits):
        raise BadInput("bad-hash", f"'{typed}' is not a hash. Give 12 to 64 of its hex digits.")
    return f"sha256:{digits}"


class _KeyRun:
    """The tags that one key should have made: all of them hold, or it is not our key."""

    def __init__(self) -> None:
        self.held = 0
        self.first_failure = ""


class SpineAudit:
    """`rows` are those whose path starts with `about`. `expected` comes from `hash_prefix`.

    For a part of a spine, `follows` is the hash of the row before it.
    """

    def __init__(
        self,
        lines: Iterable[bytes],
        head: bytes | None,
        about: str = "",
        key: TagKey | None = None,
        expected: str = "",
        follows: str = "",
    ) -> None:
        self.rows: list[SpineRow] = []
        self.count = 0
        self.torn = False
        self.head: Head | None = None
        self._key = key
        self._expected = expected
        self._expected_at = 0
        self._fault = ""
        self._head_fault = "spine.head is missing, so rows may have been cut off"
        self._runs = [_KeyRun()]
        if head is not None:
            self._read_head(head)
        self._walk(lines, about.encode(), follows.encode(errors="replace"))

    def _read_head(self, data: bytes) -> None:
        try:
            self.head = read_head(data)
        except ValueError as error:
            self._head_fault = f"spine.head is damaged: {error}"
            return
        self._head_fault = f"spine.head counts {counted(self.head.rows, 'row')}: rows were cut off"
        if self.head.rows == 0:
            self._meet_head(self.head, b"")

    def _walk(self, lines: Iterable[bytes], about: bytes, previous: bytes) -> None:
        expected = self._expected.encode()
        for data in lines:
            if data.isspace():
                continue
            if self.torn:
                self._fault = self._fault or f"row {self.count + 1} is too long"
            if data[-1:] != b"\n" and is_torn(data):
                self.torn = True
                continue
            self.count += 1
            try:
                line = SpineLine(data)
                if line.is_under(about):
                    self.rows.append(line.row(self.count))
            except ValueError as error:
                self._fault = self._fault or f"row {self.count} is damaged: {error}"
                continue
            self._check_row(line, previous)
            previous = line.entry
            if self.head and self.count == self.head.rows:
                self._meet_head(self.head, previous)
            if expected and previous.startswith(expected):
                self._expected_at = self.count

    def _check_row(self, line: SpineLine, previous: bytes) -> None:
        if not line.hash_holds():
            self._fault = self._fault or f"row {self.count} was edited: its hash does not fit"
        elif line.previous != previous:
            self._fault = self._fault or f"row {self.count} does not follow the row before it"
        if self._key is None:
            return
        if line.starts_new_key():
            self._runs.append(_KeyRun())
        run = self._runs[-1]
        if line.tag_holds(self._key):
            run.held += 1
        elif not run.first_failure:
            run.first_failure = f"row {self.count}"

    def _meet_head(self, head: Head, entry_hash: bytes) -> None:
        fits = head.head_hash == entry_hash.decode(errors="replace")
        self._head_fault = "" if fits else f"spine.head does not name row {head.rows}"
        if self._key is None:
            return
        run = self._runs[-1]
        if head.tag_holds(self._key):
            run.held += 1
        elif not run.first_failure:
            run.first_failure = "spine.head"

    def is_unacknowledged(self, row: SpineRow) -> bool:
        """Whether this is the last row and the head stops short of it, as after a crash."""
        return row.number == self.count and self.count > (self.head.rows if self.head else 0)

    def integrity(self) -> ReceiptCheck:
        if self._fault:
            return failed("spine", "spine-broken", self._fault)
        if not self.count and self._head_fault:
            return failed("spine", "spine-missing", "the spine is missing or empty")
        if self._head_fault:
            return failed("spine", "spine-cut", self._head_fault)
        return proved("spine", f"every hash and link holds over {counted(self.count, 'row')}")

    def tags(self) -> ReceiptCheck:
        name, key = "HMAC tags", self._key
        if key is None:
            return unproved(name, "not checked: there is no audit key on this machine")
        for run in self._runs:
            if run.held and run.first_failure:
                return failed(name, "bad-tag", f"the tag of {run.first_failure} was altered")
        if key.named and self._runs[-1].first_failure:
            return failed(
                name,
                "other-tag-key",
                f"not made with {key.source}. If this spine is another machine's, unset "
                "BERNSTEIN_AUDIT_KEY_PATH or point it at that machine's key",
            )
        if any(run.first_failure for run in self._runs):
            which = "some" if any(run.held for run in self._runs) else "all"
            return unproved(name, f"not checked: {which} were made with a key not in {key.source}")
        return proved(name, f"checked with {key.source}")

    def completeness(self) -> ReceiptCheck:
        name = "completeness"
        if self._expected and not self._expected_at:
            return failed(name, "head-differs", f"the spine has no row {self._expected}")
        if self._expected and any(row.number > self._expected_at for row in self.rows):
            return failed(name, "head-differs", f"a later receipt follows {self._expected}")
        if self._expected:
            return proved(name, f"nothing up to {short_hash(self._expected)} was removed")
        return unproved(name, "an older copy would verify too, unless you give --expect-head")

    def notes(self) -> list[str]:
        behind = self.head is not None and self.head.rows < self.count
        if self.integrity().outcome == "proved" and (self.torn or behind):
            return ["The last append to the spine was interrupted. The next emit tidies it up."]
        return []
