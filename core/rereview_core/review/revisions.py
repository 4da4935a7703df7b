"""Briefs as text: their title, and what changed between two revisions."""

from rereview_core.review.model import Brief
from rereview_core.text import source_lines

_MAX_TITLE = 100


def text_changes(before: str, after: str, context: int = 2) -> list[str]:
    """The lines of a unified diff, without its two file headers."""
    from difflib import unified_diff  # Few commands need it.

    return list(unified_diff(source_lines(before), source_lines(after), lineterm="", n=context))[2:]


def brief_changes(before: Brief, after: Brief) -> str:
    lines = []
    for name, old, new in zip(
        ("brief", "plan", "rules"), before.content, after.content, strict=True
    ):
        if changes := text_changes(old, new):
            lines += [f"--- {name} {before.label}", f"+++ {name} {after.label}", *changes]
    return "\n".join(lines)


def title_of(brief: str) -> str:
    """A brief's first line that says something, past any front matter."""
    if brief.startswith("---\n"):
        brief = brief.partition("\n---\n")[2] or brief
    lines = (line.strip("#-* \t") for line in brief.split("\n"))
    title = next(filter(None, lines), "")
    return title if len(title) <= _MAX_TITLE else title[: _MAX_TITLE - 1] + "…"
