"""Building a worker's prompt, and recording that it was handed over."""

from collections.abc import Callable

from rereview.actions.handoff.checkout_state import (
    WorkerCheckout,
    keep_checkout_state,
    look_at_checkout,
)
from rereview.actions.handoff.warnings import restore_records, warnings_for_worker
from rereview.actions.log.ledger import editing, load
from rereview.actions.log.sources import source_of
from rereview.actions.tracking.following import place_findings
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput, Refused
from rereview_core.handoff.prompt import Prompt, Request, build_prompt, handoff_draft
from rereview_core.handoff.warnings import FallThrough
from rereview_core.names import parse_person
from rereview_core.review.state import Review


def preview_handoff(workspace: Workspace, review: Review, request: Request) -> Prompt:
    """Exactly what `hand_off` would give now. Nothing is recorded."""
    request = request._replace(worker=parse_person(request.worker, "worker"))
    warnings = warnings_for_worker(workspace, review)
    if review.mirrored:
        command = source_of(workspace, review).submit_command(review)
        request = request._replace(submit_command=command)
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


def hand_off(
    workspace: Workspace, name: str, request: Request, expected: str | None = None
) -> tuple[Review, Prompt]:
    """`expected` is a preview's text: if the prompt is no longer that, nothing is recorded."""

    def compose(review: Review, _checkout: WorkerCheckout) -> Prompt:
        prompt = preview_handoff(workspace, review, request)
        if expected not in (None, prompt.text):
            raise Refused("overtaken", "The review has just changed. Read the new handoff first.")
        return prompt

    return record_handoff(workspace, name, request.worker, compose)


def record_handoff(
    workspace: Workspace,
    name: str,
    worker: str,
    compose: Callable[[Review, WorkerCheckout], Prompt],
) -> tuple[Review, Prompt]:
    """`compose` runs before the store is locked, and again only if the review moved meanwhile."""
    seen = load(workspace, name)
    checkout = look_at_checkout(workspace, seen, parse_person(worker, "worker"))
    prompt = compose(seen, checkout)
    with editing(workspace, name) as edit:
        review = edit.review
        if review.ancestry.heads != seen.ancestry.heads:
            prompt = compose(review, checkout)
        restore_records(workspace, review)
        blob = workspace.store.put_blob(prompt.text.encode())
        edit.append(handoff_draft(review, prompt, blob, keep_checkout_state(workspace, checkout)))
    return review, prompt
