"""All that is known of one finding: its text, its code then and now, thread and checks."""

from collections.abc import Iterator
from textwrap import dedent

from textual.content import Content

from rereview.actions.desk.details import Details
from rereview.widgets.base.markdown import inline, markdown
from rereview.widgets.base.safe import block, diff_lines, line, stacked
from rereview_core.checks.statuses import FAILED, PROVEN, REGRESSED, STATUSES
from rereview_core.checks.weakness import weaknesses
from rereview_core.conversation.threads import Message, thread_of
from rereview_core.github.log import thread_claims
from rereview_core.review.evidence import excerpt
from rereview_core.review.model import Assessment, CheckResult, Finding, Version
from rereview_core.review.revisions import text_changes
from rereview_core.review.state import Review
from rereview_core.review.suggestions import split_suggestion
from rereview_core.review.timeline import describe_amendment, grounds_of
from rereview_core.review.transitions import TRANSITIONS
from rereview_core.text import counted, visible_line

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
    byline = weight_of(finding) + line(
        f" · raised{raised} by {finding.raised_by}{trust}", "$text-muted"
    )
    parts = [stacked([title_of(finding).stylize("bold"), byline])]
    parts += cautions(finding, version, known)
    words, suggested = split_suggestion(finding.body)
    if words:
        parts.append(markdown(words))
    if suggested is not None:
        parts.append(_titled("Suggested", suggestion_diff(finding.code, suggested)))
    if thread := thread_rows(review, finding):
        parts.append(_titled("Thread", stacked(thread)))
    if version and (results := finding.results_on(version)):
        parts.append(_titled(f"Checked on {version.label}", stacked(map(_result, results))))
    parts += _code(finding, version, known)
    if finding.also:
        parts.append(_titled("Also at", stacked(line(str(place)) for place in finding.also)))
    if finding.repro:
        parts.append(_titled("Reproduce", block(f"$ {finding.repro}", "$text-secondary")))
    if version and (proof := version.proofs.get(finding.id)):
        parts.append(_titled("The worker's proof", block(f"$ {proof}", "$text-secondary")))
    if history := list(_history(review, finding)):
        parts.append(_titled("History", stacked(history)))
    return stacked(parts, gap=1)


def title_of(finding: Finding) -> Content:
    return inline(visible_line(finding.title))


def weight_of(finding: Finding) -> Content:
    return Content.styled(finding.weight, SEVERITY_STYLES.get(finding.weight, "$text-accent"))


def cautions(finding: Finding, version: Version | None, known: Details) -> list[Content]:
    check = finding.check_on(version)
    # A regression is shown as such, and is worse than weak.
    regressed = check is not None and check.status == REGRESSED
    reasons = weaknesses(finding, version) if version and not regressed else ()
    weak = (f"weak evidence: {why}" for why in reasons)
    doubts = (known.doubts.get(finding.id), *known.found.remarks(finding), *weak)
    return [line(f"! {doubt[0].upper()}{doubt[1:]}", "$text-warning") for doubt in doubts if doubt]


def thread_rows(review: Review, finding: Finding | None) -> list[Content]:
    """All that was said of a finding, or with None of the review, oldest first."""
    earlier = {one.id: one.label for one in list(review.versions.values())[:-1]}
    rows = [
        _message(
            said._replace(act=f"claimed on {earlier[said.id]}") if said.id in earlier else said
        )
        for said in thread_of(review, finding)
    ]
    if finding and (claim := thread_claims(review).get(finding.id)):
        rows.append(_message(Message("", "GitHub", claim, "claims", True)))
    return rows


def suggestion_diff(code: str, suggested: str) -> Content:
    rows = [row for row in text_changes(code, suggested) if not row.startswith("@")]
    return diff_lines(f"{row[0]} {row[1:]}" for row in rows)


def _message(said: Message) -> Content:
    style = (
        "$text-warning"
        if said.act in ("asks", "disputes")
        else "$text-accent"
        if said.by_worker
        else "$text-muted"
    )
    head = f"{said.actor} ({said.act})" if said.act in TRANSITIONS else f"{said.actor} {said.act}"
    return line(f"{head}: ", f"bold {style}") + markdown(said.text.strip())


def _result(result: CheckResult) -> Content:
    style = "$text-error" if result.status in FAILED else "$text-warning"
    status = (result.status, f"bold {'$text-success' if result.status == PROVEN else style}")
    why = block(f"\n{result.why or STATUSES[result.status]}", "$text-muted")
    return Content.assemble(status, line(f" $ {result.command}"), why)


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
    if finding.about:
        yield _titled(f"On {finding.about}", _snippet(finding.code, finding.code))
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


def _history(review: Review, finding: Finding) -> Iterator[Content]:
    told = {a.id: _assessment(review, a) for a in finding.assessments}
    told |= {a.id: line(f"{a.actor} {describe_amendment(finding, a)}") for a in finding.amendments}
    yield from (told[event.id] for event in review.events if event.id in told)
    if finding.repeats:
        yield line(f"Reported again {counted(len(finding.repeats), 'time')}.", "$text-muted")


def _assessment(review: Review, assessment: Assessment) -> Content:
    style = "$text-error" if TRANSITIONS[assessment.transition].to_open else "$text-success"
    trust = "" if assessment.trusted else " (not trusted)"
    grounds = grounds_of(review, assessment._replace(note=""))  # The note is in the thread.
    return Content.assemble(
        line(f"{assessment.version.label} "),
        (assessment.transition, f"bold {style}"),
        line(f" · {assessment.assessor}{trust}{grounds and f' · {grounds}'}"),
    )
