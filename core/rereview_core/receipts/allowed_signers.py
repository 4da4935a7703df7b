"""OpenSSH's `allowed_signers` file: `PRINCIPALS [OPTIONS] TYPE KEY [COMMENT]` on each line."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from rereview_core.errors import BadInput
from rereview_core.receipts.public_keys import SSH_TYPE, from_openssh, keys_in, to_openssh

NAMESPACE = "rereview"

_WORD = r'(?:[^\s"]|"[^"]*")++'
_LINE = rf"({_WORD})\s+(?:({_WORD})\s+)??((?:ssh|ecdsa|sk)-\S+)\s+(\S+)(?:\s.*)?"


class Signer(NamedTuple):
    """One line. If it admits nobody, `barred` says why, and `key` equals no real key.

    Such a line still pins: a file whose keys have all expired must not let every key in.
    """

    name: str
    key: bytes
    barred: str = ""
    line: int = 0


def parse_signers(text: str, source: str, now: str) -> list[Signer]:
    """`now` is UTC as YYYYMMDDHHMMSS. Raises BadInput for a line that OpenSSH would not take."""
    signers = []
    for number, line in enumerate(text.split("\n"), 1):
        if (entry := line.strip()) and not entry.startswith("#"):
            try:
                signers.append(_signer(entry, now)._replace(line=number))
            except ValueError as error:
                raise BadInput(
                    "bad-signers",
                    f"{source}, line {number}: {error}. Write it as `NAME {SSH_TYPE} AAAA...`.",
                ) from None
    return signers


def signers_in_key_file(text: str, source: str, now: str) -> list[Signer]:
    """The signers in a file of public keys, or in an `allowed_signers` file."""
    if re.search(rf"(?m)^[^#\s]\S*[ \t].*{SSH_TYPE}[ \t]+AAAA", text):
        return parse_signers(text, source, now)
    return [Signer("", key) for key in keys_in(text, source)]


def signer_line(name: str, key: bytes) -> str:
    if not name.strip() or name.startswith("#") or '"' in name or not name.isprintable():
        raise BadInput(
            "bad-name", f"'{name}' cannot name a signer. Use printable text with no quote or #."
        )
    principal = f'"{name}"' if " " in name else name
    return f"{principal} {to_openssh(key)}"


def _signer(entry: str, now: str) -> Signer:
    match = re.fullmatch(_LINE, entry)
    if not match:
        raise ValueError("it is not a name followed by a public key")
    name, options, kind, encoded = match.groups("")
    key = from_openssh(encoded)
    if kind == SSH_TYPE and key is None:
        raise ValueError("the key is damaged")
    reasons = [_bar(option, now) for option in re.findall(r'(?:[^,"]|"[^"]*")+', options)]
    barred = next(filter(None, reasons), "") if key else "not an Ed25519 key"
    return Signer(name.strip('"'), key if key and not barred else entry.encode(), barred)


def _bar(option: str, now: str) -> str:
    """Why this option keeps the key from signing receipts, if it does."""
    name, _, quoted = option.partition("=")
    value = quoted.strip('"')
    match name.lower():
        case "cert-authority":
            return "a certificate authority"
        case "namespaces":
            return "" if _admits_namespace(value.split(",")) else f"only for {value}"
        case "valid-after":
            return f"not valid until {value}" if now < _moment(value) else ""
        case "valid-before":
            return f"expired on {value}" if now > _moment(value) else ""
    raise ValueError(f"'{name}' is not an option")


def _admits_namespace(patterns: list[str]) -> bool:
    matching = [pattern for pattern in patterns if fnmatchcase(NAMESPACE, pattern.lstrip("!"))]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _moment(value: str) -> str:
    digits = value.upper().removesuffix("Z")
    if not digits.isdecimal() or len(digits) not in (8, 12, 14):
        raise ValueError(f"'{value}' is not a time such as 20270131")
    return digits.ljust(14, "0")
