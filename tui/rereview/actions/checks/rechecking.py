"""Checking again whether what closed a finding still stands in a later version."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.tracking.following import cited, follow, place_findings
from rereview.workspace.context import Workspace
from rereview_core.checks.commands import awaits_a_look
from rereview_core.checks.report import reason_for
from rereview_core.checks.statuses import FAILED, NOT_ACCEPTED, NOT_RUN, PROVEN, TEST_CHANGED
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Assessment, Brief, CheckResult, Finding, Version
from rereview_core.review.transitions import DECLINING


class Grounds(NamedTuple):
    """Fresh evidence or a note that the closure holds; or else the `doubt` that needs a person."""

    evidence: tuple[Evidence, ...] = ()
    note: str = ""
    doubt: str = ""


def recheck(
    workspace: Workspace,
    version: Version,
    finding: Finding,
    results: Sequence[CheckResult] | None = None,
    brief: Brief | None = None,
) -> Grounds:
    """`results` are of its commands on `version`. Without them, only what git can tell counts.

    `brief` is the one in force, if that is newer than the version's.
    """
    closing, last = finding.closing, finding.latest[-1]
    if closing and (closing.by or closing.transition == "answered"):
        return Grounds(note=f"It stays {closing.transition}.")
    declined = closing is not None and closing.transition in DECLINING
    # A scan cannot be repeated from here, so it counts like a note.
    repeatable = [item for item in last.evidence if item.checkable and item.kind != "scan"]
    rests_on = {item.command for item in repeatable if item.kind == "run"}
    if doubts := [
        doubt for one in results or () if (doubt := _doubt(finding, version, one, rests_on))
    ]:
        return Grounds(doubt=doubts[0])
    ran = [
        result.as_evidence(version)
        for result in results or ()
        if result.command in rests_on or result.status in (PROVEN, TEST_CHANGED)
    ]
    if declined or not repeatable:
        grounds = _code_untouched(workspace, version, finding, last, declined)
        return grounds._replace(evidence=tuple(ran))
    fresh = []
    for item in (item for item in repeatable if item.kind != "run" or results is None):
        found = _again(workspace, version, brief or version.brief, item, last)
        if isinstance(found, str):
            return Grounds(doubt=found)
        fresh.append(found)
    return Grounds((*fresh, *ran))


def _doubt(finding: Finding, version: Version, result: CheckResult, rests_on: set[str]) -> str:
    if result.status == NOT_ACCEPTED and result.command in rests_on:
        return f"its command is from another clone, and not accepted: {result.command}"
    is_missed = result.status in NOT_RUN and result.command in rests_on
    speaks = result.status in FAILED or is_missed or awaits_a_look(finding, version, result)
    return reason_for(result) if speaks else ""


def _code_untouched(
    workspace: Workspace, version: Version, finding: Finding, last: Assessment, declined: bool
) -> Grounds:
    then = last.version
    if then.work.tree == version.work.tree:
        return Grounds(note=f"Nothing has changed since it was assessed on {then.label}.")
    if finding.anchor is None:
        if declined:
            return Grounds(note="It names no code that could have changed.")
        return Grounds(doubt="it has no evidence that can be checked again")
    there = place_findings(workspace, [finding], then)[finding.id].location
    if there.status == "gone":
        now = place_findings(workspace, [finding], version)[finding.id].location
        if now.status != "gone" or now.unsure:
            return Grounds(doubt=f"its code may have come back since {then.label}")
    else:
        now = follow(workspace, then.work.head, version.work.head, [there.anchor])[0].location
        if now.status not in ("same", "moved"):
            return Grounds(doubt=f"its code has changed since {then.label}")
    return Grounds(note=f"Its code is untouched since {then.label}.")


def _again(
    workspace: Workspace, version: Version, brief: Brief, item: Evidence, last: Assessment
) -> Evidence | str:
    """The same evidence taken from `version`, or why it no longer holds."""
    if item.kind == "cite":
        now = follow(workspace, last.version.work.head, version.work.head, [item.anchor])[0]
        if now.location.status not in ("same", "moved"):
            return f"its fix has changed: {item.anchor} in {last.version.label}"
        return cited(workspace, version, now.location.anchor)
    if item.shows == "brief":
        texts = "\n".join(brief.content)
        return item if _still_says(texts, item) else "the brief has been revised again"
    if item.shows == "message":
        span = f"{version.work.base}..{version.work.head}"
        messages = workspace.git.text("rev-list", "--encoding=UTF-8", "--format=%B", span, "--")
        return item if _still_says(messages, item) else "the commits' messages have changed again"
    if item.kind == "run" or contains_change(workspace, version, item):
        return item
    return "its fix has changed"


def _still_says(text: str, change: Evidence) -> bool:
    """Whether the lines that a change added are in `text`, and those that it removed are not."""
    rows = [row for row in change.text.split("\n") if not row.startswith(("+++", "---"))]
    added, removed, kept = ({row[1:].strip() for row in rows if row[:1] == s} for s in "+- ")
    lines = {"", *map(str.strip, text.split("\n"))}
    return added <= lines and lines.isdisjoint(removed - added - kept - {""})


def contains_change(workspace: Workspace, version: Version, item: Evidence) -> bool:
    """Whether the change from `item.since` to `item.commit` is in the version, as it was made."""
    # Slow to import, and most assessments need neither.
    from rereview.workspace.git.checkout import apply_patch
    from rereview.workspace.git.diffs import patch_bytes

    patch = patch_bytes(workspace.git, item.since, item.commit, [item.path] if item.path else ())
    return apply_patch(workspace.repository, version.work.head, patch, reverse=True)[0] is not None
