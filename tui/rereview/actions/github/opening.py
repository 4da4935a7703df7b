"""Making or refreshing the review of a pull request: all of it in one transaction, or none."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.github.findings import Intake
from rereview.actions.log.ledger import Edit, create, editing
from rereview.actions.review.requirements import follow_brief
from rereview.actions.versions.taking import version_notices
from rereview.workspace.config.settings import SHARED_RULES, committed_text
from rereview.workspace.context import Workspace
from rereview.workspace.git.bases import Base
from rereview.workspace.github.commits import Commits
from rereview.workspace.github.gh import Gh
from rereview.workspace.github.projects import find_pull
from rereview.workspace.github.reading import Conversation, fetch_conversation
from rereview_core.errors import Refused
from rereview_core.github.address import Address, pull_at
from rereview_core.github.log import Memory, pull_url
from rereview_core.github.markers import digest
from rereview_core.github.threads import commented_heads
from rereview_core.log import drafts
from rereview_core.names import free_label, parse_person, parse_review_name
from rereview_core.receipts.comment import MARKER
from rereview_core.review.gate import standing_approval
from rereview_core.review.model import Finding, Submission, Version
from rereview_core.review.state import Review
from rereview_core.text import counted


class Opened(NamedTuple):
    review: Review
    address: Address
    created: bool
    revised: bool
    versions: list[Version]
    findings: list[Finding]
    # Earlier findings that got a reply, an edit or another claim.
    updated: list[Finding]
    notices: list[str]


def open_pull(
    workspace: Workspace,
    given: str,
    *,
    repository: str | None = None,
    name: str | None = None,
    worker: str | None = None,
) -> Opened:
    """`given` is a number or a URL. The network is done with before the store is locked."""
    name = None if name is None else parse_review_name(name)
    worker = None if worker is None else parse_person(worker, "worker")
    address = find_pull(workspace.git, given, repository)
    talk = fetch_conversation(Gh(workspace.root, address))
    commits = Commits(workspace.git, address, talk.pull)
    commits.fetch_present()
    head = talk.pull.head
    seen = commented_heads(talk.threads, talk.reviews)
    bases = {old: base for old in seen if commits.obtain(old) and (base := commits.base_of(old))}
    bases.pop(head, None)
    bases[head] = commits.require_base(head)
    with workspace.store.transaction():
        name = _name_for(workspace, address, name)
        created = workspace.store.find(name) is None
        if created:
            _create(workspace, name, address, talk, bases[head])
        with editing(workspace, name) as edit:
            return _refresh(edit, address, talk, bases, worker)._replace(created=created)


def _name_for(workspace: Workspace, address: Address, wanted: str | None) -> str:
    store = workspace.store
    if wanted is None:
        for review_id in store.reviews_mentioning(f"/pull/{address.number}"):
            if address.is_same(pull_at(pull_url(store.events(review_id)))):
                return store.name_of(review_id) or ""
        return free_label(f"pr-{address.number}", {name.lower() for name in store.names()})
    listing = store.find(wanted)
    other = pull_at(pull_url(store.events(listing.id))) if listing else None
    if other and not address.is_same(other):
        raise Refused("name-taken", f"{wanted} is the review of {other}. Choose another name.")
    return wanted


def _create(
    workspace: Workspace, name: str, address: Address, talk: Conversation, base: Base
) -> None:
    pull = talk.pull
    rules = committed_text(workspace.repository, base.commit, SHARED_RULES)
    url = pull.url if pull_at(pull.url) else address.url
    title = pull.title or str(address)
    workspace.git.pin(base.commit)
    place = (base.commit, base.ref, pull.branch)
    create(workspace, drafts.NewReview(name, title, talk.brief, *place, "", rules, url))


def _refresh(
    edit: Edit, address: Address, talk: Conversation, bases: dict[str, Base], worker: str | None
) -> Opened:
    review, memory = edit.review, Memory(edit.review)
    had = {*review.versions, *review.findings}
    revised = _revise(edit, memory, talk.brief)
    for head in _new_heads(edit, memory, list(bases)):
        _add_version(edit, memory, _work(edit.workspace, head, bases[head], talk), worker)
    memory.facts |= {"url": address.url, "head": talk.pull.head}
    intake = Intake(edit, memory, bases)
    intake.take(talk.threads, talk.reviews)
    if draft := memory.draft(f"read {address} from GitHub"):
        edit.append(draft)
    versions = [version for key, version in review.versions.items() if key not in had]
    findings = [finding for key, finding in review.findings.items() if key not in had]
    updated = [f for key, f in review.findings.items() if key in had and key in intake.touched]
    notices = [*talk.notices, *intake.notices, *_discussion(talk)]
    if versions:
        notices += version_notices(edit.workspace, versions[-1])
    return Opened(review, address, False, revised, versions, findings, updated, notices)


def _revise(edit: Edit, memory: Memory, text: str) -> bool:
    """Only a change on GitHub replaces the brief, so one that was written here stays."""
    brief, before = edit.review.brief, memory.facts.get("brief")
    memory.facts["brief"] = digest(text)
    if before in (None, digest(text)) or text == brief.text:
        return False
    edit.append(drafts.revision(edit.review, text, brief.plan, brief.rules))
    if edit.review.follows_checklist:
        follow_brief(edit)
    return True


def _new_heads(edit: Edit, memory: Memory, heads: Sequence[str]) -> list[str]:
    """Those to make versions of, oldest first. The last of `heads` is the present one."""
    git, review = edit.workspace.git, edit.review
    *earlier, present = heads
    submitted_here = {
        version.work.head: version.id
        for version in review.versions.values()
        if version.work.head in heads and version.work.head not in memory.heads
    }
    memory.heads |= submitted_here
    last = memory.facts.get("head")
    if last == present or present in submitted_here:
        return []
    # Versions are in order of time, so a head that is older than the last one has missed its turn.
    since = last or (review.version().work.head if review.versions else None)
    unseen = (head for head in earlier if head not in memory.heads)
    return [*(head for head in unseen if not (since and git.is_ancestor(head, since))), present]


def _work(workspace: Workspace, head: str, base: Base, talk: Conversation) -> Submission:
    tree = workspace.git.tree(head)
    empty = tree == workspace.git.tree(base.commit)
    return Submission(base.commit, head, tree, empty, "commit", talk.pull.branch, base.ref)


def _add_version(edit: Edit, memory: Memory, work: Submission, worker: str | None) -> None:
    review = edit.review
    if not _is_latest_again(review, work):
        edit.workspace.git.pin(work.base, work.head)
        edit.append(drafts.submission(review, work, worker))
    memory.heads[work.head] = review.version().id


def _is_latest_again(review: Review, work: Submission) -> bool:
    """Pushing what was submitted from here, or rewording an approved commit, is no new work."""
    latest = review.latest_version
    if latest is None or (latest.work.tree, latest.work.base) != (work.tree, work.base):
        return False
    is_same = latest.work.head == work.head or latest.work.source != "commit"
    return is_same or standing_approval(review).open


def _discussion(talk: Conversation) -> list[str]:
    count = sum(not post.body.startswith(MARKER) for post in talk.discussion)
    said = (
        f"The general discussion has {counted(count, 'comment')}, not taken as findings. "
        "`rereview finding import` takes one that is a review."
    )
    return [said] if count else []
