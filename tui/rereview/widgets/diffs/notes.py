"""What the pane's owner pins to lines, and what it gets back for the lines chosen."""

from typing import Literal, NamedTuple

from rereview_core.review.anchors import Anchor

Tone = Literal["open", "closed", "pending"]

# The most pressing first: a line or file with several notes shows the first mark that applies.
TONE_MARKS: dict[Tone, str] = {"pending": "▶", "open": "●", "closed": "✓"}
# How the body of a finding on removed lines begins. The lines follow, fenced.
ON_REMOVED = "About these removed lines:\n"


class Note(NamedTuple):
    """A finding, or the like, shown under the last line of its anchor."""

    key: str
    label: str
    anchor: Anchor
    title: str
    body: str = ""
    tone: Tone = "open"
    # If it is about removed lines next to its anchor, their text. They then bear its mark.
    removed: str = ""

    def is_on(self, line: int, removed: str | None = None) -> bool:
        """A new line; or one with the text `removed`, that stood before that line."""
        _, first, last = self.anchor
        if removed is None:
            return not self.removed and first <= line <= last
        near = first <= line <= last + 1
        return bool(self.removed) and near and removed in self.removed.split("\n")


class Selection(NamedTuple):
    """Lines on the new side. If `removed`, `text` is gone and `anchor` is the nearest new line.

    In a file that is `deleted`, `anchor` holds the old side's numbers.
    """

    anchor: Anchor
    text: str
    removed: bool = False
    deleted: bool = False
