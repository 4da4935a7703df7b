"""Deciding findings: the panel under the code, assessing, confirming, and taking back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from rereview.actions.monitor import Monitor
from rereview.screens.base.questions import Notice
from rereview.screens.desk.comparing import Comparing
from rereview.screens.desk.cursor import FindingCursor
from rereview.screens.desk.dialogs import Dialogs
from rereview.screens.desk.evidence_text import evidence_text
from rereview.screens.desk.long_job import LongJob
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.desk.decision import common_transitions
from rereview_core.errors import RereviewError
from rereview_core.review.model import Finding
from rereview_core.text import listed


@dataclass
class Deciding:
    desk: Desk
    cursor: FindingCursor
    comparing: Comparing
    dialogs: Dialogs
    job: LongJob

    _shown: tuple[Sequence[Finding], object, object] = ((), None, None)

    @binding(
        "a,enter",
        "Assess the selected finding; a digit also picks the transition",
        "assess",
        when="_can_assess",
        writes=True,
    )
    def action_assess(self, digit: int = 0) -> None:
        if not self.cursor.require() or not self.dialogs.passes(self.desk.review.version):
            return
        findings = self.desk.findings.to_decide
        if not common_transitions(findings):
            self.desk.tell("No transition applies to all the marked findings. Mark fewer.")
            return
        self.comparing.leave_commit()
        self.desk.turned_to_findings = True
        self.dialogs.open("assess:AssessForm", findings, digit, then=lambda _: self._move_on())

    def takes_digit(self, digit: int) -> bool:
        desk = self.desk
        return desk.below.display and digit <= len(common_transitions(desk.findings.to_decide))

    def show_panel(self) -> None:
        """The evidence is in sight before any key is pressed for it."""
        desk = self.desk
        desk.lay_out()
        if not desk.deciding or not (version := desk.version):
            return
        findings = desk.findings.to_decide
        desk.below.border_title = desk.heading_for(findings)
        desk.panel.show_thread(desk.said_of(findings))
        desk.panel.picker.show(common_transitions(findings))
        if not desk.findings.followed:  # Gathering would follow the same code a second time.
            desk.panel.show_evidence(None)
            self._shown = ((), None, None)
        elif self._shown != (wanted := (findings, version, desk.review)):
            from rereview.actions.desk.deciding import evidence_for

            if [f.id for f in findings] != [f.id for f in self._shown[0]]:
                desk.panel.show_evidence(None)
            self._shown = wanted
            gather = partial(evidence_for, desk.workspace, desk.review, version, findings)
            desk.page.perform(
                gather, desk.panel.show_evidence, desk.note_problem, latest="evidence"
            )

    @binding(
        "u",
        "Take back your last finding, edit or assessment",
        "undo",
        when="_can_undo",
        writes=True,
    )
    def action_undo(self) -> None:
        from rereview.actions.review.undoing import Undone, undo

        desk = self.desk

        def undone(result: Undone) -> None:
            self.comparing.take(result.review)
            if finding := result.review.findings_by_label.get(result.finding):
                self.cursor.select(finding.id)
            desk.tell(f"Took back {result.what}.")

        def refused(error: RereviewError) -> None:
            desk.tell(error.message)
            if error.code == "nothing-to-undo":
                self.cursor.select_undecided()  # What this key did before there was an undo.

        desk.page.perform(
            partial(undo, desk.workspace, desk.review_name), undone, refused, holds_keys=True
        )

    @binding(
        "C",
        "Confirm every closed finding whose grounds still stand",
        "confirm",
        when=lambda self: any(not finding.open for finding in self.desk.findings.waiting),
        writes=True,
    )
    def action_confirm(self) -> None:
        from rereview.actions.review.assessing import Assessed, confirm

        desk = self.desk
        if not self.dialogs.passes(desk.review.version) or not (version := desk.version):
            return

        def work(monitor: Monitor) -> Assessed:
            given = (desk.review_name, desk.workspace.actor, version.label)
            return confirm(desk.workspace, *given, monitor=monitor)

        def confirmed(assessed: Assessed) -> None:
            self.comparing.take(assessed.review)
            held = listed(finding.label for finding in assessed.findings) or "nothing"
            closed = (
                pair for pair in assessed.left_out.items() if not desk.review.finding(pair[0]).open
            )
            doubts = "".join(f"\n{label} needs a look: {why}." for label, why in closed)
            desk.page.shell.tell(f"Confirmed {held}.{doubts}")
            if assessed.findings:
                self._move_on()

        self.job.run("Checking the closed findings", work, confirmed)

    @binding("I", "Read the selected finding's evidence and command output")
    def action_output(self) -> None:
        desk = self.desk
        if finding := desk.findings.selected:
            notice = partial(Notice, f"Evidence for {finding.label}")
            read = partial(evidence_text, desk.workspace, finding, desk.version)
            desk.page.perform(read, lambda text: desk.page.app.push_screen(notice(text)))

    def _move_on(self) -> None:
        self.cursor.unmark()
        if self.desk.findings.selected not in self.desk.findings.waiting:
            self.cursor.select_undecided()

    @property
    def _can_undo(self) -> bool:
        last = self.desk.review.events[-1]
        return last.kind in ("finding", "amendment", "assessment") and self.desk.judging

    @property
    def _can_assess(self) -> bool:
        desk = self.desk
        in_view = desk.live and desk.findings.selected and desk.version
        return bool(in_view and (desk.findings.waiting or desk.judging))
