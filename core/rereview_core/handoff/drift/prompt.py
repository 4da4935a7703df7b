"""Drift as the opening of a resumed worker's prompt."""

from collections.abc import Sequence

from rereview_core.handoff.drift.log import CUT
from rereview_core.handoff.drift.model import Drift
from rereview_core.text import counted, fenced, visible, visible_line

_HEADING = "# Since your last handoff"
_MAX_CHARS = 20_000
# The handoff that follows has these in full.
_TOLD_BELOW = ("brief", "rules", "findings", "round", "replies")


def by_urgency(drift: Sequence[Drift]) -> tuple[list[Drift], list[Drift]]:
    """What must be acted on, and what is only news."""
    return [item for item in drift if item.must_act], [item for item in drift if not item.must_act]


def resume_lead(drift: Sequence[Drift], budget: int | None) -> str:
    """Takes up to a third of a budget: first a line an item, then as many diffs as fit."""
    if not drift:
        return "There is no drift since your last handoff."
    if drift[-1].kind == "handoff":
        return "You never had a handoff for this review. This is your first."
    # What a budget left out is in the handoff that follows, or is named by its warning.
    drift = [item for item in drift if item.kind != "truncated" and item.then != CUT]
    if not drift:
        return "Your last handoff was cut by a size budget. There is no other drift."
    urgent, news = by_urgency(drift)
    # The findings are named again below, so they are the first to give up their lines.
    by_need = [*sorted(urgent, key=lambda item: item.kind == "findings"), *news]
    room = (_MAX_CHARS if budget is None else budget // 3) - len(_HEADING) - 120
    told: dict[Drift, str] = {}
    for item in by_need:
        if len(line := f"- {visible_line(item.sentence)}") < room:
            told[item] = line
            room -= len(line) + 1
    for item in told:
        if 0 < len(more := _more(item)) < room:
            told[item] += more
            room -= len(more)
    sections = [_HEADING]
    for title, items in (("Act on these:", urgent), ("Only news:", news)):
        if lines := [told[item] for item in items if item in told]:
            sections += [title, "\n".join(lines)]
    if untold := len(drift) - len(told):
        sections.append(f"There is no room here for {counted(untold, 'more difference')}.")
    return "\n\n".join(sections)


def _more(item: Drift) -> str:
    # A worker can read its own files, and they may hold what a prompt should not.
    # The reason for a move is for the log alone.
    if item.kind in (*_TOLD_BELOW, "files", "lane") or not (item.diff or item.detail):
        return ""
    block = fenced(item.diff, "diff") if item.diff else fenced(item.detail)
    return "".join(f"\n  {line}" for line in visible(block).split("\n"))
