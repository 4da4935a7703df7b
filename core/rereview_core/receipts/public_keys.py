"""Ed25519 public keys as PEM and as OpenSSH writes them. In memory a key is its 32 raw bytes."""

import hashlib
import re
from base64 import b64decode, b64encode

from rereview_core.errors import BadInput

SSH_TYPE = "ssh-ed25519"

_KEY_SIZE = 32
_SPKI_PREFIX = bytes.fromhex("302a300506032b6570032100")
_SSH_PREFIX = b"\0\0\0\x0bssh-ed25519\0\0\0\x20"
_BEGIN, _END = "-----BEGIN PUBLIC KEY-----", "-----END PUBLIC KEY-----"


def to_pem(key: bytes) -> str:
    return f"{_BEGIN}\n{b64encode(_SPKI_PREFIX + key).decode()}\n{_END}\n"


def to_openssh(key: bytes) -> str:
    return f"{SSH_TYPE} {b64encode(_SSH_PREFIX + key).decode()}"


def fingerprint(key: bytes) -> str:
    """As `ssh-keygen -l` prints it."""
    return "SHA256:" + b64encode(hashlib.sha256(_SSH_PREFIX + key).digest()).decode().rstrip("=")


def from_pem(text: str) -> bytes | None:
    return _unwrap(text.partition(_BEGIN)[2].partition(_END)[0], _SPKI_PREFIX)


def from_openssh(encoded: str) -> bytes | None:
    """The key in the base64 word of an OpenSSH line."""
    return _unwrap(encoded, _SSH_PREFIX)


def keys_in(text: str, source: str) -> list[bytes]:
    """Every key in a file of PEM blocks or OpenSSH public keys. Raises BadInput without one."""
    if "PRIVATE KEY-----" in text:
        raise BadInput(
            "bad-key", f"{source} is a private key. Give its public half, and keep this one secret."
        )
    blocks = text.split(_BEGIN)[1:]
    found = [from_pem(_BEGIN + block) for block in blocks]
    words = re.findall(rf"(?m)^[ \t]*{SSH_TYPE}[ \t]+(\S+)", text)
    found += [from_openssh(word) for word in words]
    keys = [key for key in found if key]
    if not keys or len(keys) < len(found):
        raise BadInput(
            "bad-key",
            f"{source} is not an Ed25519 public key. Give a PEM file ({_BEGIN}) or an OpenSSH "
            f"one ({SSH_TYPE} AAAA...); `rereview trust` prints this install's.",
        )
    return keys


def _unwrap(encoded: str, prefix: bytes) -> bytes | None:
    try:
        data = b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        return None
    fits = data.startswith(prefix) and len(data) == len(prefix) + _KEY_SIZE
    return data[len(prefix) :] if fits else None
