"""Deciding findings: assessing one, and confirming those that are closed."""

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
from rereview_core.text import counted, listed


@dataclass
class Deciding:
    desk: Desk
    cursor: FindingCursor
    comparing: Comparing
    dialogs: Dialogs
    job: LongJob

    @binding("a,enter", "Assess the selected finding", "assess", when="_can_assess", writes=True)
    def action_assess(self) -> None:
        if (finding := self.cursor.require()) and self.dialogs.passes(self.desk.review.version):
            self.dialogs.open("assess:AssessForm", finding, then=lambda _: self._move_on())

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
            read = partial(evidence_text, desk.workspace, finding)
            desk.page.perform(read, lambda text: desk.page.app.push_screen(notice(text)))

    def _move_on(self) -> None:
        desk = self.desk
        if not self.cursor.select_undecided():
            keys = f"{desk.page.key_for('approve')} approves, {desk.page.key_for('reject')} rejects"
            opened = counted(len(desk.review.open_findings), "finding")
            desk.page.shell.tell(f"All decided, with {opened} open. {keys}.")

    @property
    def _can_assess(self) -> bool:
        desk = self.desk
        in_view = desk.live and desk.findings.selected and desk.version
        return bool(in_view and (desk.findings.waiting or desk.judging))
