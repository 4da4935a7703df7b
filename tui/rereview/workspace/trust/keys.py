"""This install's signing key."""

import binascii
import os
from pathlib import Path

from rereview.workspace.system.files import read_bytes, write_atomically
from rereview_core.errors import Unavailable
from rereview_core.log.signing import SigningKey

# An unencrypted Ed25519 key in PKCS#8 is this prefix and the seed. Reading it so spares every
# write the import of a general PEM parser, which is slower than the write itself.
_PKCS8_PREFIX = bytes.fromhex("302e020100300506032b657004220420")
_BEGIN, _END = b"-----BEGIN PRIVATE KEY-----", b"-----END PRIVATE KEY-----"


def state_home() -> Path:
    """The user's state directory; `REREVIEW_HOME` moves it."""
    if moved := os.environ.get("REREVIEW_HOME"):
        return Path(moved).absolute()
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "rereview"


def key_path(home: Path) -> Path:
    return home / "signing-key.pem"


def new_key_notice(path: Path, what: str) -> str:
    return (
        f"{what} was signed with another key so far, and the one at {path} is new to it. If you "
        "lost the old key, put it back from a backup. Else have the new one pinned wherever the "
        "old one is: `rereview trust` shows it."
    )


def load_or_create_key(path: Path) -> SigningKey:
    """Read the key at `path`, making it first if need be. Of racing makers, one wins."""
    if not path.exists():
        encoded = binascii.b2a_base64(_PKCS8_PREFIX + os.urandom(32))
        write_atomically(path, _BEGIN + b"\n" + encoded + _END + b"\n", 0o600, replace=False)
    try:
        der = binascii.a2b_base64(read_bytes(path).partition(_BEGIN)[2].partition(_END)[0])
    except binascii.Error:
        der = b""
    if not der.startswith(_PKCS8_PREFIX) or len(der) != len(_PKCS8_PREFIX) + 32:
        raise Unavailable(
            "bad-key",
            f"{path} is not an unencrypted Ed25519 key. Restore it from a backup, or move it "
            "away to have a new one made.",
        )
    return SigningKey(der[len(_PKCS8_PREFIX) :])
