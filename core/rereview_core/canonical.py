"""Canonical JSON and hashes.

The standard library's encoder gives the same bytes as orjson for float-free data and costs a
tenth as much to import, which matters to every short command.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

Json = dict[str, Any]

_ENCODER = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":")
)
# `hashlib` is faster by the byte, but loading OpenSSL for it costs as much as hashing a megabyte.
_SHORT_BYTES = 16 << 10


def canonical_json(value: object) -> bytes:
    """UTF-8, keys sorted, no whitespace."""
    # A path that is not UTF-8 holds lone surrogates; written as `\udcff` they read back whole.
    return _ENCODER.encode(value).encode("utf-8", "backslashreplace")


def _built_in_sha256() -> Callable[[bytes], Any] | None:
    """The one that `hashlib` falls back on. Some builds of Python leave it out."""
    for name in ("_sha256", "_sha2"):
        with suppress(ImportError):
            return import_module(name).sha256  # type: ignore[no-any-return]
    return None


_short_sha256 = _built_in_sha256()


def sha256_hex(data: bytes) -> str:
    if _short_sha256 and len(data) <= _SHORT_BYTES:
        return str(_short_sha256(data).hexdigest())
    from hashlib import sha256

    return sha256(data).hexdigest()
