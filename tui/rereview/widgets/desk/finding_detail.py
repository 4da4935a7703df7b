"""All that is known of one finding: its text, its code then and now, claims and assessments."""

from collections.abc import Iterator
from textwrap import dedent

from textual.content import Content

from rereview.actions.desk.loading import Details
from rereview.widgets.base.safe import block, line, prose, stacked
from rereview_core.github.log import thread_claims
from rereview_core.review.evidence import excerpt
from rereview_core.review.model import Assessment, Finding, Version
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_amendment, grounds_of
from rereview_core.review.transitions import TRANSITIONS
from rereview_core.text import counted

SEVERITY_STYLES = {
    "blocker": "bold $text-error",
    "major": "$text-warning",
    "minor": "$text-secondary",
    "note": "$text-muted",
}
_MAX_CODE_CHARS = 1_500


def finding_detail(
    review: Review, finding: Finding, version: Version | None, known: Details
) -> Content:
    raised = f" on {finding.raised_on.label}" if finding.raised_on else ""
    trust = "" if finding.trusted else ", whose key is not trusted"
    byline = Content.assemble(
        (finding.severity, SEVERITY_STYLES[finding.severity]),
        line(f" · raised{raised} by {finding.raised_by}{trust}", "$text-muted"),
    )
    parts = [stacked([line(finding.title, "bold"), byline])]
    for doubt in (known.doubts.get(finding.id), known.found.late.get(finding.id)):
        if doubt:
            parts.append(line(f"! {doubt[0].upper()}{doubt[1:]}", "$text-warning"))
    if finding.body.strip():
        parts.append(prose(finding.body.strip()))
    if version and (claim := version.claims.get(finding.id)):
        who = f"{version.worker or 'The worker'} claims, on {version.label}"
        parts.append(_titled(who, block(claim, "italic $text-accent")))
    if said := thread_claims(review).get(finding.id):
        parts.append(_titled("GitHub claims", block(said, "italic $text-accent")))
    parts += _code(finding, version, known)
    if finding.repro:
        parts.append(_titled("Reproduce", block(f"$ {finding.repro}", "$text-secondary")))
    if history := list(_history(review, finding, version)):
        parts.append(_titled("History", stacked(history)))
    return stacked(parts, gap=1)


def _titled(title: str, content: Content) -> Content:
    return stacked([line(title, "$text-muted"), content])


def _snippet(code: str, other: str, sign: str = "", style: str = "") -> Content:
    """The lines of `code`, with a sign on those that `other` lacks."""
    rows, kept = excerpt(code, _MAX_CODE_CHARS).split("\n"), set(other.split("\n"))
    shown = dedent("\n".join(rows).expandtabs(4)).split("\n")
    return stacked(
        block(f"│ {text}") if row in kept else block(f"{sign} {text}", style)
        for row, text in zip(rows, shown, strict=True)
    )


def _code(finding: Finding, version: Version | None, known: Details) -> Iterator[Content]:
    if finding.anchor is None or finding.anchored_on is None:
        return
    origin, code = finding.anchored_on, finding.code
    placed = known.found.placed.get(finding.id)
    if placed is None or version is None or placed.location.status in ("same", "moved"):
        title = placed.location.describe() if placed else f"{origin.label} · {finding.anchor}"
        if placed and version and version.id != origin.id:
            title += f" · unchanged since {origin.label}"
        yield _titled(title, _snippet(code, code)) if code else line(title, "$text-muted")
        return
    then = f"Then · {origin.label} · {finding.anchor}"
    yield _titled(then, _snippet(code, placed.code, "-", "$text-error"))
    if placed.location.status == "changed":
        now = f"Now · {version.label} · {placed.location.anchor}"
        yield _titled(now, _snippet(placed.code, code, "+", "$text-success"))
    else:
        unsure = placed.location.unsure
        fate = "No line is a safe match; anchor it anew." if unsure else "It is gone."
        yield _titled(f"Now · {version.label}", line(fate, "$text-warning"))


def _history(review: Review, finding: Finding, shown: Version | None) -> Iterator[Content]:
    told = {a.id: _assessment(review, a) for a in finding.assessments}
    told |= {a.id: line(f"{a.actor} {describe_amendment(finding, a)}") for a in finding.amendments}
    for version in review.versions.values():
        if (claim := version.claims.get(finding.id)) and version is not shown:
            who = version.worker or "the worker"
            told[version.id] = line(f"{version.label} {who} claimed: {claim}", "$text-muted")
    yield from (told[event.id] for event in review.events if event.id in told)
    if finding.repeats:
        yield line(f"Reported again {counted(len(finding.repeats), 'time')}.", "$text-muted")


def _assessment(review: Review, assessment: Assessment) -> Content:
    style = "$text-error" if TRANSITIONS[assessment.transition].to_open else "$text-success"
    trust = "" if assessment.trusted else " (not trusted)"
    return Content.assemble(
        line(f"{assessment.version.label} "),
        (assessment.transition, f"bold {style}"),
        line(f" · {assessment.assessor}{trust} · {grounds_of(review, assessment)}"),
    )
