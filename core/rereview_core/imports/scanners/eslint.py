"""ESLint's default output: a file's name, and under it a row for each result."""

import re

from rereview_core.imports.model import Reading, anchor_at
from rereview_core.imports.scanners.scans import around, did_not_run, scan_result

_ROW = re.compile(r" +(\d{1,9}):\d{1,9} +(error|warning) +(\S.*)")
_RULE = re.compile(r"[@\w/-]+")
_TOTAL = re.compile(r"^[✖✔] \d+ problems? \(", re.MULTILINE)
_FAILURE = "Oops! Something went wrong"
_FIXABLE = "fixable with the `--fix` option."


def matches(text: str) -> bool:
    lines = text.strip().split("\n")
    is_listed = any(map(_ROW.match, lines[1:2])) or _TOTAL.search(text)
    return text.lstrip().startswith(_FAILURE) or bool(is_listed and "```" not in text)


def has_results(text: str) -> bool:
    return bool(_TOTAL.search(text))


def read(text: str) -> Reading:
    if _FAILURE in text or not (_TOTAL.search(text) or _ROW.search(text)):
        raise did_not_run(" ".join(text.split()))
    lines = text.split("\n")
    found, path, heading, own = [], "", 0, set[int]()
    for number, line in enumerate(lines, 1):
        if row := _ROW.match(line):
            message, _, rule = row[3].rstrip().rpartition("  ")
            message, rule = (message, rule) if message and _RULE.fullmatch(rule) else (row[3], "")
            found.append(scan_result(rule, message, row[2], anchor_at(path, int(row[1])), number))
            own |= {heading, number}
        elif _TOTAL.match(line) or line.endswith(_FIXABLE):
            own.add(number)
        elif line[:1].strip():
            path, heading = line.strip(), number
    return Reading(found, True, ("ESLint",), around(lines, own))
