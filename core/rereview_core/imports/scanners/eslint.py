"""ESLint's default output: a file's name, and under it a row for each result."""

import re

from rereview_core.imports.model import Reading, anchor_at
from rereview_core.imports.scanners.scans import did_not_run, scan_result

_ROW = re.compile(r" +(\d{1,9}):\d{1,9} +(error|warning) +(\S.*)")
_RULE = re.compile(r"[@\w/-]+")
_TOTAL = re.compile(r"^[✖✔] \d+ problems? \(", re.MULTILINE)
_FAILURE = "Oops! Something went wrong"


def matches(text: str) -> bool:
    lines = text.strip().split("\n")
    is_listed = any(map(_ROW.match, lines[1:2])) or _TOTAL.search(text)
    return text.lstrip().startswith(_FAILURE) or bool(is_listed and "```" not in text)


def read(text: str) -> Reading:
    if _FAILURE in text or not (_TOTAL.search(text) or _ROW.search(text)):
        raise did_not_run(" ".join(text.split()))
    found, path = [], ""
    for number, line in enumerate(text.split("\n"), 1):
        if row := _ROW.match(line):
            message, _, rule = row[3].rstrip().rpartition("  ")
            message, rule = (message, rule) if message and _RULE.fullmatch(rule) else (row[3], "")
            found.append(scan_result(rule, message, row[2], anchor_at(path, int(row[1])), number))
        elif line[:1].strip():
            path = line.strip()
    return Reading(found, True, ("ESLint",))
