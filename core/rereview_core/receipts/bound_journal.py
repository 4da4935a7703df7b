"""A version's journal: the one that came with it, or the one that a loop added afterwards.

A fixer's transcript is whole only once the fixer has ended, which is after it has submitted.
"""

from rereview_core.log.attachments import JournalBody
from rereview_core.log.events import Draft
from rereview_core.review.model import Version
from rereview_core.review.state import Review

_KIND = "loop"


def journal_draft(version: Version, head: str, blob: str) -> Draft:
    summary = f"the loop kept its fixer's transcript as the journal of {version.label}"
    data = {"summary": summary, "version": version.id, "journal_head": head, "journal": blob}
    return Draft(_KIND, data, (blob,))


def journal_head_of(review: Review, version: Version) -> str:
    """Empty if it has no journal. The first one stands."""
    added = (
        body["journal_head"]
        for event, body in review.bodies_of(_KIND, JournalBody)
        if body["version"] == version.id and review.trusts(event)
    )
    return version.journal_head or next(added, "")
