"""Canonical JSON and hashes."""

from hashlib import sha256
from typing import Any

from rereview_core.json_codec import format_json

Json = dict[str, Any]


def canonical_json(value: object) -> bytes:
    """UTF-8, keys sorted, no whitespace."""
    text = format_json(
        value, ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":")
    )
    # A path that is not UTF-8 holds lone surrogates; written as `\udcff` they read back whole.
    return text.encode("utf-8", "backslashreplace")


def sha256_hex(data: bytes) -> str:
    return sha256(data).hexdigest()
