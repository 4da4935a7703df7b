"""What the parts of the desk share: the review on show, the panes and the bars."""

from textual.content import Content

from rereview.actions.desk.drafting import Drafts
from rereview.actions.desk.loading import VersionRange
from rereview.screens.base.page import Page
from rereview.screens.desk.status import Situation, situation_notices, title_of
from rereview.widgets.base.bars import NoticeBar, TitleBar, WarningBar
from rereview.widgets.base.safe import line
from rereview.widgets.desk.brief_pane import BriefPane
from rereview.widgets.desk.findings_pane import FindingsPane
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError
from rereview_core.lanes import ENDED_LANES
from rereview_core.review.model import Version
from rereview_core.review.rounds import Round
from rereview_core.review.state import Review


class Desk:
    def __init__(self, page: Page, workspace: Workspace, name: str, at_event: str | None) -> None:
        self.page = page
        self.workspace = workspace
        self.review_name = name
        self.at_event = at_event
        self.review = Review()
        self.compared: VersionRange | None = None
        self.situation = Situation()
        layout = page.shell.preferences.layout
        self.diff = DiffPane(
            split=layout.split,
            wrap=layout.wrap,
            tree=layout.tree,
            ignore_whitespace=layout.ignore_whitespace,
        )
        self.diff.cancel_key = page.key_for("back")
        self.brief, self.findings = BriefPane(), FindingsPane()
        self.findings.when_empty = (
            f"None yet. {page.key_for('raise')} raises one on the cursor's line."
        )
        self.title, self.warnings, self.notices = TitleBar(), WarningBar(), NoticeBar()

    @property
    def version(self) -> Version | None:
        return self.compared.version if self.compared else None

    @property
    def version_label(self) -> str | None:
        return self.version.label if self.version else None

    @property
    def drafts(self) -> Drafts:
        return Drafts(self.workspace, self.review.id)

    @property
    def live(self) -> bool:
        return self.review.lane not in ENDED_LANES

    @property
    def judging(self) -> bool:
        """Whether the version on show awaits its verdict."""
        version = self.version
        return self.live and version is not None and Round(self.review, version).under_way

    def open(self, screen: str, *args: object) -> None:
        """Another screen of this review."""
        self.page.open(screen, self.workspace, self.review_name, *args)

    def show_status(self) -> None:
        if not self.review.events:
            return
        self.title.show(title_of(self.review, self.version), self._who())
        notices = situation_notices(self.review, self.version, self.situation, self.page.key_for)
        if self.at_event:
            notices = [
                f"The desk as it stood then; read-only. {self.page.key_for('back')} goes back."
            ]
        self.notices.show(notices)
        self.page.update_hints()

    def _who(self) -> Content:
        actor = self.situation.actor
        return line(f"as {actor}", "$text-muted") if actor else Content()

    def note_problem(self, error: RereviewError) -> None:
        self.situation.problem = error.message
        self.show_status()
