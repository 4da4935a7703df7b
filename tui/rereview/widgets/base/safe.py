"""Outside text as Content: never markup, never an escape sequence."""

from collections.abc import Iterable

from textual.content import Content

from rereview_core.review.evidence import excerpt
from rereview_core.text import visible, visible_line

# Textual lays out a Static whole, so a longer text would hold up the screen.
MAX_SHOWN_CHARS = 60_000
_DIFF_STYLES = {"+": "$text-success", "-": "$text-error", "@": "$text-muted"}


def line(text: str, style: str = "") -> Content:
    return Content.styled(visible_line(text), style) if style else Content(visible_line(text))


def block(text: str, style: str = "") -> Content:
    shown = visible(excerpt(text, MAX_SHOWN_CHARS)).expandtabs(4)
    return Content.styled(shown, style) if style else Content(shown)


def stacked(parts: Iterable[Content], gap: int = 0) -> Content:
    return Content("\n" * (gap + 1)).join(parts)


def diff_lines(lines: Iterable[str]) -> Content:
    return stacked(block(text, _DIFF_STYLES.get(text[:1], "")) for text in lines)


def prose(text: str) -> Content:
    """Markdown with every character left in place, lightly coloured."""
    rows, fence = [], ""
    for row in block(text).plain.split("\n"):
        start = row.lstrip()
        if start.startswith(fence or ("```", "~~~")):
            fence = "" if fence else start[: len(start) - len(start.lstrip(start[0]))]
            rows.append(Content.styled(row, "$text-muted"))
        elif fence:
            rows.append(Content.styled(row, "$text-secondary"))
        elif start.startswith("**⚠"):
            rows.append(Content.styled(row, "bold $text-error"))
        elif start.startswith("#"):
            rows.append(Content.styled(row, "bold $text-primary"))
        else:
            rows.append(Content(row).highlight_regex(r"`[^`]+`", style="$text-secondary"))
    return stacked(rows)
