"""What the pane's owner pins to lines, and what it gets back for the lines chosen."""

from typing import Literal, NamedTuple

from rereview_core.review.anchors import Anchor

Tone = Literal["open", "closed", "pending"]

# The most pressing first: a line or file with several notes shows the first mark that applies.
TONE_MARKS: dict[Tone, str] = {"pending": "▶", "open": "●", "closed": "✓"}


class Note(NamedTuple):
    """A finding, or the like, shown under the last line of its anchor."""

    key: str
    label: str
    anchor: Anchor
    title: str
    body: str = ""
    tone: Tone = "open"


class Selection(NamedTuple):
    """Lines on the new side. If `removed`, `text` is gone and `anchor` is the nearest new line.

    In a file that is `deleted`, `anchor` holds the old side's numbers.
    """

    anchor: Anchor
    text: str
    removed: bool = False
    deleted: bool = False
