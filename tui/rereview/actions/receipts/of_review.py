"""A review's receipts: checking them in place, exporting them, and the tracker comment."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rereview.actions.log.ledger import load
from rereview.actions.log.trusted_signers import trunk_commit
from rereview.actions.receipts.of_folder import named_pins
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import patch_bytes
from rereview.workspace.receipts.appending import ensure_audit_key
from rereview.workspace.receipts.bundle import write_bundle
from rereview.workspace.receipts.reading import autofix_evidence
from rereview.workspace.trust.signers import (
    SHARED_SIGNERS,
    committed_signers,
    own_signers,
    read_signers,
)
from rereview_core.autofix.attempts import attempts_at
from rereview_core.canonical import sha256_hex
from rereview_core.errors import BadInput, Mismatch, NotFound, Unavailable
from rereview_core.receipts.allowed_signers import Signer, faults_in
from rereview_core.receipts.checks import Pins
from rereview_core.receipts.comment import tracker_comment
from rereview_core.receipts.envelope import Receipt
from rereview_core.receipts.in_place import require_spine, verify_log
from rereview_core.receipts.issuing import bound_finding
from rereview_core.receipts.logged import Logged, bundle_files
from rereview_core.receipts.report import Report
from rereview_core.receipts.spine_audit import hash_prefix
from rereview_core.receipts.verification import verify_autofix
from rereview_core.review.state import Review


class Comment(NamedTuple):
    text: str
    receipt: Receipt


def verify_review(
    workspace: Workspace,
    name: str,
    *,
    journal_head: str | None = None,
    signer_files: Sequence[str] = (),
    expect_head: str | None = None,
) -> list[Report]:
    """A report for each chain, oldest first. The last one speaks for the whole review."""
    review = load(workspace, name)
    pins = _pins(workspace, review, signer_files)
    *earlier, last = verify_log(
        review, lambda one: _diff(workspace, one), pins, journal_head, hash_prefix(expect_head)
    )
    notes = [] if signer_files else _pins_not_in_force(workspace, pins)
    notes += faults_in(pins.signers)
    return [*earlier, last._replace(notes=(*last.notes, *notes))]


def has_review(workdir: Path, name: str) -> bool:
    try:
        load(Workspace.open(workdir), name)
    except (BadInput, NotFound):
        return False
    return True


def verify_finding_autofix(
    workspace: Workspace,
    name: str,
    label: str,
    workdir: Path | None = None,
    *,
    signer_files: Sequence[str] = (),
    expect_head: str | None = None,
) -> Report:
    """Check the finding's latest autofix receipt, in the main checkout unless told otherwise."""
    review = load(workspace, name)
    finding = review.finding(label)
    now, attempts = bound_finding(finding), attempts_at(review, finding)
    bound = attempts[-1].finding if attempts else now
    workdir = workdir or workspace.repository.main_checkout
    evidence = autofix_evidence(workdir, bound.hash, hash_prefix(expect_head))
    report = verify_autofix(evidence, bound, _pins(workspace, review, signer_files))
    amended = [f"{finding.label} was amended since; the receipt binds it as it was."]
    return report._replace(notes=(*report.notes, *(amended if bound != now else ())))


def export_receipts(workspace: Workspace, name: str, folder: Path) -> Receipt:
    """Write the current chain as a bundle, and return its last receipt."""
    review = load(workspace, name)
    _intact_report(workspace, review)
    spine = require_spine(review)
    diff = _diff(workspace, spine[-1])
    if diff is None:
        raise Unavailable(
            "diff-missing",
            f"This clone has neither the diff that {name}'s last receipt binds nor its commits. "
            "Run `rereview sync`, or export from the clone that gave the verdict.",
        )
    files = bundle_files(review, spine, diff, ensure_audit_key())
    inside = Path(os.path.realpath(folder)).is_relative_to(workspace.root)
    write_bundle(folder, files, ignored=inside)
    return spine[-1].receipt


def receipt_comment(workspace: Workspace, name: str) -> Comment:
    review = load(workspace, name)
    decisions = _intact_report(workspace, review).passes[-1].decisions
    receipt = require_spine(review)[-1].receipt
    return Comment(tracker_comment(receipt, decisions), receipt)


def _intact_report(workspace: Workspace, review: Review) -> Report:
    """Nothing altered is passed on. Whom to trust is for the receiver to say."""
    report = verify_log(review, lambda one: _diff(workspace, one), Pins())[-1]
    if failure := report.failure:
        raise Mismatch(
            failure.code,
            f"The receipts of {review.name} do not verify ({failure.name}: {failure.reason}). "
            "Run `rereview doctor`, and restore the store from a backup or another clone.",
        )
    return report


def _diff(workspace: Workspace, logged: Logged) -> bytes | None:
    """The bytes that were kept or, if those were withheld, the same bytes made again."""
    kept, version = workspace.store.blob(logged.diff_blob), logged.verdict.version
    if kept is not None or version is None:
        return kept
    commits = version.work.base, version.work.head
    if not all(map(workspace.git.find_commit, commits)):
        return None
    # Another release of git may lay the same change out differently, which is no tampering.
    remade = patch_bytes(workspace.git, *commits)
    return remade if sha256_hex(remade) == logged.diff_blob else None


def _pins(workspace: Workspace, review: Review, signer_files: Sequence[str]) -> Pins:
    if signer_files:
        return named_pins(signer_files)
    own, team = own_signers(workspace.repository.store_folder), _team_signers(workspace, review)
    places = [SHARED_SIGNERS] * bool(team) + ["your own list"] * bool(own)
    return Pins([*team, *own], " or ".join(places))


def _pins_not_in_force(workspace: Workspace, pins: Pins) -> list[str]:
    try:
        on_disk = read_signers(workspace.root / SHARED_SIGNERS)
    except BadInput as error:  # It is not the copy that counts, so it must not stop the check.
        return [error.message]
    if {s.key for s in on_disk if not s.fault} <= {signer.key for signer in pins.signers}:
        return []
    return [
        f"{SHARED_SIGNERS} has signers here that the base lacks. They count once it is committed "
        "there; `rereview trust add --local` counts at once."
    ]


def _team_signers(workspace: Workspace, review: Review) -> list[Signer]:
    """The trunk's, as a base is only its author's claim; but never from the work under review."""
    if workspace.repository.git_dir is None:
        return []
    git, latest = workspace.git, review.latest_version
    trunk = trunk_commit(git)
    fork = git.answer("merge-base", trunk, latest.work.head) if trunk and latest else None
    apart = fork is None or git.is_ancestor(fork, review.base)
    return committed_signers(git, trunk if apart else None) or committed_signers(git, review.base)
