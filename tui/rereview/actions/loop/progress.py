"""A running loop as other processes see it: where it stands, and how to take it over."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rereview.actions.agents.runs import RunNote, StopSignal
from rereview.workspace.context import Workspace
from rereview_core.agents.activity import Progress as Progress
from rereview_core.errors import NotFound, Refused, Unavailable
from rereview_core.loop.ending import APPROVED, TAKEN_OVER, Ending
from rereview_core.review.state import Review


class ProgressWriter(StopSignal):
    """A loop's side. As an event it is set once the loop is cancelled or taken over."""

    def show(self, progress: Progress) -> None:
        self.note.update(step=progress._asdict())

    def end(self, ending: Ending) -> None:
        headline, _, output = ending.message.partition("\n")
        wanted = ending.reason in (APPROVED, TAKEN_OVER.reason)
        self.note.end("" if wanted else f"stopped ({ending.reason}). {headline}", output)

    @property
    def taken_over(self) -> bool:
        return self.note.asked_to_stop


@contextmanager
def running_alone(
    workspace: Workspace, review: Review, first: Progress, cancel: threading.Event | None
) -> Iterator[ProgressWriter]:
    """Raises Refused if the review has a running loop."""
    note = RunNote(workspace, review.name, "loop")
    with note.held("loop", first._asdict()) as alone:
        if not alone:
            raise loop_is_running(review)
        yield ProgressWriter(note, cancel)


def loop_is_running(review: Review) -> Refused:
    return Refused(
        "loop-running",
        f"A loop is running on {review.name} already. Wait for it, or end it with "
        f"`rereview loop {review.name} --take-over`.",
    )


def loop_progress(workspace: Workspace, review: Review) -> Progress | None:
    """None unless a loop is running on the review. With none, this costs one failed `open`."""
    run = RunNote(workspace, review.name, "loop").read()
    return Progress(**run.step) if run and run.going else None


def take_over(workspace: Workspace, review: Review, cancel: threading.Event | None = None) -> None:
    """End the review's loop and wait until it is gone. Its round is then a person's to finish.

    `cancel` ends only the wait: the loop may be stopping already.
    """
    note = RunNote(workspace, review.name, "loop")
    if not note.going:
        raise NotFound("no-loop", f"No loop is running on {review.name}. It is yours already.")
    if not note.stop(cancel):
        raise Unavailable(
            "loop-running",
            f"The loop on {review.name} was asked to stop, and has not yet. If it is "
            "suspended, resume it in its terminal.",
        )
