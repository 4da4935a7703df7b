"""The HMAC tags on a spine's rows and head."""

import hmac


class TagKey:
    """Bernstein's audit key. `named` if the user pointed at it, rather than it lying about."""

    def __init__(self, master: bytes, source: str, named: bool = False) -> None:
        self.source = source
        self.named = named
        # Version 2 rows use HKDF-SHA256 of the master key: no salt, info `lineage`, one block.
        extracted = hmac.digest(b"", master, "sha256")
        self._by_version = {1: master, 2: hmac.digest(extracted, b"lineage\x01", "sha256")}

    def tag(self, message: bytes, version: int = 2) -> str:
        return hmac.digest(self._by_version[version], message, "sha256").hex()
