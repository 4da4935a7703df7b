"""Looking at the checkout that a worker stands in."""

from collections.abc import Iterable, Iterator
from glob import glob
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.git.command import remote_twin
from rereview.workspace.git.fingerprints import Fingerprints
from rereview.workspace.git.repository import worktrees
from rereview.workspace.git.status import Checkout, read_checkout, reading_checkout
from rereview_core.canonical import Json, canonical_json, sha256_hex
from rereview_core.errors import BadInput, RereviewError
from rereview_core.handoff.drift.checkout_state import CheckoutState, own_branch, read_standing
from rereview_core.review.state import Review


class WorkerCheckout(NamedTuple):
    """A checkout as it is now. With no `state`, `problem` says why it could not be read."""

    workspace: Workspace
    fingerprints: Fingerprints
    state: CheckoutState | None = None
    problem: str = ""


def look_at_checkout(workspace: Workspace, review: Review, worker: str) -> WorkerCheckout:
    """A checkout that cannot be read never keeps the feedback from the worker."""
    if workspace.repository.git_dir is None:
        return WorkerCheckout(
            workspace, Fingerprints(workspace.root), problem="It is not under git."
        )
    try:
        with reading_checkout(workspace.repository) as answer:
            # All worktrees share these two.
            named = read_settings(workspace.repository, review.base).instructions
            base_tips = _base_tips(workspace, review.base_ref)
            here = answer()
        return _look(*_workers_checkout(workspace, here, review, worker), named, base_tips)
    except RereviewError as error:
        return WorkerCheckout(workspace, Fingerprints(workspace.root), problem=error.message)


def keep_checkout_state(workspace: Workspace, checkout: WorkerCheckout) -> Json:
    """Store the texts, and return what a handoff records.

    The event does not list them as its blobs, so uncommitted text never leaves this clone.
    """
    for text in checkout.fingerprints.texts.values():
        workspace.store.put_blob(text)
    return checkout.state._asdict() if checkout.state else {"unread": checkout.problem}


def _workers_checkout(
    workspace: Workspace, here: Checkout, review: Review, worker: str
) -> tuple[Workspace, Checkout]:
    """This one, unless the worker is plainly in another: a reviewer often asks from outside."""
    folder = (
        None
        if here.branch and here.branch == own_branch(review)
        else folder_for(workspace, review, worker)
    )
    if folder is None or folder == workspace.root:
        return workspace, here
    there = workspace.in_worktree(folder)
    return there, read_checkout(there.repository)


def folder_for(workspace: Workspace, review: Review, worker: str) -> Path | None:
    """The worktree that has the review's branch, or that the worker was last in; else this one."""
    branch, repository = own_branch(review), workspace.repository
    if repository.git_dir is None:
        return None
    if not (repository.common_dir / "worktrees").is_dir():
        return workspace.root
    trees = [(folder, on) for folder, on in worktrees(workspace.git) if folder.is_dir()]
    found = [folder for folder, on in trees if branch and on == branch]
    handoff = review.last_handoff(worker)
    if handoff and (held := read_standing(handoff.stood)) and not _is_linked(workspace):
        found += [folder for folder, _ in trees[1:] if folder.name == held.worktree]
    return found[0] if found else workspace.root


def _is_linked(workspace: Workspace) -> bool:
    return workspace.repository.git_dir != workspace.repository.common_dir


def _look(
    workspace: Workspace, checkout: Checkout, named: Iterable[str], base_tips: dict[str, str]
) -> WorkerCheckout:
    root, prints = workspace.root, Fingerprints(workspace.root)
    instructions = {path: prints.of_file(real) for path, real in _instruction_files(root, named)}
    files = canonical_json({path: prints.of_file(path) for path in checkout.dirty})
    prints.texts[sha256_hex(files)] = files
    state = CheckoutState(
        root.name if _is_linked(workspace) else "",
        checkout.branch,
        checkout.head,
        base_tips,
        instructions,
        sha256_hex(files),
        len(checkout.dirty),
    )
    return WorkerCheckout(workspace, prints, state)


def _instruction_files(root: Path, named: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each as (its name, the path to read). A link is followed only inside the checkout."""
    for name in named:
        if not name.strip("./") or "\0" in name or name.startswith("/") or ".." in name.split("/"):
            raise BadInput(
                "bad-config",
                f"The setting 'instructions' names '{name}'. Name files in the checkout.",
            )
        for file in _matches(root, name):
            if file.is_file() and file.parent.resolve().is_relative_to(root):
                real = file.resolve()
                yield str(file.relative_to(root)), str(real if real.is_relative_to(root) else file)


def _matches(root: Path, name: str) -> list[Path]:
    if "*" not in name:
        return [root / name]
    return [root / found for found in sorted(glob(name, root_dir=root, recursive=True))]


def _base_tips(workspace: Workspace, ref: str | None) -> dict[str, str]:
    """A fetch moves the base as surely as a commit does, so its twin on the remote counts."""
    if ref is None:
        return {}
    refs = {ref, remote_twin(ref)}
    return {name: tip for name, tip in workspace.git.tips(*refs).items() if name in refs}
