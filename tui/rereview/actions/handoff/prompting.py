"""Building a worker's prompt, and recording that it was handed over."""

import errno
import os
from collections.abc import Callable
from typing import NamedTuple

from rereview.actions.handoff import checkout_state
from rereview.actions.handoff.checkout_state import WorkerCheckout
from rereview.actions.handoff.warnings import restore_records, warnings_for_worker
from rereview.actions.log.ledger import editing, load, write_lock
from rereview.actions.log.sources import source_of
from rereview.actions.tracking.following import place_findings
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import write_failure
from rereview_core.errors import BadInput, Refused
from rereview_core.handoff.entries import failures
from rereview_core.handoff.prompt import Prompt, Request, build_prompt, handoff_draft, handoff_lanes
from rereview_core.handoff.warnings import FallThrough
from rereview_core.names import parse_person
from rereview_core.review.state import Review
from rereview_core.text import decode_source

# How long a text is to its reader, if that does not count characters.
Measure = Callable[[str], int]
_ROOM_TO_RECORD = 256 * 1024


class Delivery(NamedTuple):
    """A prompt that is ready to go. All that it holds stays owed until `record` is called."""

    workspace: Workspace
    review: Review
    prompt: Prompt
    checkout: WorkerCheckout

    @property
    def lane(self) -> str:
        """The review's, once this is recorded."""
        hops = [] if self.review.mirrored else handoff_lanes(self.review)
        return hops[-1] if hops else self.review.lane

    def record(self) -> Review:
        """Call it once the last byte has been written to the worker."""
        workspace = self.workspace
        with editing(workspace, self.review.name, self.review) as edit:
            restore_records(workspace, edit.review)
            blob = workspace.store.put_blob(self.prompt.text.encode())
            stood = checkout_state.keep_checkout_state(workspace, self.checkout)
            edit.append(handoff_draft(edit.review, self.prompt, blob, stood))
        return edit.review


def preview_handoff(
    workspace: Workspace, review: Review, request: Request, measure: Measure = len
) -> Prompt:
    """Exactly what a delivery would give now. Nothing is recorded."""
    worker = parse_person(request.worker, "worker")
    request = request._replace(
        worker=worker,
        folder=str(checkout_state.folder_for(workspace, review, worker) or ""),
        outputs=_outputs(workspace, review),
    )
    warnings = warnings_for_worker(workspace, review)
    if request.continuing:  # It is about to get them, or they are the reviewer's drafts.
        warnings = [warning for warning in warnings if warning.code != "unsent-findings"]
    if review.mirrored:
        command = source_of(workspace, review).submit_command(review)
        request = request._replace(submit_command=command)
    limit = request.max_chars
    while True:
        prompt = _built(workspace, review, request, warnings)
        if limit is None or (size := measure(prompt.text)) <= limit:
            return prompt
        request = request._replace(max_chars=len(prompt.text) * limit // size)


def prepare_handoff(
    workspace: Workspace, name: str, request: Request, measure: Measure = len
) -> Delivery:
    review, checkout = look_for_worker(workspace, name, request.worker)
    return Delivery(
        workspace, review, preview_handoff(workspace, review, request, measure), checkout
    )


def hand_off(
    workspace: Workspace, name: str, request: Request, expected: str | None = None
) -> tuple[Review, Prompt]:
    """Prepare and record at once, for a prompt that cannot fail to arrive.

    `expected` is a preview's text: if the prompt is no longer that, nothing is recorded.
    """
    delivery = prepare_handoff(workspace, name, request)
    if expected not in (None, delivery.prompt.text):
        raise Refused("overtaken", "The review has just changed. Read the new handoff first.")
    return delivery.record(), delivery.prompt


def look_for_worker(workspace: Workspace, name: str, worker: str) -> tuple[Review, WorkerCheckout]:
    worker, review = parse_person(worker, "worker"), load(workspace, name)
    # A store that could not record the delivery says so now, before a prompt is printed.
    with write_lock(workspace):
        disk = os.statvfs(workspace.store.folder)
        if disk.f_blocks and disk.f_bfree * disk.f_frsize < _ROOM_TO_RECORD:
            raise write_failure(workspace.store.path, OSError(errno.ENOSPC, "disk full"))
    return review, checkout_state.look_at_checkout(workspace, review, worker)


def _built(
    workspace: Workspace, review: Review, request: Request, warnings: list[FallThrough]
) -> Prompt:
    try:
        version = review.latest_version
        placed = place_findings(workspace, review.open_findings, version) if version else {}
        return build_prompt(review, request, placed, warnings)
    except BadInput:
        raise
    except Exception as error:  # noqa: BLE001 (whatever went wrong, the worker gets the feedback)
        cause = f"the fix prompt could not be built: {str(error).rstrip('.') or repr(error)}."
        advice = "The findings follow as they were raised, and then the full brief."
        failure = FallThrough("render-failed", review.name, cause, advice)
        return build_prompt(review, request, None, [failure, *warnings])


def _outputs(workspace: Workspace, review: Review) -> dict[str, str]:
    hashes = (key for finding in review.findings.values() for key in failures(review, finding))
    return {key: decode_source(workspace.store.blob(key) or b"") for key in hashes if key.isascii()}
