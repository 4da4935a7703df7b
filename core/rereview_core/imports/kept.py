"""The whole text of an imported review, which goes to the worker however it was split."""

from rereview_core.log.attachments import ImportBody
from rereview_core.log.events import Draft
from rereview_core.review.state import Review

KIND = "import"


def keeping(summary: str, text: str, report: str) -> Draft:
    """`text` is a reviewer's prose; a tool's output is the blob with the hash `report`."""
    data = {"summary": summary, "text": text, "report": report}
    return Draft(KIND, data, (report,) if report else ())


def unsent_texts(review: Review) -> list[str]:
    """Imported reviews that no rejection has carried, and no approval has answered."""
    endings = [cycle.id for cycle in review.cycles]
    endings += [verdict.id for verdict in review.counted_verdicts if verdict.approves]
    texts = (
        body["text"].strip()
        for event, body in review.bodies_of(KIND, ImportBody)
        if not any(review.saw(ending, event.id) for ending in endings)
    )
    return list(dict.fromkeys(filter(None, texts)))


def with_unsent_texts(review: Review, message: str) -> str:
    texts = [text for text in unsent_texts(review) if text not in message]
    return "\n\n---\n\n".join(filter(None, [message.strip(), *texts])) if texts else message
