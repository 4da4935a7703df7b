"""What the desk's forms have in common."""

from rereview.actions.drafting import Drafts
from rereview.screens.form import Form
from rereview.widgets.diff.notes import Selection
from rereview.workspace.context import Workspace
from rereview_core.anchors import Anchor, parse_anchor
from rereview_core.model import Version
from rereview_core.review import Review
from rereview_core.text import visible_line
from rereview_core.tuples import NamedTuple


class Sitting(NamedTuple):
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

    def __init__(self, heading: str, sitting: Sitting, draft: str | None = None) -> None:
        super().__init__(heading, sitting.workspace, (sitting.drafts, draft) if draft else None)
        self.sitting = sitting
        self.review = sitting.review
