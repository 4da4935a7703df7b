"""Pointers to cycle records, and the markers that only look like them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

SCHEME = "review-cycle://"
SEGMENT = r"[A-Za-z0-9][A-Za-z0-9._-]*"

# The letters after the number tell apart two cycles that were numbered alike in two clones.
_POINTER = re.compile(rf"{SCHEME}({SEGMENT})/({SEGMENT})/review-cycle-([1-9]\d{{0,8}}[a-z]*)\.md")
_SENTINELS = frozenset({"action-review-claim", "workflow-review-claim", "force-override"})
_SYNTHETIC = ("review:", "approval:", "auto-approval:")


class Pointer(NamedTuple):
    mission: str
    name: str
    cycle: str

    @property
    def file_name(self) -> str:
        return f"review-cycle-{self.cycle}.md"

    def __str__(self) -> str:
        return f"{SCHEME}{self.mission}/{self.name}/{self.file_name}"


def parse_pointer(ref: str) -> Pointer | None:
    match = _POINTER.fullmatch(ref.strip())
    return Pointer(*match.groups()) if match and ".." not in ref else None


def is_synthetic_review_ref(ref: str | None) -> bool:
    """True for a made-up reference such as `review:WP01`."""
    plain = (ref or "").strip()
    return any(plain.startswith(prefix) and plain != prefix for prefix in _SYNTHETIC)


def is_non_resolvable_review_ref(ref: str | None) -> bool:
    """True for any marker: a reference that was never meant to lead to feedback."""
    return (ref or "").strip() in _SENTINELS or is_synthetic_review_ref(ref)


def latest_pointer(refs: Iterable[str | None]) -> str | None:
    """The last reference that is meant to lead somewhere."""
    real = [ref for ref in refs if ref and ref.strip() and not is_non_resolvable_review_ref(ref)]
    return real[-1] if real else None
