"""The stepper's timeline rows, and its two columns."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from rereview.widgets.base.safe import block, diff_lines, line, stacked
from rereview_core.handoff.drift.model import Drift
from rereview_core.handoff.drift.prompt import by_urgency
from rereview_core.handoff.drift.stepping import Aspect, State
from rereview_core.text import counted, source_lines

_MUTED = "$text-muted"
# For each state: its mark, its style, and what it says of the worker.
STATES: dict[State, tuple[str, str, str]] = {
    "unheld": (" ", _MUTED, "has had no handoff"),
    "unknown": ("?", _MUTED, "is prompted by another tool, which keeps no record of it"),
    "waiting": ("…", _MUTED, "waits for the reviewer"),
    "due": ("·", "$text-warning", "has feedback coming, and gets it in time"),
    "same": ("=", "$text-success", "is up to date"),
    "news": ("·", "$text-warning", "has only news to catch up on"),
    "stale": ("!", "bold $text-error", "is stale"),
}
_LEGEND_WORDS: dict[State, str] = {"same": "up to date", "waiting": "waits", "stale": "stale"}
LEGEND = Content("  ").join(
    line(f"{STATES[state][0]} {word}", STATES[state][1]) for state, word in _LEGEND_WORDS.items()
)
_MAX_UNCHANGED_FINDINGS = 12
_MAX_DIFFERENCES = 60
_MAX_DIFF_LINES = 200


class Moment(NamedTuple):
    step: int
    state: State
    actor: str
    summary: str
    # What went wrong here, if the worker acted on stale state or was left holding it.
    stop: str = ""


def draw_moment(moment: Moment, _width: int) -> Content:
    mark, style, _ = STATES[moment.state]
    return Content.assemble(
        (f"{'▶' if moment.stop else mark} ", style),
        (f"{moment.step + 1:>3} ", _MUTED),
        line(f"{moment.actor} " if moment.actor else "", _MUTED),
        line(moment.summary, style if moment.stop else ""),
    )


def comparison(rows: Sequence[Aspect], width: int, *, present: bool) -> Content:
    """Two columns, and below them each difference in full."""
    label = min(max(line(row.subject).cell_length for row in rows), width // 4)
    column = max(1, (width - label - 7) // 2)

    def across(mark: Content, subject: Content, holds: Content, true: Content) -> Content:
        left = (mark, " ", _cell(subject, label), "  ", _cell(holds, column))
        return Content.assemble(*left, (" │ ", "$foreground 25%"), _cell(true, column))

    headings = ("The worker holds", "True now" if present else "True at this step")
    table = [across(Content(" "), Content(), *(line(h, "bold $text-primary") for h in headings))]
    table.append(line(f"{'─' * (label + column + 5)}┼{'─' * (column + 1)}", "$foreground 25%"))
    dull = [row for row in rows if row.title and not row.drift][_MAX_UNCHANGED_FINDINGS:]
    differing = [row for row in rows if row.drift]
    hidden = {*dull, *differing[_MAX_DIFFERENCES:]}
    table += [across(*_cells(row)) for row in rows if row not in hidden]
    if hidden:
        table.append(line(f"  and {counted(len(hidden), 'more row')}", _MUTED))
    urgent, news = by_urgency([row.drift for row in differing if row.drift])
    told = [*urgent, *(item for item in news if item.diff or item.detail)][:_MAX_DIFFERENCES]
    return stacked([stacked(table), *map(_difference, told)], gap=1)


def _cell(content: Content, width: int) -> Content:
    return content.truncate(width, ellipsis=True, pad=True)


def _cells(row: Aspect) -> tuple[Content, Content, Content, Content]:
    mark, style, _ = STATES["unheld" if not row.drift else _state_of(row.drift)]
    title = line(f"  {row.title}", _MUTED)
    if row.drift is None:
        holds = line(row.holds) if row.holds else line("nothing yet", _MUTED)
        return Content(" "), line(row.subject, _MUTED), holds, line(row.true) + title
    true = line(row.true, style) + title
    return line(mark, style), line(row.subject, style), line(row.holds), true


def _state_of(item: Drift) -> State:
    return "stale" if item.must_act else "news"


def _difference(item: Drift) -> Content:
    mark, style, _ = STATES[_state_of(item)]
    by = line(f"  by {item.by}" if item.by else "", _MUTED)
    parts = [line(f"{mark} {item.heading}", style) + by]
    if item.detail:
        parts.append(block(item.detail.strip()))
    if lines := source_lines(item.diff):
        parts.append(diff_lines(lines[:_MAX_DIFF_LINES]))
    if (more := len(lines) - _MAX_DIFF_LINES) > 0:
        parts.append(line(f"and {counted(more, 'more line')}", _MUTED))
    if item.mend:
        parts.append(line(f"→ {item.mend}", "$text-warning"))
    return stacked(parts)
