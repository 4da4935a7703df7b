"""Telling whether a working file has changed, and keeping its text where that is cheap."""

import os
import stat
from pathlib import Path

from rereview_core.canonical import sha256_hex
from rereview_core.handoff.drift.checkout_state import ABSENT

MAX_TEXT_BYTES = 256 << 10
MAX_KEPT_BYTES = 2 << 20
_MAX_HASHED_BYTES = 10 << 20


class Fingerprints:
    """`texts` holds, by fingerprint, the text files that were read, as far as the limits allow."""

    def __init__(self, root: Path) -> None:
        self.texts: dict[str, bytes] = {}
        self._root = root
        self._room = MAX_KEPT_BYTES

    def of_file(self, path: str) -> str:
        """Only a regular file is read. A link counts as where it points, as in git."""
        file = os.path.join(self._root, path)
        try:
            facts = os.lstat(file)
            if stat.S_ISLNK(facts.st_mode):
                return self.of_bytes(os.fsencode(os.readlink(file)))
            if not stat.S_ISREG(facts.st_mode):
                return "not a file"
            if facts.st_size > _MAX_HASHED_BYTES:
                return sha256_hex(f"{facts.st_size} bytes at {facts.st_mtime_ns}".encode())
            with open(file, "rb") as opened:
                return self.of_bytes(opened.read())
        except (FileNotFoundError, NotADirectoryError):
            return ABSENT
        except OSError:
            return "unreadable"

    def of_bytes(self, data: bytes) -> str:
        fingerprint = sha256_hex(data)
        if len(data) <= min(MAX_TEXT_BYTES, self._room) and fingerprint not in self.texts:
            self.texts[fingerprint] = data
            self._room -= len(data)
        return fingerprint
