"""What the parts of the desk share: the review on show, the panes and the bars."""

from collections.abc import Callable, Sequence

from textual.content import Content

from rereview.actions.desk import loading
from rereview.actions.desk.drafting import Drafts
from rereview.actions.desk.loading import VersionRange
from rereview.actions.diffs.comparing import Commit
from rereview.screens.desk.frame import DeskFrame
from rereview.screens.desk.status import Situation, desk_title, situation_notices, summary_of
from rereview.widgets.base.bars import StatusLine, WarningBar
from rereview.widgets.base.box import Box
from rereview.widgets.base.safe import line
from rereview.widgets.desk.brief_pane import BriefPane
from rereview.widgets.desk.decision_panel import DecisionPanel
from rereview.widgets.desk.finding_detail import cautions, thread_rows, title_of, weight_of
from rereview.widgets.desk.findings_pane import FindingsPane
from rereview.widgets.diffs.notes import Selection
from rereview_core.errors import RereviewError
from rereview_core.lanes import ENDED_LANES
from rereview_core.review.anchors import Anchor
from rereview_core.review.changes import unasked
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import Round
from rereview_core.review.state import Review


class Desk:
    def __init__(self, frame: DeskFrame, name: str, at_event: str | None) -> None:
        self.frame = frame
        self.page, self.workspace, self.diff = frame.page, frame.workspace, frame.diff
        self.review_name = name
        self.at_event = at_event
        self.review = Review()
        self.compared: VersionRange | None = None
        self.situation = Situation()
        self.turned_to_findings = False
        # The rows that a form covers, and what to call when the panes must be laid out again.
        self.covered = 0
        self.lay_out: Callable[[], None] = lambda: None
        self.brief, self.findings = BriefPane(), FindingsPane()
        self.panel = DecisionPanel()
        self.panel.when_clicked = self.reveal
        self.below = Box(self.panel, id="decision")
        self.warnings, self.notices = WarningBar(), StatusLine("notices")
        self.below.display = False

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

    @property
    def deciding(self) -> bool:
        """Whether the panel is under the code, where a digit picks a transition."""
        findings = self.findings
        # Requirements alone wait until the work has been read, which needs all the room.
        reading = set(findings.needs.values()) == {"required"} and not self.turned_to_findings
        wanted = (findings.needs and not reading) or findings.marked
        elsewhere = self.commit and self.commit.id != self.subject_commit
        return bool(wanted and findings.listed and self.live and not (elsewhere or self.at_event))

    @property
    def waiting_worker(self) -> str:
        activity = self.situation.activity
        return activity.who if activity and activity.state == "waiting" else ""

    @property
    def commit(self) -> Commit | None:
        return self.compared.commit if self.compared else None

    @property
    def subject_commit(self) -> str | None:
        """The one whose message the selected finding is about."""
        about = self.findings.selected and self.findings.selected.about
        return about.name if about and about.kind == "commit" else None

    @property
    def selection(self) -> Selection | None:
        return self.diff.selection()

    @property
    def panel_rows(self) -> int:
        """The same for every finding, so that the code above holds still."""
        return max(5, min(self.page.app.size.height // 5, 10))

    def keep_room(self, rows: int) -> None:
        """For a form that lies over the bottom of the desk; 0 once it has gone."""
        self.covered = rows
        self.lay_out()

    def heading_for(self, findings: Sequence[Finding]) -> Content:
        first, *others = findings
        if others:
            labels = " ".join(finding.label for finding in findings)
            return Content.styled(f"{len(findings)} findings together: {labels}", "bold")
        label = Content.assemble((first.label, "bold"), " ", weight_of(first))
        state = [self.findings.state_of(first)] * (self.findings.needs.get(first.id) != "required")
        return Content(" · ").join([label, *state, title_of(first).stylize("bold")])

    def said_of(self, findings: Sequence[Finding]) -> list[Content]:
        """Of each: the last word, what speaks against it, and then the thread, newest first."""
        rows = []
        for finding in findings:
            thread = thread_rows(self.review, finding)[::-1]
            own = (*thread[:1], *cautions(finding, self.version, self.findings.known), *thread[1:])
            rows += [
                Content.assemble(f"{finding.label} " * (len(findings) > 1), row) for row in own
            ]
        return rows

    def tell(self, text: str) -> None:
        """In place of any earlier toast, which spoke of the step before."""
        self.page.app.clear_notifications()
        self.page.shell.tell(text)

    def open(self, screen: str, *args: object) -> None:
        """Another screen of this review."""
        self.page.open(screen, self.workspace, self.review_name, *args)

    def reveal(self, anchor: Anchor) -> None:
        """Lines of the version, which one commit may not have."""
        if not self.commit:
            self.diff.reveal(anchor)

    def show_marks(self) -> None:
        """Findings and hunks are counted in the version's lines, which one commit does not have."""
        findings, compared = self.findings, self.compared
        second_look = compared and compared == loading.second_look(self.review, compared.version)
        self.diff.set_notes([] if self.commit else findings.notes())
        self.diff.set_changes(findings.known.changes if second_look else [])

    def all_notices(self) -> list[str]:
        if self.at_event:
            return [f"The desk as it stood then; read-only. {self.page.key_for('back')} goes back."]
        return situation_notices(self.review, self.version, self.situation, self.page.key_for)

    def show_status(self) -> None:
        if not self.review.events:
            return
        key = self.page.key_for
        self.frame.title.show(desk_title(self.review, self.version), self._who())
        known = self.findings.known
        ways = (
            ("changed_tests", "tests", known.tests),
            ("diff('next_unasked')", "unasked", unasked(known.changes)),
        )
        keys = "".join(f"  {key(action)} {label}" for action, label, any_ in ways if any_)
        self.frame.summary.show(summary_of(self.review, self.findings, key), keys)
        first, *more = self.all_notices() or [""]
        tail = f"  +{len(more)} more: {key('notices')}" if more else ""
        activity, (first, _, rest) = self.situation.activity, first.partition("\n")
        alarming = activity and activity.trouble and first == activity.line
        tail = tail or (rest and f"  more: {key('notices')}")
        self.notices.show(
            line(first and f"● {first}", "bold $text-error" if alarming else ""), tail
        )
        self.page.update_hints()

    def _who(self) -> Content:
        actor = self.situation.actor
        waits = self.waiting_worker and f"{self.waiting_worker} is waiting · "
        return line(f"{waits}as {actor}", "$text-muted") if actor else Content()

    def note_problem(self, error: RereviewError) -> None:
        self.situation.problem = error.message
        self.show_status()
