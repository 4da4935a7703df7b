"""The prompt that a worker is handed, and the record of what it held."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.handoff.budget import Part, fit
from rereview_core.handoff.delivery import cycle_name, handoff_command, labels_of, pending_cycles
from rereview_core.handoff.records import finding_heading, render_feedback, says_more
from rereview_core.handoff.warnings import FallThrough
from rereview_core.imports.kept import unsent_texts
from rereview_core.lanes import ENDED_LANES, SETTLED_LANES
from rereview_core.log.drafts import hops
from rereview_core.log.events import Draft
from rereview_core.review.anchors import Placed
from rereview_core.review.evidence import excerpt
from rereview_core.review.model import Brief, Cycle, Finding
from rereview_core.review.revisions import brief_changes
from rereview_core.review.severity import severity_rank
from rereview_core.review.state import Review
from rereview_core.review.timeline import grounds_of
from rereview_core.review.transitions import DECLINING
from rereview_core.text import counted, fenced, listed, visible, visible_line

_BRIEF, _PLAN, _RULES = "the brief", "the plan", "the rules"
_BRIEF_CHANGE = "the change to the brief"
_MAX_CODE_CHARS = 3_000


class Request(NamedTuple):
    worker: str
    max_chars: int | None = None
    # Give the whole brief even if this worker had it before, since it may have forgotten.
    with_brief: bool = False
    # Text to put before the findings, and after them.
    lead: str = ""
    appendix: str = ""
    # For a review that another tool keeps: that tool's command for handing in work.
    submit_command: str = ""


class Prompt(NamedTuple):
    text: str
    warnings: list[FallThrough]
    worker: str
    brief: Brief | None
    cycles: list[Cycle]
    findings: list[Finding]
    # Findings by id, other parts by name.
    left_out: list[str]


def build_prompt(
    review: Review,
    request: Request,
    placed: Mapping[str, Placed] | None,
    warnings: Sequence[FallThrough],
) -> Prompt:
    """`placed` goes by finding id. None asks for the full prompt, which needs nothing from git."""
    findings = sorted(review.open_findings, key=lambda finding: severity_rank(finding.severity))
    cycles = pending_cycles(review)
    previous = review.last_handoff(request.worker)
    held = previous.brief if previous else None
    owed = held is None or (previous and {_BRIEF, _PLAN, _RULES}.intersection(previous.left_out))
    whole_brief = placed is None or request.with_brief or owed or not findings
    parts = [
        Part("what changed since the last handoff", request.lead, 1),
        Part("", _title(review, findings, cycles)),
        *(Part(f.id, _finding(review, f, placed), 1) for f in findings),
        *_messages(review, cycles, findings),
        Part("the imported review", _imported(review, findings), 2),
        Part("the failing checks", request.appendix, 4),
        Part("what was waived or withdrawn", _declined(review), 5),
        Part(_BRIEF_CHANGE, _brief_change(review, held), 3),
        *(_brief(review.brief) if whole_brief else [Part("", _brief_reminder(review))]),
        Part("", _how_to_submit(review, request, findings)),
    ]
    parts = [part._replace(text=visible(part.text.strip())) for part in parts if part.text.strip()]
    fitted = fit(
        warnings, parts, request.max_chars, lambda out: _truncated(review, request, findings, out)
    )
    given = {part.name for part in parts}.difference(fitted.left_out)
    return Prompt(
        fitted.text,
        fitted.warnings,
        request.worker,
        review.brief if _BRIEF in given or (held and _BRIEF_CHANGE in given) else held,
        [cycle for cycle in cycles if _message_name(review, cycle) not in fitted.left_out],
        [finding for finding in findings if finding.id in given],
        fitted.left_out,
    )


def handoff_draft(review: Review, prompt: Prompt, blob: str, stood: Json) -> Draft:
    version = review.latest_version
    data = {
        "worker": prompt.worker,
        "prompt": blob,
        "brief": prompt.brief.id if prompt.brief else None,
        "version": version.id if version else None,
        "cycles": [cycle.id for cycle in prompt.cycles],
        "findings": [finding.id for finding in prompt.findings],
        "left_out": prompt.left_out,
        "warnings": [warning.code for warning in prompt.warnings],
        "stood": stood,
        "lanes": hops(review, "in_progress") if review.lane in ("planned", "claimed") else [],
    }
    return Draft("handoff", data, (blob,))


def _truncated(
    review: Review, request: Request, findings: Sequence[Finding], left_out: Sequence[str]
) -> FallThrough:
    omitted = set(left_out)
    cut = [finding for finding in findings if finding.id in omitted]
    kept = [finding for finding in findings if finding.id not in omitted]
    losses = [name for name in left_out if name not in review.findings]
    if cut:
        losses.insert(
            0, f"{len(cut)} of {counted(len(findings), 'open finding')} ({labels_of(cut)})"
        )
    cause = f"a budget of {request.max_chars:,} characters left out {listed(losses)}."
    if cut and kept:
        cause += f" Given here: {labels_of(kept)}."
    mend = f"Run `{handoff_command(review, request.worker)}` to print it all."
    return FallThrough("truncated", review.name, cause, mend)


def _title(review: Review, findings: Sequence[Finding], cycles: Sequence[Cycle]) -> str:
    if review.lane in (*SETTLED_LANES, "blocked"):
        return f"# {review.name} is {review.lane}\n\nDo no more work on it unless you are asked to."
    if not findings:
        return f"# {review.name}: {visible_line(review.title)}"
    occasion = f"after {cycle_name(review, cycles[-1])}" if cycles else "so far"
    return (
        f"# Fix {review.name}: {counted(len(findings), 'finding')} open {occasion}\n\n"
        f"Deal with {labels_of(findings)}. Only a reviewer can close one."
    )


def _finding(review: Review, finding: Finding, placed: Mapping[str, Placed] | None) -> str:
    if placed is None:
        return render_feedback("", [finding])
    parts = [finding_heading(finding)]
    if finding.body.strip():
        parts.append(finding.body.strip())
    if finding.id in placed:
        parts.append(_whereabouts(review, finding, placed[finding.id]))
    if finding.repro:
        parts.append(f"Reproduce with:\n{fenced(finding.repro, 'sh')}")
    if replaced := [f for f in finding.replaces if not f.open]:
        parts.append(f"It replaces {listed(f'{f.label} ({f.title})' for f in replaced)}.")
    history = [
        f"- On {a.version.label}, {a.assessor} found it {a.transition}: {grounds_of(review, a)}"
        for a in finding.assessments
    ]
    return "\n\n".join([*parts, "\n".join(history)])


def _whereabouts(review: Review, finding: Finding, placed: Placed) -> str:
    location, now = placed.location, review.version().label
    then = finding.anchored_on.label if finding.anchored_on else now
    place, origin = visible_line(str(location.anchor)), visible_line(str(finding.anchor))
    code = placed.code
    if location.status == "gone":
        fate = "could not be traced to" if location.unsure else "is gone from"
        where, code = f"Its code {fate} {now}. In {then} it was at {origin}", finding.code
    elif location.status == "same":
        where = f"At {place} in {now}"
    else:
        where = f"At {place} in {now} ({location.status} since {then}, where it was {origin})"
    return f"{where}:\n{fenced(excerpt(code, _MAX_CODE_CHARS))}" if code.strip() else f"{where}."


def _message_name(review: Review, cycle: Cycle) -> str:
    return f"the text of {cycle_name(review, cycle)}"


def _messages(review: Review, cycles: Sequence[Cycle], findings: Sequence[Finding]) -> list[Part]:
    """The latest message, and any earlier one that was never handed over and answered."""
    version = review.latest_version
    answered = {
        cycle_id
        for handoff in review.handoffs
        if version and review.saw(version.id, handoff.id)
        for cycle_id in handoff.cycles
    }
    return [
        Part(
            _message_name(review, cycle),
            f"## What {visible_line(cycle.actor)} wrote in {cycle_name(review, cycle)}\n\n"
            f"{cycle.message}",
            2,
        )
        for cycle in cycles
        if (cycle is cycles[-1] or cycle.id not in answered) and says_more(cycle.message, findings)
    ]


def _imported(review: Review, findings: Sequence[Finding]) -> str:
    texts = (text for text in unsent_texts(review) if says_more(text, findings))
    return "\n\n".join(f"## An imported review, in full\n\n{text}" for text in texts)


def _declined(review: Review) -> str:
    rows = [
        f"- {f.label} ({closing.transition} by {closing.assessor}): {f.title}. {closing.note}"
        for f in review.findings.values()
        if (closing := f.closing) and closing.transition in DECLINING
    ]
    return "\n".join(["## Waived or withdrawn: leave these alone\n", *rows]) if rows else ""


def _brief_change(review: Review, held: Brief | None) -> str:
    version = review.latest_version
    before = held or (version.brief if version else None)
    if before is None or before.content == review.brief.content:
        return ""
    heading = f"## The brief changed ({before.label} to {review.brief.label})"
    return f"{heading}\n\n{fenced(brief_changes(before, review.brief), 'diff')}"


def _brief(brief: Brief) -> list[Part]:
    return [
        Part(_BRIEF, f"## Brief ({brief.label})\n\n{brief.text}", 6),
        Part(_PLAN, brief.plan.strip() and f"## Plan\n\n{brief.plan}", 7),
        Part(_RULES, brief.rules.strip() and f"## Review rules\n\n{brief.rules}", 8),
    ]


def _brief_reminder(review: Review) -> str:
    return f"`rereview show {review.name} --brief` prints the whole brief again."


def _how_to_submit(review: Review, request: Request, findings: Sequence[Finding]) -> str:
    if review.lane in ENDED_LANES:
        return ""
    if move := request.submit_command:
        return f"## When you are done\n\nCommit your work, then run:\n\n{fenced(move, 'sh')}"
    command = f"rereview submit {review.name} --worker {shlex.quote(request.worker)}"
    if not findings:
        return f"## When you are done\n\n{fenced(command, 'sh')}"
    claims = "".join(f" --claim {finding.label}='what you did'" for finding in findings[:5])
    return (
        "## When you are done\n\nSubmit your working tree, with one claim for each finding. "
        f"If you disagree with one, say so in its claim.\n\n{fenced(command + claims, 'sh')}"
    )
