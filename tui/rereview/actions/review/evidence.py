"""Capturing evidence from a version: cited lines, commits, and the hunk that touched a finding."""

from typing import NamedTuple

from rereview.actions.autofix.evidence import autofix_with_commit, passed_autofix
from rereview.actions.diffs.comparing import compare
from rereview.actions.tracking.following import cited, follow, place_findings
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import patch_bytes, read_diff
from rereview_core.errors import Refused
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence, excerpt
from rereview_core.review.model import Finding, Version
from rereview_core.review.nearest_change import nearest_change
from rereview_core.review.state import Review
from rereview_core.text import decode_source


class Offers(NamedTuple):
    """Evidence that an assessor can take with one key."""

    hunk: Evidence | None
    # The hunk as a patch shows it.
    preview: str
    autofix: Evidence | None


def commit_made_since(
    workspace: Workspace, review: Review, version: Version, finding: Finding, ref: str
) -> Evidence:
    git = workspace.git
    commit = git.commit(ref)
    if autofix := autofix_with_commit(workspace, review, version, finding, commit):
        return autofix
    tree, raised = git.tree(commit), finding.raised_on

    def refuse(why: str) -> Refused:
        return Refused("bad-evidence", f"Commit {commit[:10]} {why}.", (finding.label,))

    # Work that was submitted uncommitted may have been committed since, unchanged.
    if tree != version.work.tree and not git.is_ancestor(commit, version.work.head):
        raise refuse(f"is not part of {version.label}. Submit it first, or name another")
    known = raised.work.head if raised else version.work.base
    if git.is_ancestor(commit, known) or tree == git.tree(known):
        raise refuse(f"was there when {finding.label} was raised. Name one made since")
    parent = git.find_commit(f"{commit}^") or version.work.base
    hunks = decode_source(patch_bytes(git, parent, commit))
    if not hunks:
        raise refuse("changes nothing. Name the one with the fix")
    git.pin(commit)
    subject = git.text("rev-list", "-1", "--no-commit-header", "--format=%s", commit, "--")
    return Evidence("commit", commit, text=excerpt(hunks), since=parent, summary=subject)


def offered_evidence(
    workspace: Workspace, review: Review, version: Version, finding: Finding
) -> Offers:
    hunk, preview = changed_hunk(workspace, version, finding) or (None, "")
    return Offers(hunk, preview, passed_autofix(workspace, review, version, finding))


def changed_hunk(
    workspace: Workspace, version: Version, finding: Finding
) -> tuple[Evidence, str] | None:
    """What the worker changed at the finding's code since it was raised, if anything."""
    origin, anchor = finding.anchored_on, finding.anchor
    if origin is None or anchor is None or origin.position >= version.position:
        return None
    since, head = compare(workspace, origin, version).old, version.work.head
    now = place_findings(workspace, [finding], version)[finding.id].location
    if since != origin.work.head:
        anchor = follow(workspace, origin.work.head, since, [anchor])[0].location.anchor
    diff = read_diff(workspace.git, since, head, paths=list({anchor.path, now.anchor.path}))
    gone = now.status == "gone"
    file = diff.file(anchor.path if gone else now.anchor.path)
    if file is None:
        return None
    hunks = diff.hunks(file)
    if not hunks or not file.new_blob:
        text = excerpt(decode_source(patch_bytes(workspace.git, since, head, [file.path])))
        workspace.git.pin(since)
        summary = f"{file.path} {file.kind}"
        return Evidence("commit", head, file.path, text=text, since=since, summary=summary), text
    _, first, last = anchor if gone else now.anchor
    change = nearest_change(hunks, first, last, old=gone)
    if change is None:
        return None
    return cited(workspace, version, Anchor(file.path, change.first, change.last)), change.text
