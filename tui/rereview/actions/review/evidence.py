"""Capturing a commit as evidence."""

from rereview.actions.autofix.evidence import autofix_with_commit
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import patch_bytes
from rereview_core.errors import Refused
from rereview_core.review.evidence import Evidence, excerpt
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review
from rereview_core.text import decode_source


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
