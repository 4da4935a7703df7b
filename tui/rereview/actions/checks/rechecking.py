"""Checking again whether what closed a finding still stands in a later version."""

from typing import NamedTuple

from rereview.actions.checks.consent import is_accepted
from rereview.actions.checks.trials import Trials
from rereview.actions.tracking.following import cited, follow, place_findings
from rereview.workspace.context import Workspace
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Assessment, Finding, Version
from rereview_core.review.transitions import DECLINING


class Grounds(NamedTuple):
    """Fresh evidence or a note that the closure holds; or else the `doubt` that needs a person."""

    evidence: tuple[Evidence, ...] = ()
    note: str = ""
    doubt: str = ""


def recheck(
    workspace: Workspace, version: Version, finding: Finding, trials: Trials | None
) -> Grounds:
    """Without `trials` no command is run, and only what git can tell is checked."""
    closing, last = finding.closing, finding.latest[-1]
    if closing and closing.by:
        return Grounds(note="It stays superseded.")
    declined = closing is not None and closing.transition in DECLINING
    # A scan cannot be repeated from here, so it counts like a note.
    repeatable = [item for item in last.evidence if item.checkable and item.kind != "scan"]
    if declined or not repeatable:
        return _code_untouched(workspace, version, finding, last, declined)
    fresh = []
    for item in repeatable:
        found = _again(workspace, version, item, last, trials)
        if isinstance(found, str):
            return Grounds(doubt=found)
        fresh.append(found)
    return Grounds(tuple(fresh))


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
    workspace: Workspace, version: Version, item: Evidence, last: Assessment, trials: Trials | None
) -> Evidence | str:
    """The same evidence taken from `version`, or why it no longer holds."""
    if item.kind == "cite":
        now = follow(workspace, last.version.work.head, version.work.head, [item.anchor])[0]
        if now.location.status not in ("same", "moved"):
            return f"its fix has changed: {item.anchor} in {last.version.label}"
        return cited(workspace, version, now.location.anchor)
    if item.kind != "run":
        return item if contains_change(workspace, version, item) else "its fix has changed"
    if trials is None:
        return item
    if not is_accepted(workspace, item.command):
        return f"its command is from another clone, and not accepted: {item.command}"
    ran = trials.evidence(item.command)._replace(proves_nothing=item.proves_nothing)
    return ran if ran.passed else ran.describe()


def contains_change(workspace: Workspace, version: Version, item: Evidence) -> bool:
    """Whether the change from `item.since` to `item.commit` is in the version, as it was made."""
    # Slow to import, and most assessments need neither.
    from rereview.workspace.git.checkout import apply_patch
    from rereview.workspace.git.diffs import patch_bytes

    patch = patch_bytes(workspace.git, item.since, item.commit, [item.path] if item.path else ())
    return apply_patch(workspace.repository, version.work.head, patch, reverse=True)[0] is not None
