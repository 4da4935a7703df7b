"""What lay beside a version but is not in its tree. Each entry is a path and a reason.

A reason may end in a fingerprint of the contents. So every receipt binds them, and the gate can
tell whether they have changed.
"""

import re
from collections.abc import Iterable

Entry = tuple[str, str]

NEWLY_IGNORED = "newly ignored"
_FINGERPRINT = re.compile(r" \[contents [0-9a-f]{16}\]$")


def with_fingerprint(reason: str, digest: str) -> str:
    return f"{reason} [contents {digest[:16]}]"


def in_words(reason: str) -> str:
    return _FINGERPRINT.sub("", reason)


def not_reviewed(entries: Iterable[Entry]) -> list[str]:
    return [f"Not reviewed: {path} is {in_words(why)}." for path, why in entries]


def guarded(entries: Iterable[Entry]) -> list[Entry]:
    """Ignored files are mostly build output, which may come and go."""
    return [(path, why) for path, why in entries if not why.startswith(NEWLY_IGNORED)]


def changed_since(then: Iterable[Entry], now: Iterable[Entry]) -> list[Entry]:
    """What is new, or has other contents. Older versions were stored with no fingerprints."""
    known = dict(then)
    return [
        (path, why) for path, why in guarded(now) if known.get(path) not in (why, in_words(why))
    ]
