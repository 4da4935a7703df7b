"""The desk: brief, diff and findings side by side, and all that a reviewer does there."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from textual import events
from textual.screen import Screen

from rereview.actions.checks.consent import accept_command
from rereview.actions.desk.drafting import Drafts
from rereview.screens.base.keymap import Key
from rereview.screens.desk.reading import DeskReading
from rereview_core.errors import Refused, RereviewError
from rereview_core.lanes import ENDED_LANES
from rereview_core.log.moves import ends_in_rejection
from rereview_core.log.rules import check_not_ended, check_round_complete
from rereview_core.review.model import Finding
from rereview_core.review.rounds import Round
from rereview_core.review.state import Review
from rereview_core.text import counted, listed

if TYPE_CHECKING:
    from rereview.actions.review.assessing import Assessed
    from rereview.actions.review.submitting import Submitted
    from rereview.screens.desk.review_form import FormContext

# What the desk of an earlier step refuses.

_WRITES = frozenset(
    [
        "assess",
        "confirm",
        "raise",
        "reject",
        "approve",
        "handoff",
        "amend",
        "reanchor",
        "import",
        "autofix",
        "submit",
        "move",
        "edit_brief",
        "take_over",
        "write_back",
    ]
)


class DeskScreen(DeskReading):
    """Each dialog is imported when it is first opened, which keeps it out of the first frame."""

    _cancel: threading.Event | None = None

    def check_action(self, action: str, _parameters: tuple[object, ...]) -> bool:
        if not self.review.events:
            return action in ("back", "quit")
        return not (self.at_event and action in _WRITES)

    def offers(self, action: str) -> bool:
        if not self.check_action(action, ()):
            return False
        review, version, waiting = self.review, self.version, self.findings.waiting
        live = review.lane not in ENDED_LANES
        judging = live and version is not None and Round(review, version).under_way
        selected = self.findings.selected is not None
        return {
            "assess": live and selected and version is not None and bool(waiting or judging),
            "confirm": any(not finding.open for finding in waiting),
            "raise": live,
            "reject": judging,
            "approve": judging,
            "handoff": live and not judging,
            "next_finding": len(review.findings) > 1,
            "versions": len(review.versions) > 1,
            "receipts": bool(review.verdicts),
            "take_over": bool(self.situation.loop),
            "write_back": any(w.code == "writeback-pending" for w in self.situation.warnings),
        }.get(action, True)

    def offered_keys(self) -> list[Key]:
        """The footer shows the likely next steps; the palette has all that is possible."""
        return [key for key in self.actions if self.check_action(key.action, ())]

    def began(self) -> None:
        """Reopen the dialog that a killed terminal left half filled in."""
        form = None if self.at_event else self._drafts.interrupted()
        kind, _, subject = (form or "").partition(" ")
        if subject in self.review.findings:
            self.select(subject)
        if kind == "raise":
            self.action_raise(resuming=True)
        elif kind in ("assess", "amend", "reject", "move", "edit_brief"):
            getattr(self, f"action_{kind}")()

    def action_back(self) -> None:
        if self._cancel:
            self._cancel.set()
        elif self.step_back():
            return
        elif self.is_first_page:
            from rereview.screens.board.screen import BoardScreen

            self.app.switch_screen(BoardScreen(self.workspace, self.review_name))
        else:
            self.leave()

    def on_unmount(self) -> None:
        if self._cancel:
            self._cancel.set()

    def on_row_list_chosen(self) -> None:
        self.on_row_list_moved()
        if self.check_action("assess", ()):
            self.action_assess()
        elif self.at_event:
            self._say_read_only()

    def on_key(self, event: events.Key) -> None:
        """Only a key that no action took comes here."""
        writes = (key for key in self.actions if key.action in _WRITES)
        if self.at_event and any(event.key in key.keys.split(",") for key in writes):
            self._say_read_only()

    def action_raise(self, resuming: bool = False) -> None:
        from rereview.screens.desk.finding_forms import RaiseForm

        def raised(review: Review) -> None:
            self.diff.clear_selection()
            self.findings.select(next(reversed(review.findings)))

        self._open(RaiseForm(self._form_context(), resuming=resuming), raised)

    def action_amend(self) -> None:
        from rereview.screens.desk.finding_forms import AmendForm

        if finding := self._finding():
            self._open(AmendForm(self._form_context(), finding))

    def action_reanchor(self) -> None:
        from rereview.screens.desk.finding_forms import AmendForm

        if finding := self._finding():
            self._open(AmendForm(self._form_context(), finding, reanchor=True))

    def action_assess(self) -> None:
        from rereview.screens.desk.assess import AssessForm

        if (finding := self._finding()) and self._passes(self.review.version):
            self._open(AssessForm(self._form_context(), finding), lambda _: self._move_on())

    def action_confirm(self) -> None:
        from rereview.actions.review.assessing import Watch, confirm

        if not self._passes(self.review.version) or not (version := self.version):
            return

        def work(progress: Callable[[str], None], cancel: threading.Event) -> Assessed:
            assessor, watch = self.workspace.actor, Watch(progress, cancel)
            return confirm(self.workspace, self.review_name, assessor, version.label, watch=watch)

        def confirmed(assessed: Assessed) -> None:
            self.take(assessed.review)
            held = listed(finding.label for finding in assessed.findings) or "nothing"
            closed = (
                pair for pair in assessed.left_out.items() if not self.review.finding(pair[0]).open
            )
            doubts = "".join(f"\n{label} needs a look: {why}." for label, why in closed)
            self.shell.tell(f"Confirmed {held}.{doubts}")
            if assessed.findings:
                self._move_on()

        self._run_long("Checking the closed findings", work, confirmed)

    def action_approve(self) -> None:
        from rereview.screens.desk.verdict_forms import ApproveForm

        if self._round_is_complete(approving=True):
            self._open(ApproveForm(self._form_context()), self._after_passage)

    def action_reject(self) -> None:
        from rereview.screens.desk.verdict_forms import RejectForm

        if self._round_is_complete(approving=False):
            self._open(RejectForm(self._form_context()), self._after_passage)

    def action_move(self) -> None:
        from rereview.screens.desk.verdict_forms import MoveForm

        self._open(MoveForm(self._form_context()), self._after_passage)

    def action_edit_brief(self) -> None:
        from rereview.screens.desk.brief_form import BriefForm

        self._open(BriefForm(self._form_context()))

    def action_submit(self) -> None:
        from rereview.actions.review.submitting import submit_from_its_worktree

        def submitted(result: Submitted) -> None:
            self.situation.unsubmitted = False
            self.take(result.review)
            self.action_latest()
            label = result.version.label
            self.shell.tell(
                f"Submitted {label}." if result.new else f"Nothing is new since {label}."
            )

        self.perform(partial(submit_from_its_worktree, self.workspace, self.review), submitted)

    def action_handoff(self) -> None:
        from rereview.screens.handoff.screen import HandoffScreen

        self.app.push_screen(HandoffScreen(self.workspace, self.review_name))

    def action_import(self) -> None:
        from rereview.screens.imports.screen import ImportScreen

        label = self.version.label if self.version else None
        self.app.push_screen(ImportScreen(self.workspace, self.review_name, label))

    def action_autofix(self) -> None:
        from rereview.screens.autofix.screen import AutofixScreen

        if finding := self._finding():
            self.app.push_screen(AutofixScreen(self.workspace, self.review_name, finding.label))

    def action_stepper(self) -> None:
        from rereview.screens.handoff.stepper import StepperScreen

        self.app.push_screen(StepperScreen(self.workspace, self.review_name))

    def action_receipts(self) -> None:
        from rereview.screens.receipts.screen import ReceiptsScreen

        self.app.push_screen(ReceiptsScreen(self.workspace, self.review_name))

    def action_take_over(self) -> None:
        from rereview.actions.loop.progress import take_over

        def taken(_: None) -> None:
            self.situation.loop = ""
            self.action_latest()
            self.shell.tell("The loop has stopped. This round is yours.")

        def work(_progress: object, cancel: threading.Event) -> None:
            take_over(self.workspace, self.review, cancel)

        self._run_long("Waiting for the loop to stop", work, taken)

    def action_write_back(self) -> None:
        from rereview.actions.spec_kitty.writeback import write_back

        if self.review.mirrored:
            self._run_long(
                "Telling Spec Kitty",
                partial(write_back, self.workspace, self.review_name),
                lambda _: self.store_changed(),
            )
        else:
            self.shell.tell(f"{self.review_name} is not a Spec Kitty work package.")

    @property
    def _drafts(self) -> Drafts:
        return Drafts(self.workspace, self.review.id)

    def _form_context(self) -> FormContext:
        from rereview.screens.desk.review_form import FormContext

        chosen = self.diff.selection()
        actor = self.situation.actor
        return FormContext(self.workspace, self.review, self.version, actor, self._drafts, chosen)

    def _open(self, form: Screen[Any], then: Callable[[Review], None] | None = None) -> None:
        def closed(review: Review | None) -> None:
            if review:
                self.take(review)
                if then:
                    then(review)

        self.app.clear_notifications()  # They speak of the step before.
        self.app.push_screen(form, closed)

    def _say_read_only(self) -> None:
        self.app.clear_notifications()
        self.shell.tell("The past cannot be changed. Open the desk from the timeline's last step.")

    def _finding(self) -> Finding | None:
        if self.findings.selected is None:
            self.shell.tell(f"There is no finding yet. {self.key_for('raise')} raises one.")
        return self.findings.selected

    def _move_on(self) -> None:
        if not self.select_undecided():
            keys = f"{self.key_for('approve')} approves, {self.key_for('reject')} rejects"
            opened = counted(len(self.review.open_findings), "finding")
            self.shell.tell(f"All decided, with {opened} open. {keys}.")

    def _passes(self, check: Callable[[], object]) -> bool:
        try:
            check_not_ended(self.review)
            check()
        except RereviewError as error:
            self.refused(error)
            return False
        return True

    def _round_is_complete(self, *, approving: bool) -> bool:
        def check() -> None:
            version = self.version or self.review.version()
            check_round_complete(self.review, version, approving=approving)

        return self._passes(check)

    def refused(self, error: RereviewError) -> None:
        """A refusal that names findings lists them, and jumps to the first."""
        from rereview.screens.desk.verdict_forms import refusal_notice

        if isinstance(error, Refused) and error.findings:
            self.select(self.review.finding(error.findings[0]).id)
            self.app.push_screen(refusal_notice(self.review, error))
        else:
            super().refused(error)

    def _after_passage(self, review: Review) -> None:
        if review.mirrored:
            self.action_write_back()  # Spec Kitty serves its own worker.
        elif ends_in_rejection(review):
            self.action_handoff()

    def _run_long(
        self,
        what: str,
        work: Callable[[Callable[[str], None], threading.Event], Any],
        then: Callable[[Any], None],
    ) -> None:
        """Run `work(progress, cancel)` on a thread, showing its progress as a notice."""
        if self._cancel:
            self.shell.tell(f"Wait for this first: {self.situation.busy}.")
            return
        cancel = self._cancel = threading.Event()

        def show(news: str) -> None:
            self.situation.busy = news if self._cancel is cancel else ""
            self.show_status()

        def ended(then: Callable[[Any], None], outcome: Any) -> None:
            self._cancel = None
            show("")
            then(outcome)

        def progress(news: str) -> None:
            self.call_later(show, news)

        show(what)
        self.perform_with_consent(
            partial(accept_command, self.workspace),
            partial(work, progress, cancel),
            partial(ended, then),
            partial(ended, self.refused),
        )
