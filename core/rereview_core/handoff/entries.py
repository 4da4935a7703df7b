"""A finding as its worker reads it. What others wrote is quoted, so it cannot pass for ours."""

from collections.abc import Iterator, Mapping

from rereview_core.checks.statuses import FAILED, STATUSES
from rereview_core.conversation.threads import thread_of
from rereview_core.handoff.owed import says_something
from rereview_core.handoff.records import finding_heading, quoted
from rereview_core.review.anchors import Placed
from rereview_core.review.evidence import excerpt
from rereview_core.review.model import Assessment, Finding
from rereview_core.review.state import Review
from rereview_core.review.suggestions import split_suggestion
from rereview_core.review.timeline import describe_amendment, grounds_of
from rereview_core.review.transitions import QUESTION, VOUCHING
from rereview_core.text import fenced, listed, visible_line

_MAX_CODE_CHARS = 3_000
_MAX_OUTPUT_CHARS = 2_000
_DECIDED = {
    "reopened": "reopened it",
    "withdrawn": "withdrew it",
    "waived": "waived it",
    "superseded": "replaced it",
    "holds": "found that this still holds",
}


def finding_entry(
    review: Review, finding: Finding, placed: Placed | None, outputs: Mapping[str, str]
) -> str:
    """`outputs` has what failing commands printed, by the hash that `failures` gives."""
    parts = [finding_heading(finding)]
    if not finding.open:
        parts.append(f"It is closed as {finding.state}.")
    elif finding.kind == QUESTION:
        parts.append("This is a question. Answer it in your claim, or in a reply.")
    parts.append(quoted(finding.body))
    if split_suggestion(finding.body)[1] is not None:
        parts.append("The `suggestion` block is what the reviewer would put in place of its lines.")
    parts += _places(review, finding, placed)
    parts += _undone_fix(finding)
    if finding.repro:
        parts.append(f"Reproduce with:\n{fenced(finding.repro, 'sh')}")
    for hashed, said in failures(review, finding).items():
        output = excerpt(outputs.get(hashed, "").strip(), _MAX_OUTPUT_CHARS)
        parts.append(_failure(said, output))
    for old in (old for old in finding.replaces if not old.open):
        parts.append(f"It replaces {old.label} ({visible_line(old.title)}).\n{quoted(old.body)}")
    return "\n\n".join(filter(None, map(str.strip, [*parts, history(review, finding)])))


def failures(review: Review, finding: Finding) -> dict[str, str]:
    """A sentence on each of its commands that failed last time, by the hash of the output."""
    version, found = review.latest_version, {}
    for made in finding.assessments[-1:] if finding.open else ():
        for item in made.evidence:
            if item.kind == "run" and item.failed:
                found[item.output or item.command] = f"On {made.version.label}, {item.describe()}."
    for result in finding.results_on(version) if version else ():
        if version and result.status in FAILED:
            said = f"On {version.label}, {STATUSES[result.status]}: `{result.command}`."
            found[result.output or result.command] = said
    return found


def history(review: Review, finding: Finding | None) -> str:
    """Its whole thread, with each amendment and decision; or with None, the review's replies."""
    told = {}
    for said in thread_of(review, finding):
        on = f"On {review.versions[said.id].label}, " if said.id in review.versions else ""
        told[said.id] = _item(f"{on}{said.actor} {said.act}", said.text)
    if finding:
        told |= {
            a.id: _item(f"{a.actor} {describe_amendment(finding, a)}") for a in finding.amendments
        }
        for made in finding.assessments:
            told[made.id] = _decision(review, made) if finding.open or says_something(made) else ""
    return "\n".join(
        filter(None, (told[key] for key in sorted(told, key=review.ancestry.position)))
    )


def _item(lead: str, text: str = "") -> str:
    """One line where the text is one; else the text is quoted beneath."""
    text = text.strip()
    if "\n" not in text:
        return f"- {visible_line(lead)}{f': {text}' if text else ''}"
    return f"- {visible_line(lead)}:\n{quoted(text, '  ')}"


def _decision(review: Review, made: Assessment) -> str:
    deed = _DECIDED.get(made.transition, f"found it {made.transition}")
    lead = f"On {made.version.label}, {made.assessor} {deed}"
    return _item(lead, grounds_of(review, made))


def _undone_fix(finding: Finding) -> Iterator[str]:
    """The finding's own lines may be untouched, if its fix was elsewhere."""
    fixes = [made for made in finding.assessments if made.trusted and made.transition in VOUCHING]
    if finding.open and fixes:
        fix = fixes[-1]
        yield f"This was put right in {fix.version.label}, and has come back since."
        for item in [item for item in fix.evidence if item.kind == "cite" and item.checkable][:3]:
            where = f"In {fix.version.label} the fix was at {visible_line(str(item.anchor))}"
            yield _with_code(where, item.text)


def _failure(said: str, output: str) -> str:
    return f"{visible_line(said)} It printed:\n{fenced(output)}" if output else visible_line(said)


def _places(review: Review, finding: Finding, placed: Placed | None) -> Iterator[str]:
    if finding.about:
        yield _with_code(f"It is about {visible_line(str(finding.about))}", finding.code)
    elif placed:
        yield _whereabouts(review, finding, placed)
    elif finding.anchor and finding.anchored_on:
        yield f"At {visible_line(str(finding.anchor))} in {finding.anchored_on.label}."
    if finding.also and finding.raised_on:
        places = listed(visible_line(str(place)) for place in finding.also)
        yield f"Also at {places} in {finding.raised_on.label}."


def _whereabouts(review: Review, finding: Finding, placed: Placed) -> str:
    location, now = placed.location, review.version().label
    then = finding.anchored_on.label if finding.anchored_on else now
    place, origin = visible_line(str(location.anchor)), visible_line(str(finding.anchor))
    if location.status == "gone":
        fate = "could not be traced to" if location.unsure else "is gone from"
        return _with_code(f"Its code {fate} {now}. In {then} it was at {origin}", finding.code)
    was = f", where it was {origin}" if origin != place else ""
    moved = f" ({location.status} since {then}{was})"
    return _with_code(f"At {place} in {now}{moved * (location.status != 'same')}", placed.code)


def _with_code(where: str, code: str) -> str:
    return f"{where}:\n{fenced(excerpt(code, _MAX_CODE_CHARS))}" if code.strip() else f"{where}."
