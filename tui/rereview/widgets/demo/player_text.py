"""The words around a scenario's picture: its terminals, its keys and its progress."""

from collections.abc import Sequence

from textual.content import Content

from rereview.scenarios.frames import Stroke
from rereview.scenarios.markdown import Role, readable_rows
from rereview.scenarios.steps import MARKS, Kind, SceneLine, Step
from rereview.widgets.base.safe import block, line, stacked

_MUTED = "$text-muted"
_STYLES: dict[Kind, str] = {
    "command": "bold",
    "deed": "italic $text-accent",
    "output": _MUTED,
    "refusal": "bold $text-warning",
    "alarm": "bold $text-error",
}
_ROLES: dict[Role, str] = {
    "text": "",
    "heading": "bold $text-primary",
    "warning": "bold $text-error",
    "code": "$text-secondary",
}


def progress(steps: Sequence[Step], at: int) -> Content:
    """A dot a step; a triangle where feedback falls through."""
    dots = []
    for index, step in enumerate(steps):
        filled, hollow, style = ("▲", "△", "$text-error") if step.warnings else ("●", "○", "")
        dots.append(line(filled if index <= at else hollow, style or "$text-primary"))
    return Content(" ").join(dots)


def sentence(text: str, style: str) -> Content:
    """What stands between backticks is set apart by colour instead."""
    parts = enumerate(text.split("`"))
    return Content().join(
        line(part, f"{style} $text-accent" if at % 2 else style) for at, part in parts
    )


def keys_pressed(strokes: Sequence[Stroke], width: int) -> Content:
    """The latest that fit, with the last of them marked."""
    told = Content()
    for age, (keys, purpose) in enumerate(reversed(strokes)):
        caps = line(f" {keys} ", "bold on $foreground 15%" if age else "bold reverse $text-primary")
        longer = caps + line(f" {purpose}   ", _MUTED if age else "") + told
        if age and longer.cell_length > width:
            break
        told = longer
    return told


def transcript(lines: Sequence[SceneLine], width: int) -> Content:
    return stacked(_told(told, width) for told in lines)


def worker_side(earlier: Sequence[Step], now: Sequence[SceneLine], width: int) -> Content:
    """What the worker does in this step; if nothing, what it last did."""
    if own := [told for told in now if told.side == "worker"]:
        return transcript(own, width)
    for number, step in reversed([*enumerate(earlier, 1)]):
        if own := [told for told in step.lines if told.side == "worker"]:
            last = block(transcript(own, width).plain, _MUTED)
            return stacked([line(f"Nothing new since step {number}:", "italic"), last], gap=1)
    return line("Nothing yet.", _MUTED)


def _told(told: SceneLine, width: int) -> Content:
    if told.kind == "prompt":
        rows = (block(text, _ROLES[role]) for role, text in readable_rows(told.text))
        bar = line(f"{MARKS['prompt']} ", "$foreground 30%")
        return stacked(bar + part for row in rows for part in _wrapped(row, width))
    style = _STYLES.get(told.kind, "")
    mark = line(f"{MARKS[told.kind]} ", "$text-primary" if told.kind == "command" else style)
    first, *rest = _wrapped(block(told.text, style), width)
    # With a hanging indent, so that a long command stays apart from its answer.
    return stacked([mark + first, *(Content("  ") + row for row in rest)])


def _wrapped(text: Content, width: int) -> list[Content]:
    return text.wrap(max(10, width - 2)) or [Content()]
