"""Starting a review, and revising what it asks for."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.log.ledger import creating, editing
from rereview.actions.review.requirements import add_requirements, follow_brief
from rereview.workspace.config.settings import SHARED_RULES, committed_text
from rereview.workspace.context import Workspace
from rereview.workspace.git.bases import named_base, proposed_base
from rereview.workspace.git.branches import short_ref
from rereview.workspace.git.status import read_checkout
from rereview_core.log.drafts import NewReview, revision
from rereview_core.names import free_label, parse_review_name, suggest_name
from rereview_core.review.revisions import title_of
from rereview_core.review.state import Review

_MAX_COMMITS_IN_BRIEF = 30


class Proposal(NamedTuple):
    """A review of the present changes, as far as git can suggest one."""

    name: str
    base: str
    brief: str
    commits: int
    uncommitted: int


def start_review(
    workspace: Workspace,
    name: str,
    brief: str,
    *,
    title: str = "",
    base: str | None = None,
    plan: str = "",
    rules: str | None = None,
    pr_url: str = "",
    requirements: Sequence[str] = (),
    require_checklist: bool = False,
) -> Review:
    """Without `rules`, the review takes those that its base has committed."""
    name, git = parse_review_name(name), workspace.git
    head, branch, _ = read_checkout(workspace.repository)
    chosen = named_base(git, base, head) if base else proposed_base(git, head, branch)
    if rules is None:
        rules = committed_text(workspace.repository, chosen.commit, SHARED_RULES)
    git.pin(chosen.commit)
    title = title.strip() or title_of(brief)
    new_review = NewReview(
        name, title, brief, chosen.commit, chosen.ref, branch, plan, rules, pr_url
    )
    with creating(workspace, new_review) as edit:
        add_requirements(edit, requirements, from_checklist=require_checklist)
    if chosen.notice:
        workspace.notices.post(chosen.notice)
    return edit.review


def revise_brief(
    workspace: Workspace,
    name: str,
    text: str | None = None,
    *,
    plan: str | None = None,
    rules: str | None = None,
) -> tuple[Review, bool]:
    """What is None stays as it is. Also returns whether anything changed."""
    with editing(workspace, name) as edit:
        before = edit.review.brief.content
        given = (text, plan, rules)
        after = tuple(old if new is None else new for old, new in zip(before, given, strict=True))
        if after != before:
            edit.append(revision(edit.review, *after))
            if edit.review.follows_checklist:
                follow_brief(edit)
    return edit.review, after != before


def propose_review(workspace: Workspace) -> Proposal:
    git = workspace.git
    head, branch, dirty = read_checkout(workspace.repository)
    base = proposed_base(git, head, branch)
    shown = short_ref(base.ref) if base.ref and base.ref != f"refs/heads/{branch}" else ""
    if shown and base.notice:
        shown = ""  # By its name alone, the branch would be another base than the one chosen.
    span = f"{base.commit}..{head}"
    if head == base.commit and not dirty and git.find_commit("HEAD~1"):
        # With nothing in progress, the last commit is the likeliest thing to review.
        shown, span = "HEAD~1", "HEAD~1..HEAD"
    asked = ("rev-list", "--no-merges", "--reverse", "--no-commit-header", "--encoding=UTF-8")
    log = git.text(*asked, "--format=%B%x00", span, "--") if head else ""
    messages = [message.strip() for message in log.split("\0")[:-1]]
    brief = "\n\n".join(messages[:_MAX_COMMITS_IN_BRIEF])
    if len(messages) > _MAX_COMMITS_IN_BRIEF:
        brief += f"\n\n(and {len(messages) - _MAX_COMMITS_IN_BRIEF} more commits)"
    taken = {name.lower() for name in workspace.store.names()}
    name = free_label(suggest_name(branch or "changes").lower(), taken)
    fallback = f"Review the changes on {branch or 'this checkout'}."
    return Proposal(name, shown, brief or fallback, len(messages), len(dirty))
