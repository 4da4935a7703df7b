"""How a finding and the standing of a review read on GitHub."""

import re
from collections.abc import Iterator, Sequence

from rereview_core.checks.weakness import weak_findings
from rereview_core.github.comments import EARLIER, REPLIES, REQUIREMENTS, WEAK, joined
from rereview_core.review.anchors import Location
from rereview_core.review.model import Finding, Reply, Verdict
from rereview_core.review.state import Review
from rereview_core.review.suggestions import split_suggestion
from rereview_core.review.timeline import grounds_of
from rereview_core.review.transitions import DEFECT, QUESTION, REQUIREMENT
from rereview_core.text import counted, fenced, listed, visible, visible_line

_SUGGESTION_FENCE = re.compile(r"(?im)^([ \t>]*(?:`{3,}|~{3,}))[ \t]*suggestion\b.*")


def headline(review: Review, verdict: Verdict, commit: str) -> str:
    assert verdict.version is not None
    kinds = [finding.kind for finding in review.open_findings]
    still_open = [counted(kinds.count(DEFECT), "finding")]
    still_open += [counted(kinds.count(QUESTION), "question")] * (QUESTION in kinds)
    what = "Approved" if verdict.approves else "Changes requested"
    own = f" Self-review: {verdict.self_review}" if verdict.self_review else ""
    despite = f" Despite a regression: {verdict.despite}" if verdict.despite else ""
    return visible_line(
        f"**{what}** by {verdict.actor} in round {verdict.number}, on {verdict.version.label} "
        f"({commit[:10] or 'not committed'}), with {listed(still_open)} open.{own}{despite}"
    )


def on_its_lines(finding: Finding, place: Location) -> str:
    """GitHub applies a suggestion to the comment's lines, so they must be those it was made for."""
    text, replacement = split_suggestion(finding.body.replace("\r\n", "\n"))
    if replacement is None or place.status == "changed" or visible(replacement) != replacement:
        return _postable(joined(_heading(finding), _details(finding)))
    fence = fenced(replacement).partition("\n")[0]
    block = "\n".join(filter(None, (f"{fence}suggestion", replacement, fence)))
    # Quoted, so that a fence that the text leaves open cannot swallow the suggestion.
    details = _details(finding, text)
    return joined(_heading(finding), quoted(details) if "``" in text else _postable(details), block)


def in_the_body(finding: Finding, place: Location | None) -> str:
    where = f" (`{visible_line(place.describe())}`)" if place else ""
    return joined(_heading(finding) + where, quoted(_details(finding)))


def standing(
    review: Review, verdict: Verdict, new: Sequence[Finding], replies: Sequence[Reply]
) -> Iterator[str]:
    """What follows the new findings: a list under each heading that has something to tell."""
    assert verdict.version is not None
    earlier = (f for f in review.findings.values() if f not in new and f.kind != REQUIREMENT)
    weak = weak_findings(review, verdict.version)
    lists = {
        EARLIER: [row for finding in earlier if (row := _decision(review, verdict, finding))],
        REQUIREMENTS: [_requirement(review, finding) for finding in review.requirements],
        WEAK: [f"{label}: {'; '.join(reasons)}" for label, reasons in weak.items()],
    }
    for heading, rows in lists.items():
        if rows:
            items = (f"- {visible_line(' '.join(row.split()))}" for row in rows)
            yield "\n".join([f"{heading}\n", *items])
    if replies:
        yield joined(REPLIES, *(_reply(review, reply) for reply in replies))


def quoted(text: str) -> str:
    """A code fence that is left open ends with its quotation, and so hides nothing after it."""
    return "\n".join(f"> {line}".rstrip() for line in _postable(text).split("\n")) if text else ""


def _heading(finding: Finding) -> str:
    return f"**{finding.label} ({finding.weight}):** {visible_line(finding.title)}"


def _details(finding: Finding, body: str | None = None) -> str:
    """Any suggestion in it becomes plain code, for which GitHub offers no button."""
    raised_on = f" in {finding.raised_on.label}" if finding.raised_on else ""
    anchored_on = f" in {finding.anchored_on.label}" if finding.anchored_on else ""
    if body is None:
        body, replacement = split_suggestion(finding.body.replace("\r\n", "\n"))
        lines = f"`{finding.anchor}`{anchored_on}" if finding.anchor else "its lines"
        if replacement:
            body = joined(body, f"Suggested in place of {lines}:\n{fenced(replacement)}")
        elif replacement is not None:
            body = joined(body, f"Suggested: delete {lines}.")
    quote = f":\n{fenced(finding.code)}" if finding.code else "."
    return joined(
        f"About {finding.about}{quote}" if finding.about else "",
        _SUGGESTION_FENCE.sub(r"\1", body),
        f"Also at {listed(f'`{at}`' for at in finding.also)}{raised_on}." if finding.also else "",
        finding.repro and f"Reproduce with:\n{fenced(finding.repro, 'sh')}",
    )


def _postable(text: str) -> str:
    return visible(text.replace("\r\n", "\n"))


def _decision(review: Review, verdict: Verdict, finding: Finding) -> str:
    assessed = [a for a in finding.assessments if a.id in verdict.assessments]
    if not assessed:
        return f"{finding.label} {finding.title}: open" if finding.open else ""
    last = assessed[-1]
    grounds = f"{last.assessor}: {grounds_of(review, last)}"
    return f"{finding.label} {finding.title}: **{last.transition}** ({grounds})"


def _requirement(review: Review, finding: Finding) -> str:
    named = f"{finding.label} {finding.title}"
    if finding.only_asked_for:
        return f"{named}: not decided"
    last = finding.closing or finding.assessments[-1]
    state = "unmet" if finding.open else finding.state
    return f"{named}: **{state}** ({last.assessor}: {grounds_of(review, last)})"


def _reply(review: Review, reply: Reply) -> str:
    on = f", on {review.findings[reply.finding].label}" if reply.finding else ""
    return joined(visible_line(f"{reply.actor} {reply.act}{on}:"), quoted(reply.text))
