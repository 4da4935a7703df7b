"""OpenSSH's `allowed_signers` file: `PRINCIPALS [OPTIONS] TYPE KEY [COMMENT]` on each line."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from rereview_core.errors import BadInput
from rereview_core.receipts.public_keys import SSH_TYPE, from_openssh, keys_in, to_openssh
from rereview_core.text import visible_line

NAMESPACE = "rereview"

_WORD = r'(?:[^\s"]|"[^"]*")++'
_LINE = rf"({_WORD})\s+(?:({_WORD})\s+)??((?:ssh|ecdsa|sk)-\S+)\s+(\S+)(?:\s.*)?"
_TIME = (
    r"(\d{4}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
    r"(?:(?:[01]\d|2[0-3])[0-5]\d(?:[0-6]\d)?)?)(?:Z|UTC)?"
)
_FAULTS_NAMED = 5


class Signer(NamedTuple):
    """One line. If it admits nobody, `barred` says why, and `key` equals no real key.

    Such a line still pins: a file whose keys have all expired must not let every key in.
    """

    name: str
    key: bytes
    barred: str = ""
    line: int = 0
    # For a line that cannot be read: where it is, and how to fix it.
    fault: str = ""


def parse_signers(text: str, source: str, now: str) -> list[Signer]:
    """`now` is UTC as YYYYMMDDHHMMSS. As in OpenSSH, a bad line stops no other line."""
    signers = []
    for number, line in enumerate(text.split("\n"), 1):
        if (entry := line.strip()) and not entry.startswith("#"):
            try:
                signers.append(_signer(entry, now)._replace(line=number))
            except ValueError as error:
                fault = (
                    f"{source}, line {number}, is not used: {error}. "
                    f"Write it as `NAME {SSH_TYPE} AAAA...`."
                )
                signers.append(Signer(f"line {number}", b"", str(error), number, fault))
    return signers


def faults_in(signers: Iterable[Signer]) -> list[str]:
    faults = [visible_line(signer.fault) for signer in signers if signer.fault]
    more = len(faults) - _FAULTS_NAMED
    return faults[:_FAULTS_NAMED] + [f"{more:,} more cannot be read either."] * (more > 0)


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
    match = re.fullmatch(_TIME, value, re.ASCII | re.IGNORECASE)
    if not match:
        raise ValueError(f"'{value}' is not a time such as 20270131")
    return match[1].ljust(14, "0")
