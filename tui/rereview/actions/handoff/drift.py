"""Finding what has changed since a worker's last handoff, and bringing it up to date."""

from typing import NamedTuple

from rereview.actions.handoff.checkout_state import WorkerCheckout, look_at_checkout
from rereview.actions.handoff.prompting import Delivery, Measure, look_for_worker, preview_handoff
from rereview.actions.log.sources import source_of
from rereview.workspace.context import Workspace
from rereview.workspace.git.fingerprints import MAX_TEXT_BYTES
from rereview_core.errors import BadInput
from rereview_core.handoff.budget import AGENT_CHARS
from rereview_core.handoff.drift.checkout import Commit, checkout_drift
from rereview_core.handoff.drift.checkout_state import is_text_map, read_standing
from rereview_core.handoff.drift.log import log_drift, no_handoff
from rereview_core.handoff.drift.model import Drift
from rereview_core.handoff.drift.prompt import resume_lead
from rereview_core.handoff.drift.served import served_drift
from rereview_core.handoff.prompt import Prompt, Request
from rereview_core.json_codec import parse_json
from rereview_core.log.fold import as_of
from rereview_core.names import parse_person
from rereview_core.review.model import Handoff
from rereview_core.review.state import Review
from rereview_core.text import decode_document


class Drifted(NamedTuple):
    in_log: list[Drift]
    in_checkout: list[Drift]
    # What could not be compared, or was compared somewhere else.
    notices: list[str]

    @property
    def items(self) -> list[Drift]:
        return [*self.in_log, *self.in_checkout]


class Resumed(NamedTuple):
    review: Review
    prompt: Prompt
    drifted: Drifted


def find_drift(workspace: Workspace, review: Review, worker: str) -> Drifted:
    """Nothing is recorded."""
    worker = parse_person(worker, "worker")
    return _drift(workspace, review, worker, look_at_checkout(workspace, review, worker))


def prepare_resume(
    workspace: Workspace,
    name: str,
    worker: str,
    max_chars: int | None = AGENT_CHARS,
    measure: Measure = len,
) -> tuple[Delivery, Drifted]:
    """The drift and then a whole handoff. `wait` brings whatever does not fit."""
    review, checkout = look_for_worker(workspace, name, worker)
    drifted = _drift(workspace, review, parse_person(worker, "worker"), checkout)
    request = Request(worker, max_chars, True, resume_lead(drifted.items, max_chars), may_wait=True)
    prompt = preview_handoff(workspace, review, request, measure)
    return Delivery(workspace, review, prompt, checkout), drifted


def resume(
    workspace: Workspace,
    name: str,
    worker: str,
    max_chars: int | None = None,
    measure: Measure = len,
) -> Resumed:
    """Prepare and record at once, for a prompt that cannot fail to arrive."""
    delivery, drifted = prepare_resume(workspace, name, worker, max_chars, measure)
    return Resumed(delivery.record(), delivery.prompt, drifted)


def _drift(workspace: Workspace, review: Review, worker: str, checkout: WorkerCheckout) -> Drifted:
    handoff = review.last_handoff(worker)
    served = list(served_drift(review, source_of(workspace, review).served(review)))
    if handoff is None:
        return Drifted([*served, no_handoff(review, worker)], [], [])
    in_log = [*served, *log_drift(as_of(review, handoff.id), review, worker)]
    then, now = read_standing(handoff.stood), checkout.state
    if now is None:
        why = checkout.problem
    elif then is None:
        why = "The last handoff has no readable record of it."
    elif _from_another_clone(workspace, review, handoff):
        why = "The last handoff was made in another clone."
    else:
        there = checkout.workspace.root
        notices = [] if there == workspace.root else [f"{worker}'s checkout is {there}."]
        return Drifted(in_log, checkout_drift(review, then, now, _Lookups(checkout)), notices)
    return Drifted(in_log, [], [f"The checkout was not compared. {why}"])


def _from_another_clone(workspace: Workspace, review: Review, handoff: Handoff) -> bool:
    signer = next(event.signer for event in review.events if event.id == handoff.id)
    return signer not in workspace.store.local_signers()


class _Lookups:
    def __init__(self, checkout: WorkerCheckout) -> None:
        self._workspace = checkout.workspace
        self._fingerprints = checkout.fingerprints

    def text(self, fingerprint: str) -> str | None:
        return _as_text(self._bytes(fingerprint))

    def file_list(self, fingerprint: str) -> dict[str, str] | None:
        try:
            files = parse_json(self._bytes(fingerprint) or b"")
        except (ValueError, RecursionError):
            return None
        return files if is_text_map(files) and all(map(_is_plain_path, files)) else None

    def fingerprint(self, path: str) -> str:
        return self._fingerprints.of_file(path)

    def committed_text(self, commit: str, path: str) -> str | None:
        return _as_text(self._workspace.git.read_file(commit, path) or b"")

    def has_branch(self, name: str) -> bool:
        return self._workspace.git.find_commit(f"refs/heads/{name}") is not None

    def commits(self, old: str, new: str, path: str = "") -> list[Commit] | None:
        if path and not _is_plain_path(path):
            return None
        asked = ("rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%an%x00%s")
        rows = self._workspace.git.answer(*asked, f"{old}..{new}", "--", *filter(None, [path]))
        if rows is None:
            return None
        return [Commit(*row.split("\0", 2)) for row in rows.split("\n") if row]

    def _bytes(self, fingerprint: str) -> bytes | None:
        known = self._fingerprints.texts.get(fingerprint)
        if known is None and fingerprint.isascii():
            return self._workspace.store.blob(fingerprint)
        return known


def _is_plain_path(path: str) -> bool:
    return not path.startswith("/") and "\0" not in path and ".." not in path.split("/")


def _as_text(data: bytes | None) -> str | None:
    if data is None or len(data) > MAX_TEXT_BYTES:
        return None
    try:
        return decode_document(data, "")
    except BadInput:
        return None
