"""Raising findings, and correcting them."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.checks.consent import accept_command
from rereview.actions.log.ledger import editing, load
from rereview.actions.log.withheld import require_files
from rereview.actions.tracking.following import read_lines
from rereview.workspace.context import Workspace
from rereview_core.canonical import Json
from rereview_core.errors import BadInput, NotFound
from rereview_core.imports.paths import Paths
from rereview_core.log.drafts import NewFinding, amendment, raising
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Finding, Version
from rereview_core.review.severity import parse_severity
from rereview_core.review.state import Review


class Correction(NamedTuple):
    """What is None stays as it is."""

    title: str | None = None
    body: str | None = None
    severity: str | None = None
    anchor: Anchor | None = None
    repro: str | None = None
    reason: str = ""
    self_review: str = ""


def raise_finding(
    workspace: Workspace,
    name: str,
    new: NewFinding,
    version_label: str | None = None,
    *,
    typed: bool = False,
) -> tuple[Review, Finding]:
    """Its lines must exist. If the user `typed` its command, that accepts it."""
    review = load(workspace, name)
    version = review.version(version_label) if version_label or new.anchor else None
    new = new._replace(severity=parse_severity(new.severity))
    if version and new.anchor:
        new = new._replace(code=read_lines(workspace, version, new.anchor))
    with editing(workspace, name, review) as edit:
        event = edit.append(raising(edit.review, version or edit.review.latest_version, new))
    if typed:
        accept_command(workspace, new.repro)
    return edit.review, edit.review.findings[event.id]


def anchor_where_possible(
    workspace: Workspace, version: Version | None, new_findings: Sequence[NewFinding]
) -> list[NewFinding]:
    """For findings from a text: a place that the version lacks is kept as words in the body."""
    placed = version is not None and any(new.anchor for new in new_findings)
    require_files(workspace, version if placed else None)
    paths = Paths(workspace.git.files(version.work.head) if version and placed else [])

    def anchored(new: NewFinding) -> NewFinding:
        if new.anchor is None:
            return new
        if version and (path := paths.resolve(new.anchor.path)):
            anchor = new.anchor._replace(path=path)
            if (code := _code_at(workspace, version, anchor)) is not None:
                return new._replace(anchor=anchor, code=code)
        told = new.anchor.path in new.title + new.body
        body = new.body if told else f"{new.body}\n\nAt {new.anchor}.".strip()
        return new._replace(anchor=None, body=body)

    return [anchored(new) for new in new_findings]


def amend_finding(
    workspace: Workspace,
    name: str,
    label: str,
    correction: Correction,
    version_label: str | None = None,
    *,
    typed: bool = False,
) -> tuple[Review, Finding]:
    seen = anchored = None
    if correction.anchor:
        seen = load(workspace, name)
        version = seen.version(version_label)
        anchored = (version, read_lines(workspace, version, correction.anchor))
    if correction.severity is not None:
        correction = correction._replace(severity=parse_severity(correction.severity))
    with editing(workspace, name, seen) as edit:
        finding = edit.review.finding(label)
        changes: Json = {
            key: value
            for key in ("title", "body", "severity", "repro")
            if (value := getattr(correction, key)) not in (None, getattr(finding, key))
        }
        if correction.anchor:
            changes["anchor"] = correction.anchor
        why = {"reason": correction.reason, "self_review": correction.self_review}
        edit.append(amendment(edit.review, finding, changes, anchored=anchored, **why))
    if typed:
        accept_command(workspace, changes.get("repro", ""))
    return edit.review, finding


def _code_at(workspace: Workspace, version: Version, anchor: Anchor) -> str | None:
    try:
        return read_lines(workspace, version, anchor)
    except (NotFound, BadInput):
        return None
