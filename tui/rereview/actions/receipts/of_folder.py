"""Checking receipts in a folder: offline, with no secret and no repository."""

from collections.abc import Sequence
from pathlib import Path

from rereview.workspace.receipts.bundle import is_bundle, reviewed_files, stored_receipts
from rereview.workspace.receipts.reading import autofix_evidence, review_evidence
from rereview.workspace.trust.signers import folder_signers, named_signers, signers_outside
from rereview_core.errors import NotFound
from rereview_core.receipts.allowed_signers import faults_in
from rereview_core.receipts.bindings import BoundFinding
from rereview_core.receipts.bundle import subject_of, verify_bundled, without_subject
from rereview_core.receipts.checks import Pins
from rereview_core.receipts.inputs import Presented
from rereview_core.receipts.report import Report
from rereview_core.receipts.spine_audit import hash_prefix
from rereview_core.receipts.verification import verify_autofix, verify_chain, verify_single
from rereview_core.text import listed


def verify_receipt(
    workdir: Path,
    presented: Presented,
    *,
    chain: bool = False,
    signer_files: Sequence[str] = (),
    expect_head: str | None = None,
    here: Path = Path(),
) -> Report:
    """A mismatch is a report that is not `verified`. Raises NotFound if there is no receipt.

    Without `signer_files`, the signers pinned in the folder `here` count, or else the workdir's.
    """
    pins = _pins(here, workdir, signer_files)
    evidence = review_evidence(workdir, presented.pr_url, hash_prefix(expect_head))
    return _with_faults((verify_chain if chain else verify_single)(evidence, presented, pins), pins)


def verify_bundle(
    folder: Path,
    *,
    pr_url: str | None = None,
    journal_head: str | None = None,
    signer_files: Sequence[str] = (),
    expect_head: str | None = None,
    here: Path = Path(),
) -> Report:
    """As `verify_receipt`, for an export, which holds its own inputs. It cannot pin its signer."""
    if not is_bundle(folder):
        raise NotFound(
            "no-receipt",
            f"'{folder}' holds no receipts. Make a bundle with `rereview receipt export`.",
        )
    pins = named_pins(signer_files) if signer_files else Pins(*signers_outside(here, folder))
    url = pr_url or subject_of(stored_receipts(folder))
    if url is None:
        return without_subject(str(folder))
    evidence = review_evidence(folder, url, hash_prefix(expect_head))
    report = verify_bundled(evidence, url, reviewed_files(folder), pins, journal_head)
    return _with_faults(report, pins)


def verify_autofix_receipt(
    workdir: Path,
    finding: BoundFinding,
    *,
    signer_files: Sequence[str] = (),
    expect_head: str | None = None,
    here: Path = Path(),
) -> Report:
    """As `verify_receipt`. A receipt for a failed gate verifies too: see its `gate_passed`."""
    pins = _pins(here, workdir, signer_files)
    evidence = autofix_evidence(workdir, finding.hash, hash_prefix(expect_head))
    return _with_faults(verify_autofix(evidence, finding, pins), pins)


def named_pins(signer_files: Sequence[str]) -> Pins:
    return Pins(named_signers(signer_files), listed(signer_files, "or"))


def _pins(here: Path, workdir: Path, signer_files: Sequence[str]) -> Pins:
    return named_pins(signer_files) if signer_files else Pins(*folder_signers(here, workdir))


def _with_faults(report: Report, pins: Pins) -> Report:
    return report._replace(notes=(*report.notes, *faults_in(pins.signers)))
