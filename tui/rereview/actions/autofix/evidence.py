"""A passed autofix as evidence, once a version contains its fix."""

from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import apply_patch
from rereview.workspace.git.diffs import patch_bytes
from rereview_core.autofix.attempts import Attempt, attempts_at
from rereview_core.errors import Refused
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review


def passed_autofix(
    workspace: Workspace, review: Review, version: Version, finding: Finding
) -> Evidence | None:
    """The latest attempt that passed its gate and is in `version`. With no attempt, no git runs."""
    for attempt in reversed(attempts_at(review, finding)):
        if not _doubt(workspace, review, version, attempt):
            return attempt.as_evidence()
    return None


def require_autofix(
    workspace: Workspace, review: Review, version: Version, finding: Finding
) -> Evidence:
    """As `passed_autofix`, but says why there is none."""
    if evidence := passed_autofix(workspace, review, version, finding):
        return evidence
    if attempts := attempts_at(review, finding):
        raise _refusal(workspace, review, version, finding, attempts[-1])
    message = f"{finding.label} has no autofix. Run one, or give other evidence."
    raise Refused("bad-evidence", message, (finding.label,))


def autofix_with_commit(
    workspace: Workspace, review: Review, version: Version, finding: Finding, commit: str
) -> Evidence | None:
    """None if `commit` is no autofix, or is one that can only count as an ordinary commit."""
    attempts = [one for one in attempts_at(review, finding) if one.autofix.commit == commit]
    if not attempts:
        return None
    if not _doubt(workspace, review, version, attempts[-1]):
        return attempts[-1].as_evidence()
    if workspace.git.is_ancestor(commit, version.work.head):
        return None
    raise _refusal(workspace, review, version, finding, attempts[-1])


def holds_fix(workspace: Workspace, tree: str, attempt: Attempt) -> bool:
    autofix, git = attempt.autofix, workspace.git
    if tree == attempt.version.work.tree:
        return False
    patch = patch_bytes(git, autofix.parent, autofix.commit)
    return apply_patch(workspace.repository, tree, patch, reverse=True)[0] is not None


def _doubt(workspace: Workspace, review: Review, version: Version, attempt: Attempt) -> str:
    if not review.trusts(attempt.event):
        return "its signer is not trusted here. Run it yourself"
    if not attempt.autofix.gate_passed:
        return f"its gate failed ({attempt.autofix.gate_summary}). Run it again"
    if not holds_fix(workspace, version.work.tree, attempt):
        return f"{version.label} does not contain it. Apply it and submit"
    return ""


def _refusal(
    workspace: Workspace, review: Review, version: Version, finding: Finding, attempt: Attempt
) -> Refused:
    doubt = _doubt(workspace, review, version, attempt)
    message = f"Autofix {attempt.autofix.commit[:10]} is no evidence for {finding.label}: {doubt}."
    return Refused("bad-evidence", message, (finding.label,))
