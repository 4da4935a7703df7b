"""Ending a round: the verdict, the move to another lane, and the handoff."""

from dataclasses import dataclass
from functools import partial

from rereview.actions.log.sources import source_of
from rereview.actions.monitor import Monitor
from rereview.screens.desk.comparing import Comparing
from rereview.screens.desk.dialogs import Dialogs
from rereview.screens.desk.long_job import LongJob
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.log.moves import ends_in_rejection
from rereview_core.log.rules import check_round_complete
from rereview_core.review.state import Review


@dataclass
class Verdicts:
    desk: Desk
    comparing: Comparing
    dialogs: Dialogs
    job: LongJob

    @binding("R", "Request changes", "reject", when="desk.judging", writes=True)
    def action_reject(self) -> None:
        if self._round_is_complete(approving=False):
            self.dialogs.open(
                "verdict_forms:RejectForm", then=partial(self._after_move, self.desk.waiting_worker)
            )

    @binding("A", "Approve", "approve", when="desk.judging", writes=True)
    def action_approve(self) -> None:
        if self._round_is_complete(approving=True):
            self.dialogs.open(
                "verdict_forms:ApproveForm",
                then=partial(self._after_move, self.desk.waiting_worker),
            )

    @binding(
        "H",
        "See and hand over the worker's prompt",
        "handoff",
        when=lambda self: self.desk.live and not self.desk.judging,
        writes=True,
    )
    def action_handoff(self) -> None:
        self.desk.open("handoff")

    @binding("M", "Move to another lane, or send back", writes=True)
    def action_move(self) -> None:
        self.dialogs.open(
            "verdict_forms:MoveForm", then=partial(self._after_move, self.desk.waiting_worker)
        )

    @binding("L", "Take over the pass of a running loop", writes=True)
    def action_take_over(self) -> None:
        from rereview.actions.loop.progress import take_over

        desk = self.desk

        def taken(_: None) -> None:
            desk.situation.loop = ""
            self.comparing.action_latest()
            desk.page.shell.tell("The loop has stopped. This round is yours.")

        def work(monitor: Monitor) -> None:
            take_over(desk.workspace, desk.review, monitor.cancel)

        self.job.run("Waiting for the loop to stop", work, taken)

    @binding("X", "Carry a pending verdict into Spec Kitty", writes=True)
    def action_write_back(self) -> None:
        source = source_of(self.desk.workspace, self.desk.review)
        work = partial(source.carry_over_again, self.desk.review_name)
        self.job.run(f"Telling {source.title}", work, lambda _: self.desk.page.store_changed())

    def _round_is_complete(self, *, approving: bool) -> bool:
        def check() -> None:
            version = self.desk.version or self.desk.review.version()
            check_round_complete(self.desk.review, version, approving=approving)

        return self.dialogs.passes(check)

    def _after_move(self, waiting: str, review: Review) -> None:
        if review.mirrored:
            self.desk.page.store_changed()  # Spec Kitty serves its own worker.
        elif ends_in_rejection(review) and waiting:
            self.desk.tell(f"The feedback goes to {waiting}, who was waiting for it.")
        elif ends_in_rejection(review):
            self.action_handoff()
