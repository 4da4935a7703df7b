"""The two sides of a scenario's step."""

from collections.abc import Sequence

from textual.content import Content

from rereview.scenarios.steps import MARKS, Kind, SceneLine, Side, Step
from rereview.widgets.base.safe import block, line, prose, stacked
from rereview_core.review.model import Finding
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review
from rereview_core.review.timeline import timeline
from rereview_core.text import counted

_MUTED = "$text-muted"
_STYLES: dict[Kind, str] = {
    "command": "bold",
    "deed": "italic",
    "output": _MUTED,
    "refusal": "bold $text-warning",
    "alarm": "bold $text-error",
}


def progress(steps: Sequence[Step], at: int) -> Content:
    """A dot a step; a triangle where feedback falls through."""
    dots = []
    for index, step in enumerate(steps):
        filled, hollow, style = ("▲", "△", "$text-error") if step.warnings else ("●", "○", "")
        dots.append(line(filled if index <= at else hollow, style or "$text-primary"))
    return Content(" ").join(dots)


def reviewer_side(step: Step, width: int) -> Content:
    parts = _doings(step, "reviewer", width)
    if step.review:
        parts.append(stacked([_rule("The review now", width), *_state(step.review, width)]))
        parts.append(stacked([_rule("Its log", width), *_log(step.review, width)]))
    return stacked(parts, gap=1)


def worker_side(steps: Sequence[Step], width: int) -> Content:
    """`steps` ends with the one that is shown."""
    parts = _doings(steps[-1], "worker", width)
    prompts = [
        (number, told.text)
        for number, step in enumerate(steps, 1)
        for told in step.lines
        if (told.side, told.kind) == ("worker", "prompt")
    ]
    if prompts:
        number, text = prompts[-1]
        fresh = number == len(steps)
        heading = "The prompt it is handed" if fresh else f"Still holds, from step {number}"
        parts.append(
            stacked([_rule(heading, width), prose(text) if fresh else block(text, _MUTED)])
        )
    return stacked(parts, gap=1)


def _doings(step: Step, side: Side, width: int) -> list[Content]:
    own = (told for told in step.lines if told.side == side)
    rows = [_told(told, width) for told in own if (side, told.kind) != ("worker", "prompt")]
    return [stacked(rows)] if rows else []


def _told(told: SceneLine, width: int) -> Content:
    """With a hanging indent, so that a long command stays apart from its answer."""
    style = _STYLES.get(told.kind, "")
    mark = line(f"{MARKS[told.kind]} ", "$text-primary" if told.kind == "command" else style)
    first, *rest = block(told.text, style).wrap(max(10, width - 2)) or [Content()]
    return stacked([mark + first, *(Content("  ") + row for row in rest)])


def _rule(heading: str, width: int) -> Content:
    rule = line(" " + "─" * width, "$foreground 25%")
    return (line(heading, "$text-secondary") + rule).truncate(width)


def _state(review: Review, width: int) -> list[Content]:
    version, rounds = review.latest_version, len(review.verdicts)
    facts = [f"brief {review.brief.label}", version.label if version else "no version"]
    facts += [counted(rounds, "round")] if rounds else []
    lane = line(review.lane, "bold $text-success" if review.lane == "approved" else "bold")
    waiting = awaiting_decision(review)
    rows = (_finding(finding, finding in waiting) for finding in review.findings.values())
    summary = lane + line(f" · {' · '.join(facts)}", _MUTED)
    return [summary, *(row.truncate(width, ellipsis=True) for row in rows)]


def _log(review: Review, width: int) -> list[Content]:
    return [
        line(f"{number:>2} {summary}", _MUTED).truncate(width, ellipsis=True)
        for number, (_, summary) in enumerate(timeline(review), 1)
    ]


def _finding(finding: Finding, undecided: bool) -> Content:
    mark, state, style = ("✓", finding.state, "$text-success")
    if undecided:
        mark, state, style = ("▶", "undecided", "$text-warning")
    elif finding.open:
        mark, style = "●", "$text-error"
    start = line(f"{mark} {finding.label} {state:<9} ", style)
    return start + line(finding.title) + line(f"  {finding.severity}", _MUTED)
