"""What `pr publish` would send, given the log and what GitHub has already. Nothing is sent here."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.receipts.of_review import receipt_comment
from rereview.actions.review.gate import check_gate
from rereview.actions.tracking.following import place_findings
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import read_diff
from rereview.workspace.github.commits import Commits
from rereview.workspace.github.gh import Gh
from rereview.workspace.github.projects import pull_of
from rereview.workspace.github.reading import (
    fetch_discussion,
    fetch_login,
    fetch_pull,
    fetch_reviews,
)
from rereview_core.errors import Refused
from rereview_core.github import posting as posts
from rereview_core.github.address import Address
from rereview_core.github.log import Memory
from rereview_core.github.markers import part_in
from rereview_core.github.posting import Posting
from rereview_core.github.replies import Post, Pull
from rereview_core.log.fold import as_of
from rereview_core.names import same_person
from rereview_core.receipts.comment import MARKER
from rereview_core.review.model import Verdict, Version
from rereview_core.review.state import Review


class Publication(NamedTuple):
    address: Address
    author: str
    is_own: bool
    posting: Posting
    # The numbers of the parts that GitHub has; None if it has them all.
    posted: frozenset[int] | None
    tracker: str
    old_tracker: Post | None
    notices: list[str]

    @property
    def unsent(self) -> list[int]:
        if self.posted is None:
            return []
        return [n for n in range(1, len(self.posting.bodies) + 1) if n not in self.posted]

    @property
    def tracker_fate(self) -> str:
        if self.old_tracker is None:
            return "created"
        return "unchanged" if self.old_tracker.body == self.tracker.strip() else "updated"

    @property
    def has_work(self) -> bool:
        return bool(self.unsent) or self.tracker_fate != "unchanged"


def require_address(workspace: Workspace, review: Review) -> Address:
    if address := pull_of(workspace.git, review):
        return address
    raise Refused(
        "no-pull-request",
        f"{review.name} has no pull request. Give it one with "
        f"`rereview pr open NUMBER --name {review.name}`.",
    )


def plan_publication(workspace: Workspace, review: Review, gh: Gh) -> Publication:
    verdict, version = _latest_verdict(review)
    tracker, memory = receipt_comment(workspace, review.name).text, Memory(review)
    pull, login = fetch_pull(gh), fetch_login(gh)
    parts = [part for post in fetch_reviews(gh) if (part := part_in(post.body))]
    whole = {*memory.published, *(part.verdict for part in parts if part.number == part.total)}
    begun = [part for part in parts if part.verdict == verdict.id]
    is_new, is_own = not begun and verdict.id not in whole, same_person(login, pull.author)

    commits = Commits(workspace.git, gh.address, pull)
    commits.fetch_present()
    commit = _commit_of(workspace, memory, version, pull)
    if verdict.approves and is_new:
        _check_approval(workspace, review, version, pull)
    then = as_of(review, verdict.id)
    earlier = [v.id for v in then.verdicts if v.id in whole and v.id != verdict.id]
    new = posts.new_findings(then, earlier)
    places = {key: at.location for key, at in place_findings(workspace, new, version).items()}
    inline = []
    base = commits.base_of(commit) if commit and places else None
    if commit and base and all(part.inline for part in begun):
        inline = posts.inline_comments(new, places, read_diff(workspace.git, base.commit, commit))
    event = posts.APPROVE if verdict.approves else posts.REQUEST_CHANGES
    event, replies = posts.COMMENT if is_own else event, posts.new_replies(then, earlier)
    posting = Posting(then, then.verdicts[-1], new, places, inline, event, commit, replies)
    return Publication(
        gh.address,
        pull.author,
        is_own,
        posting,
        None if verdict.id in whole else frozenset(part.number for part in begun),
        tracker,
        _tracker(fetch_discussion(gh), tracker, login, memory),
        _notices(version, pull, commit, is_own) if is_new else [],
    )


def _latest_verdict(review: Review) -> tuple[Verdict, Version]:
    verdict = review.verdicts[-1] if review.verdicts else None
    if verdict is None or verdict.version is None:
        raise Refused(
            "no-verdict",
            f"{review.name} has no verdict to publish. Run `rereview approve {review.name}` or "
            f"`rereview reject {review.name}` first.",
        )
    if not verdict.trusted:
        raise Refused(
            "untrusted",
            f"The latest verdict, by {verdict.actor}, is signed with a key that is not trusted "
            "here. If it is theirs, pin it with `rereview trust`.",
        )
    return verdict, verdict.version


def _commit_of(workspace: Workspace, memory: Memory, version: Version, pull: Pull) -> str | None:
    """The pull request's commit that has the version's files."""
    git, work = workspace.git, version.work
    if git.tree(pull.head) == work.tree:
        return pull.head
    seen = [head for head, key in memory.heads.items() if key == version.id]
    if git.is_ancestor(work.head, pull.head):
        seen.append(work.head)
    return next((head for head in reversed(seen) if git.find_commit(head)), None)


def _check_approval(workspace: Workspace, review: Review, version: Version, pull: Pull) -> None:
    """GitHub counts an approval for the pull request as it stands, whatever commit it names."""
    if workspace.git.tree(pull.head) != version.work.tree:
        raise Refused(
            "stale-approval",
            f"The pull request is at {pull.head[:10]}, whose files are not those of the approved "
            f"{version.label}. Push {version.label}, or review the head with `rereview pr open`.",
        )
    if obstacles := check_gate(workspace, review.name, pull.head)[1].obstacles:
        raise Refused("stale-approval", " ".join(obstacle.message for obstacle in obstacles))


def _tracker(
    discussion: Sequence[Post], text: str, login: str | None, memory: Memory
) -> Post | None:
    """Anyone can type the marker, and could later edit what we wrote into their comment."""
    marked = [post for post in reversed(discussion) if post.body.startswith(MARKER)]
    ours = (
        post
        for post in marked
        if post.id == memory.facts.get("tracker")
        or same_person(post.author, login)
        or (login is None and post.author.endswith("[bot]"))
    )
    return next(ours, None) or next((post for post in marked if post.body == text.strip()), None)


def _notices(version: Version, pull: Pull, commit: str | None, is_own: bool) -> list[str]:
    said = {
        "GitHub takes no verdict on your own pull request, so it goes as a comment.": is_own,
        f"{version.label} is not on the pull request, so no finding goes inline.": commit is None,
        f"The pull request has moved on since {version.label}.": commit not in (None, pull.head),
        "The pull request is closed.": not pull.is_open,
    }
    return [notice for notice, holds in said.items() if holds]
