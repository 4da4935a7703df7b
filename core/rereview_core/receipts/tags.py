"""The HMAC tags on a spine's rows and head."""

from hashlib import sha256

_BLOCK = 64


class _Mac:
    """HMAC-SHA256 with the key absorbed once: twice as fast as `hmac` over a long spine."""

    def __init__(self, key: bytes) -> None:
        block = (sha256(key).digest() if len(key) > _BLOCK else key).ljust(_BLOCK, b"\0")
        self._inner = sha256(bytes(byte ^ 0x36 for byte in block))
        self._outer = sha256(bytes(byte ^ 0x5C for byte in block))

    def digest(self, message: bytes) -> bytes:
        inner, outer = self._inner.copy(), self._outer.copy()
        inner.update(message)
        outer.update(inner.digest())
        return outer.digest()


class TagKey:
    """Bernstein's audit key. `named` if the user pointed at it, rather than it lying about."""

    def __init__(self, master: bytes, source: str, named: bool = False) -> None:
        self.source = source
        self.named = named
        # Version 2 rows use HKDF-SHA256 of the master key: no salt, info `lineage`, one block.
        derived = _Mac(_Mac(b"").digest(master)).digest(b"lineage\x01")
        self._by_version = {1: _Mac(master), 2: _Mac(derived)}

    def tag(self, message: bytes, version: int = 2) -> str:
        return self._by_version[version].digest(message).hex()
