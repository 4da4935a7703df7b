"""What the desk's forms have in common."""

import re

from rereview.screens.base.form import Form
from rereview.screens.desk.state import Desk
from rereview_core.review.anchors import Anchor, parse_anchor
from rereview_core.review.state import Review
from rereview_core.text import visible_line


class ReviewForm(Form[Review]):
    """It keeps what the reviewer had before them when it was opened.

    `draft` names the form: the desk's action for it, and then any finding's id.
    """

    def __init__(self, heading: str, desk: Desk, draft: str | None = None) -> None:
        super().__init__(heading, desk.workspace, (desk.drafts, draft) if draft else None)
        self.review, self.version, self.version_label = (
            desk.review,
            desk.version,
            desk.version_label,
        )
        self.actor, self.selection = desk.situation.actor, desk.selection

    def anchors_of(self, typed: str) -> list[Anchor]:
        """Places with commas between. A comma that follows no line number is part of a path."""
        places = re.split(r"(?<=\d),\s*", typed)
        return [anchor for place in places if (anchor := self.anchor_of(place))]

    def anchor_of(self, typed: str) -> Anchor | None:
        """A field's text as an anchor. The field shows odd paths in a safe spelling; undo that."""
        if not typed.strip():
            return None
        anchor = parse_anchor(typed.strip())
        real = self.selection.anchor.path if self.selection else ""
        return anchor._replace(path=real) if anchor.path == visible_line(real) else anchor


class DockedForm(ReviewForm):
    """It lies along the bottom, and the panes make room, so that the code stays in view."""

    DEFAULT_CSS = """
    DockedForm { align: left bottom; background: transparent; }
    DockedForm > #box { width: 100%; padding: 0; background: $background; }
    DockedForm Field, DockedForm LongText, DockedForm #status { padding: 0 1; margin: 0; }
    DockedForm Field > Input, DockedForm Field > TextArea { background: $surface; }
    DockedForm LongText > TextArea { min-height: 2; max-height: 20vh; }
    DockedForm KeyBar { margin: 0; padding: 0 1; background: $background; }
    """

    def __init__(self, heading: str, desk: Desk, draft: str) -> None:
        super().__init__(heading, desk, draft)
        self._desk = desk

    def on_screen_resume(self) -> None:
        self.watch(self.query_one("#box"), "virtual_size", self._keep_room)

    def on_unmount(self) -> None:
        self._desk.keep_room(0)

    def _keep_room(self) -> None:
        self.call_after_refresh(
            lambda: self._desk.keep_room(self.query_one("#box").outer_size.height)
        )

    def on_mouse_scroll_down(self) -> None:
        self._desk.diff.view.wheel(1, 0)

    def on_mouse_scroll_up(self) -> None:
        self._desk.diff.view.wheel(-1, 0)
