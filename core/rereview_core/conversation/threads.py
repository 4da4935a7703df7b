"""All that was said of a finding, and what the worker has asked that nobody has answered."""

import re
from typing import NamedTuple

from rereview_core.review.model import Finding, Reply
from rereview_core.review.state import Review


class Message(NamedTuple):
    # Of the event that holds it.
    id: str
    actor: str
    text: str
    # "claims", "says", "asks", "disputes", "repeats", or an assessment's transition.
    act: str
    by_worker: bool


def thread_of(review: Review, finding: Finding | None) -> list[Message]:
    """A finding's claims, replies and notes in order; or with None, the replies on the review."""
    replies = finding.replies if finding else [r for r in review.replies if r.finding is None]
    said = [Message(r.id, r.actor, r.text, r.act, r.by_worker) for r in replies]
    if finding:
        said += [
            Message(version.id, version.worker or version.actor, claim, "claims", True)
            for version in review.versions.values()
            if (claim := version.claims.get(finding.id))
        ]
        said += [
            Message(made.id, made.assessor, made.note, made.transition, False)
            for made in finding.assessments
            if made.note
        ]
        said += told_again(finding).values()
    return sorted(said, key=lambda message: review.ancestry.position(message.id))


def told_again(finding: Finding) -> dict[str, Message]:
    """Later reports of a finding that add something to it, by id."""
    if not finding.repeats:
        return {}
    told, known = {}, _words(f"{finding.title} {finding.body}")
    for repeat in finding.repeats:
        text, origin = f"{repeat.title}\n\n{repeat.body}".strip(), repeat.origin
        if origin.get("claim"):
            told[repeat.id] = (repeat.actor, repeat.body or repeat.title, "claims")
        elif origin.get("news"):
            told[repeat.id] = (repeat.actor, str(origin["news"]), "repeats")
        elif not origin and _words(text) - known:  # No import has weighed it.
            told[repeat.id] = (repeat.actor, text, "repeats")
            known |= _words(text)
    return {key: Message(key, *said, by_worker=False) for key, said in told.items()}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def unanswered(review: Review) -> list[Reply]:
    """The worker's questions and disputes that no reviewer has replied to or decided on."""
    asked = [reply for reply in review.replies if reply.by_worker and reply.act != "says"]
    return [reply for reply in asked if not _is_answered(review, reply)]


def questions_to_worker(review: Review) -> list[Reply]:
    """What reviewers asked in a reply, and no reply, version or verdict has followed."""
    later = [*(r.id for r in review.replies if r.by_worker), *review.versions]
    later += [verdict.id for verdict in review.verdicts]
    asked = (reply for reply in review.replies if reply.act == "asks" and not reply.by_worker)
    return [reply for reply in asked if not any(review.saw(key, reply.id) for key in later)]


def answer_to(review: Review, question: Finding) -> Message | None:
    """The worker's last word on a reviewer's question."""
    return next((said for said in reversed(thread_of(review, question)) if said.by_worker), None)


def bounced(review: Review) -> bool:
    """Whether a check sent the latest version back, and the worker has not spoken since."""
    version = review.latest_version
    checks = [check for check in review.checks if version and check.version.id == version.id]
    if not checks or not checks[-1].bounced or review.lane not in ("for_review", "in_review"):
        return False
    since = [*(r.id for r in review.replies if r.by_worker), *(v.id for v in review.verdicts)]
    return not any(review.saw(event_id, checks[-1].id) for event_id in since)


def _is_answered(review: Review, asked: Reply) -> bool:
    answers = [r.id for r in review.replies if not r.by_worker and r.finding == asked.finding]
    answers += [verdict.id for verdict in review.counted_verdicts]
    answers += [cycle.id for cycle in review.cycles]
    if asked.finding:
        answers += [made.id for made in review.findings[asked.finding].assessments]
    return any(review.saw(answer, asked.id) for answer in answers)
