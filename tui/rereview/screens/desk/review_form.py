"""What the desk's forms have in common."""

from typing import NamedTuple

from rereview.actions.desk.drafting import Drafts
from rereview.screens.base.form import Form
from rereview.widgets.diffs.notes import Selection
from rereview.workspace.context import Workspace
from rereview_core.review.anchors import Anchor, parse_anchor
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import visible_line


class FormContext(NamedTuple):
    """What the reviewer had before them when a form was opened."""

    workspace: Workspace
    review: Review
    version: Version | None
    actor: str
    drafts: Drafts
    selection: Selection | None

    @property
    def version_label(self) -> str | None:
        return self.version.label if self.version else None

    def anchor_of(self, typed: str) -> Anchor | None:
        """A field's text as an anchor. The field shows odd paths in a safe spelling; undo that."""
        if not typed.strip():
            return None
        anchor = parse_anchor(typed.strip())
        real = self.selection.anchor.path if self.selection else ""
        return anchor._replace(path=real) if anchor.path == visible_line(real) else anchor


class ReviewForm(Form[Review]):
    """`draft` names the form: the desk's action for it, and then any finding's id."""

    def __init__(self, heading: str, context: FormContext, draft: str | None = None) -> None:
        super().__init__(heading, context.workspace, (context.drafts, draft) if draft else None)
        self.context = context
        self.review = context.review
