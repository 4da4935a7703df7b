"""Posting the latest verdict on the pull request, and keeping its tracker comment up to date.

What is left to send is read from GitHub each time, so a retry after a lost reply sends it once.
"""

from collections.abc import Callable
from typing import NamedTuple

from rereview.actions.github.plan import Publication, plan_publication, require_address
from rereview.actions.log.ledger import editing, load
from rereview.workspace.context import Workspace
from rereview.workspace.github.gh import Declined, Gh
from rereview.workspace.system.posix import file_lock
from rereview_core.errors import Refused, Unavailable
from rereview_core.github.log import Memory
from rereview_core.github.posting import Posting, after_refusal
from rereview_core.github.replies import text_at
from rereview_core.handoff.prompt import Prompt, handoff_draft
from rereview_core.names import same_person
from rereview_core.review.state import Review
from rereview_core.text import encode_source


class Published(NamedTuple):
    review: Review
    # As it was sent, which is plainer than what was shown if GitHub refused that.
    publication: Publication
    sent: bool


def publish_verdict(
    workspace: Workspace, name: str, agrees: Callable[[Publication], bool]
) -> Published:
    """`agrees` is shown what would be sent, unless that is nothing."""
    review = load(workspace, name)
    gh = Gh(workspace.root, require_address(workspace, review))
    lock = workspace.repository.store_folder / "locks" / f"publish-{review.id}"
    with file_lock(lock, wait=False) as held:
        if not held:
            raise Refused("busy", f"{review.name} is being published already. Let that finish.")
        plan = plan_publication(workspace, review, gh)
        if plan.has_work and not agrees(plan):
            return Published(review, plan, sent=False)
        try:
            sent, tracker = _send_reviews(gh, plan), _send_tracker(gh, plan)
        except Unavailable as error:
            again = f"Run `rereview pr publish {review.name}` again: it sends only what is missing."
            raise Unavailable(error.code, f"{error.message} {again}") from None
        return Published(_record(workspace, sent, tracker, plan.has_work), sent, plan.has_work)


def _send_reviews(gh: Gh, plan: Publication) -> Publication:
    path = gh.address.path("pulls", "reviews")
    while 1 in plan.unsent:
        try:
            gh.send("POST", path, plan.posting.request(1))
            break
        except Declined as refusal:
            plainer = after_refusal(plan.posting, refusal.reason) if refusal.status == 422 else None
            if plainer is None:
                raise
            plan = plan._replace(posting=plainer[0], notices=[*plan.notices, plainer[1]])
    for number in plan.unsent:
        if number > 1:
            gh.send("POST", path, plan.posting.request(number))
    return plan


def _send_tracker(gh: Gh, plan: Publication) -> str:
    """Returns the comment's id."""
    old, body = plan.old_tracker, {"body": plan.tracker}
    if old is None:
        return text_at(gh.send("POST", gh.address.path("issues", "comments"), body), "id")
    if plan.tracker_fate == "updated":
        gh.send("PATCH", f"repos/{gh.address.project.slug}/issues/comments/{old.id}", body)
    return old.id


def _record(workspace: Workspace, plan: Publication, tracker: str, sent: bool) -> Review:
    verdict = plan.posting.verdict
    with editing(workspace, plan.posting.review.name) as edit:
        review, memory = edit.review, Memory(edit.review)
        is_first = verdict.id not in memory.published
        memory.published.setdefault(verdict.id, plan.posting.event)
        memory.facts["tracker"] = tracker
        did = "published" if sent else "found"
        if draft := memory.draft(f"{did} round {verdict.number} on {plan.address}"):
            edit.append(draft)
        if is_first and _reaches_worker(review, plan):
            text = _whole_text(plan.posting)
            cycles = [cycle for cycle in review.cycles if review.saw(verdict.id, cycle.id)]
            findings = plan.posting.review.open_findings
            prompt = Prompt(text, [], plan.author, None, cycles, findings, [], plan.posting.said)
            blob = workspace.store.put_blob(encode_source(text))
            edit.append(handoff_draft(review, prompt, blob, {}))
    return review


def _reaches_worker(review: Review, plan: Publication) -> bool:
    """A rejection on someone else's pull request is their handoff, unless another has the work."""
    verdict, held = plan.posting.verdict, review.last_handoff()
    is_answered = any(not review.saw(verdict.id, key) for key in review.versions)
    is_theirs = held is None or same_person(held.worker, plan.author)
    return verdict.cycle is not None and not plan.is_own and is_theirs and not is_answered


def _whole_text(posting: Posting) -> str:
    comments = (f"At {one.anchor}:\n{one.body}" for one in posting.inline)
    return "\n\n".join([*posting.bodies, *comments])
