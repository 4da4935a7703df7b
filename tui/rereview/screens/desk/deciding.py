"""Deciding findings: the panel under the code, assessing, confirming, and taking back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
from rereview_core.desk.decision import Item, transitions_by_digit
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.text import listed


@dataclass
class Deciding:
    desk: Desk
    cursor: FindingCursor
    comparing: Comparing
    dialogs: Dialogs
    job: LongJob

    # The assessments that were recorded together here, which one undo takes back together.
    _batches: list[set[str]] = field(default_factory=list)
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
        if not transitions_by_digit(findings):
            self.desk.tell("No transition applies to all the marked findings. Mark fewer.")
            return
        self.comparing.go_to_subject()
        self.desk.turned_to_findings = True
        self.dialogs.open(
            "assess:AssessForm", findings, digit, then=partial(self._decided, findings)
        )

    def takes_digit(self, digit: int) -> bool:
        desk = self.desk
        findings = desk.findings.to_decide or [*filter(None, [desk.findings.first])]
        return desk.below.display and digit in transitions_by_digit(findings)

    def show_panel(self) -> None:
        """The evidence is in sight before any key is pressed for it."""
        desk = self.desk
        desk.lay_out()
        if not desk.deciding or not (version := desk.version):
            return
        findings = desk.findings.to_decide
        desk.below.border_title = desk.heading_for(findings) if findings else "Sorting findings…"
        desk.below.border_subtitle = "first a digit; then a note if you like, and enter"
        desk.panel.show_findings(findings, desk.said_of(findings))
        desk.panel.picker.show(transitions_by_digit(findings))
        if not desk.findings.followed:  # Gathering would follow the same code a second time.
            desk.panel.show_evidence(None)
            self._shown = ((), None, None)
        elif self._shown != (wanted := (findings, version, desk.review)):
            from rereview.actions.desk.deciding import evidence_for

            if [f.id for f in findings] != [f.id for f in self._shown[0]]:
                desk.panel.show_evidence(None)
            self._shown = wanted
            gather = partial(evidence_for, desk.workspace, desk.review, version, findings)
            desk.page.perform(gather, self._take_evidence, desk.note_problem, latest="evidence")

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

        def work() -> list[Undone]:
            taken = [undo(desk.workspace, desk.review_name)]
            together = next((ids for ids in self._batches if taken[0].event in ids), set())
            taken += [
                undo(desk.workspace, desk.review_name) for _ in together - taken[0].review.undone
            ]
            return taken

        def undone(taken: list[Undone]) -> None:
            last = taken[-1]
            self.comparing.take(last.review)
            if finding := last.review.findings_by_label.get(last.finding):
                self.cursor.select(finding.id)
            labels = listed(one.finding for one in reversed(taken))
            desk.tell(f"Took back {f'the assessments of {labels}' if taken[1:] else last.what}.")

        desk.page.perform(work, undone, lambda error: desk.tell(error.message), holds_keys=True)

    @binding(
        "C",
        "Confirm every closed finding whose grounds still stand",
        "confirm",
        when=lambda self: "to confirm" in self.desk.findings.needs.values(),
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
            if assessed.findings and desk.page.is_current:  # Or a form is open on the selection.
                self._move_on()

        self.job.run("Checking the closed findings", work, confirmed)

    @binding("I", "Read the selected finding's evidence and command output")
    def action_output(self) -> None:
        desk = self.desk
        if finding := desk.findings.selected:
            notice = partial(Notice, f"Evidence for {finding.label}")
            read = partial(evidence_text, desk.workspace, finding, desk.version)
            desk.page.perform(read, lambda text: desk.page.app.push_screen(notice(text)))

    def _take_evidence(self, items: list[Item]) -> None:
        """A closed finding is up because its fix has changed, so that is the code to look at."""
        desk, finding = self.desk, self.desk.findings.selected
        first_sight = not desk.panel.items
        desk.panel.show_evidence(items)
        changed = next((item.anchor for item in items if item.group == "hunk"), None)
        if (
            first_sight
            and changed
            and finding
            and not finding.open
            and finding.id in desk.findings.needs
        ):
            desk.diff.reveal(changed)

    def _decided(self, findings: Sequence[Finding], review: Review) -> None:
        self._batches.append({review.findings[one.id].assessments[-1].id for one in findings})
        self._move_on()

    def _move_on(self) -> None:
        self.cursor.unmark()
        if self.desk.findings.selected not in self.desk.findings.waiting:
            self.cursor.select_undecided()

    @property
    def _can_undo(self) -> bool:
        review = self.desk.review
        kinds = (event.kind for event in reversed(review.events) if event.id not in review.undone)
        last = next(kind for kind in kinds if kind not in ("check", "reply", "undo"))
        return last in ("finding", "amendment", "assessment") and self.desk.judging

    @property
    def _can_assess(self) -> bool:
        desk = self.desk
        in_view = desk.live and desk.findings.selected and desk.version
        return bool(in_view and (desk.findings.waiting or desk.judging))
