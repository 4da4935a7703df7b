"""Raising findings, and correcting them."""

import re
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
from rereview_core.review.evidence import excerpt, lines_at
from rereview_core.review.model import Finding, Subject, Version
from rereview_core.review.severity import parse_severity
from rereview_core.review.state import Review
from rereview_core.review.suggestions import with_suggestion
from rereview_core.text import file_lines, source_lines


class Correction(NamedTuple):
    """What is None stays as it is."""

    title: str | None = None
    body: str | None = None
    severity: str | None = None
    anchor: Anchor | None = None
    repro: str | None = None
    reason: str = ""
    self_review: str = ""
    suggestion: str | None = None


def raise_finding(
    workspace: Workspace,
    name: str,
    new: NewFinding,
    version_label: str | None = None,
    *,
    typed: bool = False,
    suggestion: str | None = None,
) -> tuple[Review, Finding]:
    """Its lines must exist, or be a deleted file's. A command that was `typed` is accepted."""
    review = load(workspace, name)
    version = review.version(version_label) if version_label or new.anchor else None
    new = new._replace(severity=parse_severity(new.severity))
    if new.about and new.anchor:
        raise BadInput("usage", "A finding is on lines of code, a commit or the brief: name one.")
    if new.about:
        new = _about(workspace, review, version or review.latest_version, new, new.about)
    elif version and new.anchor:
        new = _on_lines(workspace, review, version, new, new.anchor)
    new = new._replace(body=_suggesting(new.body, new.anchor, suggestion))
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
        if correction.suggestion is not None:
            body = finding.body if correction.body is None else correction.body
            body = _suggesting(body, correction.anchor or finding.anchor, correction.suggestion)
            correction = correction._replace(body=body)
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


def _suggesting(body: str, anchor: Anchor | None, suggestion: str | None) -> str:
    if suggestion is None:
        return body
    if not anchor or not anchor.first:
        raise BadInput("usage", "A suggestion replaces lines. Name them, as in src/app.py:12-14.")
    return with_suggestion(body, suggestion)


def _on_lines(
    workspace: Workspace, review: Review, version: Version, new: NewFinding, anchor: Anchor
) -> NewFinding:
    for place in new.also:
        read_lines(workspace, version, place)
    try:
        return new._replace(code=read_lines(workspace, version, anchor))
    except NotFound:
        if not _deleted_lines(workspace, review, version, anchor.path):
            raise
    return _about(
        workspace, review, version, new._replace(anchor=None), Subject("deleted", *anchor)
    )


def _deleted_lines(
    workspace: Workspace, review: Review, version: Version, path: str
) -> list[str] | None:
    """A file that the version lacks, as the last version with it, or else the base, had it."""
    earlier = list(review.versions.values())[: version.position]
    commits = [version.work.head, *(one.work.head for one in reversed(earlier)), version.work.base]
    now, *before = workspace.git.read_files([(commit, path) for commit in commits])
    content = next((content for content in before if content is not None), None)
    return None if now is not None or content is None else file_lines(content) or [""]


def _about(
    workspace: Workspace, review: Review, version: Version | None, new: NewFinding, about: Subject
) -> NewFinding:
    """A finding on something other than the version's files keeps the text that it is about."""
    lines: list[str] | None
    if about.kind == "brief":
        about, lines = about._replace(name=review.brief.label), source_lines(review.brief.text)
    elif about.kind == "deleted":
        lines = _deleted_lines(workspace, review, version or review.version(), about.name)
    else:
        commit = _commit_of(workspace, version or review.version(), about.name)
        message = workspace.git.text(
            "rev-list", "-1", "--no-commit-header", "--format=%B", commit, "--"
        )
        return new._replace(about=about._replace(name=commit), code=excerpt(message.strip()))
    quoted = lines_at(Anchor(about.name, about.first, about.last), lines, about.kind)
    return new._replace(about=about, code=quoted)


def _commit_of(workspace: Workspace, version: Version, ref: str) -> str:
    git, work = workspace.git, version.work
    # Work in another worktree has a HEAD of its own.
    tip = work.head if work.source == "commit" else f"{work.head}^"
    commit = git.commit(re.sub(r"^(HEAD|@)(?=$|[~^])", tip, ref))
    if not git.is_ancestor(commit, work.head) or git.is_ancestor(commit, work.base):
        raise NotFound(
            "no-commit",
            f"Commit {commit[:10]} is not part of {version.label}. "
            f"`git log {work.base[:10]}..{work.head[:10]}` lists those that are.",
        )
    return commit


def _code_at(workspace: Workspace, version: Version, anchor: Anchor) -> str | None:
    try:
        return read_lines(workspace, version, anchor)
    except (NotFound, BadInput):
        return None
