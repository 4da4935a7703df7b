"""The lines of a diff, coloured."""

from collections.abc import Iterable

from rereview.commands.base.reply import Span

# By first character; "d" starts the `diff --git` line of each file.
_STYLES = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


def diff_spans(lines: Iterable[str], margin: str = "") -> list[Span]:
    return [Span(f"{margin}{line}\n", _STYLES.get(line[:1], "")) for line in lines]
