"""What the desk's first frame shows: the diff, the bars above it, and room for the rest."""

from functools import partial

from textual.widgets import Static

from rereview.actions.desk.loading import Shown, diff_of
from rereview.actions.review.scope import scope_labels
from rereview.screens.base.page import Page
from rereview.widgets.base.bars import SummaryBar, TitleBar
from rereview.widgets.base.box import Box
from rereview.widgets.base.safe import block, line, stacked
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace

_ROOM_FOR_BRIEF = 120


class DeskFrame:
    def __init__(self, page: Page, workspace: Workspace) -> None:
        self.page, self.workspace = page, workspace
        layout = page.shell.preferences.layout
        self.diff = DiffPane(
            split=layout.split,
            wrap=layout.wrap,
            tree=layout.tree,
            ignore_whitespace=layout.ignore_whitespace,
        )
        self.diff.cancel_key = page.key_for("back")
        self.title, self.summary = TitleBar(), SummaryBar()
        self._message = Static(id="message")
        self._message.display = False
        # The columns of the brief, the diff and the findings.
        self.left, self.right = Box(id="left"), Box(id="right")
        self.middle = Box(self._message, self.diff, id="middle")
        # Known before the findings are listed, so that room is kept for them.
        self.expects_findings = False

    def lay_out(self, *, has_findings: bool, zoomed: Box | None = None) -> None:
        """`zoomed` is one of the columns."""
        left, right, layout = self.left, self.right, self.page.shell.preferences.layout
        roomy = self.page.app.size.width >= _ROOM_FOR_BRIEF
        left.display = zoomed is left or (not zoomed and layout.brief and roomy)
        self.middle.display = self.diff.display = zoomed in (None, self.middle)
        right.display = zoomed is right or (not zoomed and has_findings)
        left.styles.width = "1fr" if zoomed else "20%"
        right.styles.width = "1fr" if zoomed else f"{layout.findings_percent}%"
        self.diff.offer_side(left.display and not zoomed)

    def show(self, shown: Shown) -> None:
        (version, since, commit), comparison = shown.compared, shown.comparison
        source = partial(diff_of, self.workspace, version, comparison)
        self.diff.set_folded(scope_labels(since, version))
        self._message.display = commit is not None
        if commit:
            subject, _, body = commit.message.strip().partition("\n")
            heading = line(subject, "bold") + line(f"  {commit.author}", "$text-muted")
            self._message.update(
                stacked([heading, block(body.strip())]) if body.strip() else heading
            )
        self.diff.show(source, shown.diff, caption=comparison.caption, notices=comparison.notices)
