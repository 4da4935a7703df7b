"""Recording an import that was previewed, and closing findings on the evidence of a scan."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview.actions.imports.preview import Item, Preview
from rereview.actions.log.ledger import Edit, editing
from rereview.actions.review.assessing import Decision, judge
from rereview.workspace.context import Workspace
from rereview_core.canonical import Json, sha256_hex
from rereview_core.errors import Refused
from rereview_core.imports.claims import as_remark, news_of
from rereview_core.imports.kept import keeping
from rereview_core.imports.limits import check_finding_count
from rereview_core.imports.model import Claim
from rereview_core.log import drafts
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review
from rereview_core.text import counted, encode_source, listed


class Closing(NamedTuple):
    """Who says that the scan shows these findings fixed."""

    labels: Sequence[str]
    assessor: str
    self_review: str = ""


class Imported(NamedTuple):
    review: Review
    # Each item that was recorded, with the finding that it became or attached to.
    findings: dict[Item, Finding]
    fixed: list[Finding]


def record_import(
    workspace: Workspace, preview: Preview, closing: Closing | None = None
) -> Imported:
    """Store the whole source and every item that was not dropped, in one transaction."""
    items = [item for item in preview.items if not item.dropped]
    check_finding_count(sum(item.repeats is None for item in items))
    new_findings = preview.files.new_findings([item.candidate for item in items])
    judgements = _judge(workspace, preview, closing) if closing else {}
    with editing(workspace, preview.review.name, preview.review) as edit:
        review, version = edit.review, preview.version
        _check_not_overtaken(review, preview, items)
        _keep_source(edit, preview, items)
        findings = {
            item: _record(edit, preview, item, new._replace(origin=_origin(preview, item, new)))
            for item, new in zip(items, new_findings, strict=True)
        }
        note_claims(
            edit,
            version,
            {
                review.findings[preview.by_label[label].id]: claim
                for label, claim in preview.claims.items()
            },
        )
        for finding_id, judgement in judgements.items():
            assert version is not None
            edit.append(drafts.assessment(review, version, review.findings[finding_id], judgement))
    return Imported(review, findings, [review.findings[key] for key in judgements])


def check_closing(preview: Preview, closing: Closing) -> None:
    """Raises Refused unless the scan shows every one of the findings fixed."""
    doubts = preview.doubt_that_fixed([preview.review.finding(label) for label in closing.labels])
    if doubted := {label: doubt for label, doubt in doubts.items() if doubt}:
        causes = " ".join(f"{label}: {doubt}." for label, doubt in doubted.items())
        raise Refused(
            "bad-evidence",
            f"This is no evidence of a fix. {causes} Leave out {listed(doubted)}, or use "
            "`rereview assess` with other evidence.",
            tuple(doubted),
        )


def tally(items: Sequence[Item]) -> str:
    """`2 new findings and 1 repeat`."""
    kept = [item for item in items if not item.dropped]
    repeats = sum(item.repeats is not None for item in kept)
    counts = ((len(kept) - repeats, "new finding"), (repeats, "repeat"))
    return listed(counted(count, noun) for count, noun in counts if count) or "no findings"


def _check_not_overtaken(review: Review, preview: Preview, items: Sequence[Item]) -> None:
    titles = {item.candidate.title for item in items}
    for finding in review.findings.values():
        if finding.id not in preview.review.findings and finding.title in titles:
            raise Refused(
                "overtaken",
                f"{finding.raised_by} has just raised {finding.label}, which is in this import. "
                "Nothing was recorded: import it again, and the repeat will attach.",
            )


def _keep_source(edit: Edit, preview: Preview, items: Sequence[Item]) -> None:
    is_prose = preview.reading.prose == preview.text
    report = "" if is_prose else edit.workspace.store.put_blob(encode_source(preview.text))
    summary = f"imported {tally(items)} from {preview.origin}"
    edit.append(keeping(summary, preview.reading.prose, report))


def _origin(preview: Preview, item: Item, new: drafts.NewFinding) -> Json:
    candidate = item.candidate
    origin = {
        "format": preview.format,
        "scan": preview.reading.is_scan,
        "tools": list(preview.reading.tools),
        "rule": candidate.rule,
        "source_line": candidate.source_line,
    }
    return origin if candidate.anchor == new.anchor else origin | {"at": candidate.anchor}


def _record(edit: Edit, preview: Preview, item: Item, new: drafts.NewFinding) -> Finding:
    review = edit.review
    if item.repeats is None:
        return review.findings[edit.append(drafts.raising(review, preview.version, new)).id]
    finding = review.findings[preview.by_label[item.repeats].id]
    claim = preview.claims.get(item.repeats)
    if not (claim and claim.passage.source_line == item.candidate.source_line):
        attach(edit, preview.version, finding, new, news_of(finding, item.candidate))
    return finding


def attach(
    edit: Edit, version: Version | None, finding: Finding, new: drafts.NewFinding, news: str = ""
) -> None:
    """Record a repeat, unless the very same was recorded before."""
    again = (version and version.id, new.title, new.body)
    if news or all(again != (r.version, r.title, r.body) for r in finding.repeats):
        origin = (new.origin or {}) | ({"news": news} if news else {})
        edit.append(drafts.repetition(finding, version, new._replace(origin=origin)))


def note_claims(edit: Edit, version: Version | None, claims: Mapping[Finding, Claim]) -> None:
    for finding, claim in claims.items():
        attach(edit, version, finding, as_remark(claim))


def _judge(
    workspace: Workspace, preview: Preview, closing: Closing
) -> dict[str, drafts.NewAssessment]:
    review = preview.review
    version = preview.version or review.version()
    check_closing(preview, closing)
    results = counted(len(preview.reading.candidates), "result")
    scan = Evidence(
        "scan",
        version.work.head,
        summary=f"not among the {results} of {preview.origin}",
        output=sha256_hex(encode_source(preview.text)),
        passed=True,
    )
    decision = Decision("fixed", closing.assessor, self_review=closing.self_review, captured=[scan])
    return judge(workspace, review, version, closing.labels, decision)
