"""When a later scan shows that a finding is fixed. By itself it closes nothing."""

from collections.abc import Container

from rereview_core.imports.model import Reading
from rereview_core.review.model import Finding
from rereview_core.text import listed


def scanners_of(finding: Finding) -> set[str] | None:
    """The tools of the scan that raised it, if they were named; None if no scan did."""
    tools = finding.origin.get("tools")
    if finding.origin.get("scan") is not True or not isinstance(tools, list):
        return None
    return {str(tool).casefold() for tool in tools}


def is_same_scanner(finding: Finding, reading: Reading) -> bool:
    then, now = scanners_of(finding), {tool.casefold() for tool in reading.tools}
    return reading.is_scan and then is not None and then <= now and bool(then) == bool(now)


def doubt_of(
    finding: Finding, reading: Reading, reported: Container[str], file_changed: bool
) -> str | None:
    """Why the scan does not show the finding fixed, if it does not.

    `reported` labels the findings that a result of the scan, suppressed or not, may be a repeat of.
    """
    if not is_same_scanner(finding, reading):
        raiser = scanners_of(finding)
        who = "no scan" if raiser is None else listed(sorted(raiser)) or "an unnamed scanner"
        return f"{who} raised it, so this report says nothing about it"
    if finding.label in reported:
        return "the scan still reports it, or something very like it"
    if reading.left_undone:
        return f"not everything was run ({reading.left_undone}), so it may have been passed over"
    if not file_changed:
        return "its file has not changed, so the scan may not have looked for it"
    return None
