"""Suggested replacements. One is a `suggestion` block in a finding's body, as on GitHub."""

import re

from rereview_core.text import fenced

_BLOCK = re.compile(r"^(`{3,})suggestion[ \t]*\n(.*?)^\1[ \t]*$\n?", re.MULTILINE | re.DOTALL)


def with_suggestion(body: str, replacement: str) -> str:
    """In place of any that the body had. An empty one suggests deleting the lines."""
    block = fenced(replacement, "suggestion") if replacement else "```suggestion\n```"
    return f"{split_suggestion(body)[0]}\n\n{block}".lstrip("\n")


def split_suggestion(body: str) -> tuple[str, str | None]:
    """The body's other text, and the lines that it suggests for the finding's own, if any."""
    block = _BLOCK.search(body)
    if block is None:
        return body.strip(), None
    return (body[: block.start()] + body[block.end() :]).strip(), block[2].removesuffix("\n")
