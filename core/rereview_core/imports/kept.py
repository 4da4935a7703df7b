"""The whole text of an imported review, which goes to the worker however it was split."""

from rereview_core.log.attachments import ImportBody
from rereview_core.log.events import Draft
from rereview_core.review.state import Review

KIND = "import"


def keeping(summary: str, text: str, report: str) -> Draft:
    """`text` is a reviewer's prose; a tool's output is the blob with the hash `report`."""
    data = {"summary": summary, "text": text, "report": report}
    return Draft(KIND, data, (report,) if report else ())


def imported_texts(review: Review) -> dict[str, str]:
    """The prose of each import that had any, by its event's id."""
    bodies = review.bodies_of(KIND, ImportBody)
    return {event.id: text for event, body in bodies if (text := body["text"].strip())}


def unsent_texts(review: Review) -> list[str]:
    """Imported reviews that no rejection has carried, and no approval has answered."""
    endings = [cycle.id for cycle in review.cycles]
    endings += [verdict.id for verdict in review.counted_verdicts if verdict.approves]
    texts = imported_texts(review)
    unsent = (key for key in texts if not any(review.saw(ending, key) for ending in endings))
    return list(dict.fromkeys(texts[key] for key in unsent))


def with_unsent_texts(review: Review, message: str) -> str:
    texts = [text for text in unsent_texts(review) if text not in message]
    return "\n\n---\n\n".join(filter(None, [message.strip(), *texts])) if texts else message
