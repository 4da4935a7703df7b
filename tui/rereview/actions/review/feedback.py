"""Turning a rejection's text into findings, so that the next round must answer it."""

from rereview.actions.imports.anchoring import VersionFiles
from rereview.actions.imports.recording import attach, note_claims
from rereview.actions.log.ledger import Edit
from rereview.actions.tracking.locations import locate_findings
from rereview_core.imports.claims import claimed, news_of, still_open
from rereview_core.imports.limits import check_finding_count, check_line_count
from rereview_core.imports.markdown import read_prose
from rereview_core.imports.repeats import known_finding, match_repeats
from rereview_core.log import drafts
from rereview_core.review.model import Version
from rereview_core.review.transitions import DECLINING


def raise_from_feedback(edit: Edit, version: Version | None, text: str) -> None:
    """A repeat of an open or declined finding attaches to it. A fixed one that is back is new."""
    check_line_count(text)
    workspace, review = edit.workspace, edit.review
    files = VersionFiles(workspace, version, workspace.root)
    reading = read_prose(text, requests_changes=True)
    claims = claimed(reading.claims, list(review.findings.values()))
    note_claims(edit, version, claims)
    said = still_open(claims)
    candidates = [files.resolved(c) for c in reading.candidates if c.source_line not in said]
    check_finding_count(len(candidates))
    standing = [f for f in review.findings.values() if f.open or f.state in DECLINING]
    placed = locate_findings(workspace, review, version, standing).placed
    known = [known_finding(f, placed[f.id].location if f.id in placed else None) for f in standing]
    repeated = [
        review.finding(match.label) if match and match.certain else None
        for match in match_repeats(candidates, known)
    ]
    # A rejection must leave the worker something to answer, even if it was declined before.
    insists = all(repeated) and not review.open_findings
    remarks = files.new_findings(candidates)
    for candidate, new, finding in zip(candidates, remarks, repeated, strict=True):
        if finding and not insists:
            attach(edit, version, finding, new, news_of(finding, candidate))
        else:
            edit.append(drafts.raising(review, version, new))
