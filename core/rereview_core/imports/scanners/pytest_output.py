"""What pytest prints. Each test that failed is a finding, and running it again reproduces that."""

import re
import shlex

from rereview_core.imports.model import Candidate, Reading, anchor_at, title_of
from rereview_core.imports.scanners.scans import around, did_not_run
from rereview_core.review.severity import DEFAULT_SEVERITY
from rereview_core.text import fenced, listed

_TOTAL = re.compile(r"^=* ?((?:\d+ [a-z]+,? )+|no tests ran )in [\d.]+s\b", re.MULTILINE)
_START = re.compile(
    r"=+ (?:test session starts|FAILURES|ERRORS|short test summary info) =+ *$", re.M
)
_TEST = re.compile(r"_+ (?:ERROR (?:at \w+ of|collecting) )?([^_ ].*?|_\w.*?) _+")
_SUMMARY = re.compile(r"(?:FAILED|ERROR) (\S+?\.py(?:::.*?)?)(?: - (.*))?")
_PLACE = re.compile(r"^([^\s:]+\.py):(\d{1,9})\b", re.MULTILINE)
_PROGRESS = re.compile(r".*\[ *\d+%\]$|[.sxXFE]+$")
_STOPPED = re.compile(r"^!{3,} (.+?) !{3,} *$|^(INTERNALERROR)>", re.MULTILINE)
_NOT_RUN = re.compile(r"\d+ (?:skipped|deselected|xfailed)")
_MAX_LINES_KEPT = 60


def matches(text: str) -> bool:
    is_whole = any(map(_TOTAL.match, text.rstrip().rsplit("\n", 3)[-3:]))
    is_short = text.count("\n") < 4 or "%]" in text or text.startswith(("FAILED ", "ERROR "))
    is_quiet = (is_whole and is_short) or ("%]\n" in text and _TOTAL.search(text))
    return "```" not in text and bool(_START.search(text) or is_quiet)


def read(text: str) -> Reading:
    lines = [line.rstrip() for line in text.split("\n")]
    reports = _reports(lines)
    found = []
    for number, line in enumerate(lines, 1):
        if summary := _SUMMARY.fullmatch(line):
            name = summary[1].partition("::")[2].replace("::", ".") or summary[1]
            start, report = reports[name].pop(0) if reports.get(name) else (number, [])
            found.append(_failure(summary[1], summary[2] or "", start, report))
    # With `-r N` there is no summary to give a test's file.
    found += [_failure(name, "", *report) for name, left in reports.items() for report in left]
    total, stopped = _TOTAL.search(text), _STOPPED.search(text)
    if stopped and not found:
        raise did_not_run(f"pytest stopped: {stopped[1] or stopped[2]}")
    if not found and not (
        total and "passed" in total[1] and not re.search(" failed| error", total[1])
    ):
        raise did_not_run(f"pytest says: {total[1]}" if total else "pytest's output is cut short")
    found.sort(key=lambda failure: failure.source_line)
    left = listed(_NOT_RUN.findall(total[1])) if total else "it gives no total"
    left = "it ended early" if stopped else left
    return Reading(found, True, ("pytest",), around(lines, _own_lines(lines)), left_undone=left)


def _own_lines(lines: list[str]) -> set[int]:
    """Each run's, from the first that only pytest prints to its total, or else to the last such."""
    own, start = set[int](), 0
    for number, line in enumerate(lines, 1):
        if any(mark.match(line) for mark in (_START, _PROGRESS, _SUMMARY, _TOTAL)):
            own.update(range(start or number, number + 1))
            start = 0 if _TOTAL.match(line) else number
    return own


def _reports(lines: list[str]) -> dict[str, list[tuple[int, list[str]]]]:
    """By test, the line where each traceback starts, and its lines."""
    reports: dict[str, list[tuple[int, list[str]]]] = {}
    report: list[str] = []
    is_failure = False
    for number, line in enumerate(lines, 1):
        if line.startswith("===") and line.endswith("==="):
            is_failure, report = line.strip("= ") in ("FAILURES", "ERRORS"), []
        elif is_failure and line.endswith("_") and (test := _TEST.fullmatch(line[:500])):
            reports.setdefault(test[1], []).append((number, report := []))
        else:
            report.append(line)
    return reports


def _failure(test: str, said: str, line: int, report: list[str]) -> Candidate:
    path = test.partition("::")[0] if ".py" in test else ""
    places = _PLACE.findall("\n".join(report))
    own = [place for place in places if path.endswith(place[0]) or not path]
    anchor = anchor_at(own[0][0], int(own[0][1])) if own else anchor_at(path)
    error = next((row[1:].strip() for row in report if row.startswith("E ")), said)
    title = title_of(f"{test.rpartition('/')[2]} fails" + (f": {error}" if error else ""))
    body = fenced("\n".join(report[-_MAX_LINES_KEPT:]).strip("\n")) if report else ""
    repro = f"pytest {shlex.quote(test)}" if path and not test.startswith("-") else ""
    return Candidate(title, body, DEFAULT_SEVERITY, anchor, line, repro, test, counts_anywhere=True)
