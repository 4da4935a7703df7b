"""Canonical JSON and hashes.

The standard library's encoder gives the same bytes as orjson for float-free data and costs a
tenth as much to import, which matters to every short command.
"""

import hashlib
import json
from typing import Any

Json = dict[str, Any]

_ENCODER = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":")
)


def canonical_json(value: object) -> bytes:
    """UTF-8, keys sorted, no whitespace."""
    # A path that is not UTF-8 holds lone surrogates; written as `\udcff` they read back whole.
    return _ENCODER.encode(value).encode("utf-8", "backslashreplace")


def sha256_hex(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
