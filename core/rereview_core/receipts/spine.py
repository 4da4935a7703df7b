"""The spine: a hash-chained file with one row for each receipt, and a head that counts them.

Version 1 rows, with no prefix and no derived key, are read too. A row that is appended under
another audit key than the one before carries the baggage `rereview.hmac-key=new`, and tags are
judged apart on each side of it. Bernstein refuses such a spine.
"""

import re
from hashlib import sha256
from typing import NamedTuple

from rereview_core.canonical import Json, canonical_json
from rereview_core.json_codec import parse_json_stream
from rereview_core.receipts.bindings import digest, path_of, step_of
from rereview_core.receipts.stored_json import read_object
from rereview_core.receipts.tags import TagKey

MAX_ROW_BYTES = 32 << 10

# In a row's `baggage`: from here on, the tags are made with another machine's key.
_NEW_KEY = "rereview.hmac-key=new"
_DOMAINS = {1: b"", 2: b"bernstein:lineage:v2"}
_ROW_START = b'{"actor":"'
# A JSON string. The first form is the quick one, for a string with no quote in it.
_TEXT = rb'(?>"[^"]*+(?<!\\)"|"(?:[^"\\]|\\.)*+")'
# Keys are sorted, so both the hashed and the tagged bytes are slices of a canonical line, and
# ten thousand rows are checked without building and encoding ten thousand objects.
_ROW = re.compile(
    rb'(\{"actor":%(text)s,"artifact_path":(%(text)s),(?:"baggage":(%(text)s),)?'
    rb'"content_hash":%(text)s,)"entry_hash":"([^"]*+)","hmac":"([^"]*+)",'
    rb'("model":%(text)s,"prev_hash":"([^"]*+)","step_id":%(text)s,"timestamp":-?[0-9]{1,20}'
    rb'(?:,"traceparent":%(text)s)?(?:,"tracestate":%(text)s)?),"v":([12])\}\n?' % {b"text": _TEXT}
)


class SpineRow(NamedTuple):
    """What a row says of its receipt. Rows are numbered from 1."""

    number: int
    entry_hash: str
    artifact_path: str
    content_hash: str
    step_id: str
    timestamp: int


class SpineLine:
    """One line of a spine. Raises ValueError if it is not a row."""

    def __init__(self, data: bytes) -> None:
        match = _ROW.fullmatch(data) or _ROW.fullmatch(canonical_json(read_object(data)))
        if not match:
            raise ValueError("its fields are not those of a row of version 1 or 2")
        self._before, self._path, self._baggage, self.entry, self._tag = match.group(1, 2, 3, 4, 5)
        self._after, self.previous, version = match.group(6, 7, 8)
        self._version = 2 if version == b"2" else 1

    def hash_holds(self) -> bool:
        core = b"".join((_DOMAINS[self._version], self._before, self._after, b"}"))
        return self.entry == b"sha256:" + sha256(core).hexdigest().encode()

    def tag_holds(self, key: TagKey) -> bool:
        return self._tag == key.tag(self._untagged(), self._version).encode()

    def starts_new_key(self) -> bool:
        return self._baggage is not None and self._baggage[1:-1] == _NEW_KEY.encode()

    def is_under(self, path_start: bytes) -> bool:
        return self._path.startswith(path_start, 1)

    def row(self, number: int) -> SpineRow:
        [fields] = parse_json_stream(self._untagged().decode())
        return SpineRow(number, *(fields[name] for name in SpineRow._fields[1:]))

    def _untagged(self) -> bytes:
        parts = (self._before, self.entry, self._after, self._version)
        return b'%b"entry_hash":"%b",%b,"v":%d}' % parts


def is_torn(data: bytes) -> bool:
    """Whether a file's last line is the start of a row, as a crash in mid-append leaves it."""
    if data.endswith(b"\n") or not _ROW_START.startswith(data.rstrip(b"\0")[: len(_ROW_START)]):
        return False
    return not _ROW.fullmatch(data)


def anchoring_row(binding: Json, prev_hash: str, *, new_key: bool = False) -> Json:
    """The row for a binding, still without its tag."""
    core = {
        "actor": "bernstein.review_receipt",
        "artifact_path": path_of(binding),
        "content_hash": digest(canonical_json(binding)),
        "model": "none",
        "prev_hash": prev_hash,
        "step_id": step_of(binding),
        "timestamp": binding["timestamp"],
    } | ({"baggage": _NEW_KEY} if new_key else {})
    return core | {"entry_hash": digest(_DOMAINS[2] + canonical_json(core)), "v": 2}


def row_bytes(row: Json, key: TagKey | None) -> bytes:
    return _tagged(row, key) + b"\n"


def head_bytes(count: int, head_hash: str, key: TagKey | None) -> bytes:
    return _tagged({"count": count, "head_hash": head_hash}, key)


def _tagged(fields: Json, key: TagKey | None) -> bytes:
    return canonical_json(fields | {"hmac": key.tag(canonical_json(fields)) if key else ""})


class Head(NamedTuple):
    rows: int
    head_hash: str
    tag: str

    def tag_holds(self, key: TagKey) -> bool:
        body = canonical_json({"count": self.rows, "head_hash": self.head_hash})
        return self.tag in (key.tag(body, 2), key.tag(body, 1))


def read_head(data: bytes) -> Head:
    """Raises ValueError."""
    fields = read_object(data)
    count, head_hash, tag = (fields.get(name) for name in ("count", "head_hash", "hmac"))
    if not (type(count) is int and isinstance(head_hash, str) and isinstance(tag, str)):
        raise ValueError("it lacks a count, a hash or a tag")
    return Head(count, head_hash, tag)
