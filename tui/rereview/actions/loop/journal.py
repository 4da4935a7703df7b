"""Binding a fixer's own account of its steps to the version that it made."""

from rereview.actions.review.submitting import NewVersion
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview_core.review.model import Version
from rereview_core.review.state import Review


def with_journal(home: Workspace, review: Review, fixed: Version, journal: str) -> NewVersion:
    """What to submit after a fix of `fixed`.

    A journal is whole only once the fixer has ended. So if the fixer submitted for itself, its
    version is handed in once more, with what it said of each finding.
    """
    if not journal:
        return NewVersion()
    new, own = NewVersion(journal=(journal, "The fixer's transcript")), review.version()
    if own.id == fixed.id:
        return new
    label = {key: finding.label for key, finding in review.findings.items()}
    lines_stand = take_snapshot(home.repository).tree == own.work.tree
    return new._replace(
        worker=own.worker,
        claims={label[key]: claim for key, claim in own.claims.items()},
        cites={label[key]: [*map(str, places)] for key, places in own.cites.items() if lines_stand},
        proofs={label[key]: proof for key, proof in own.proofs.items()},
    )
