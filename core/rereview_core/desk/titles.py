"""A title for a suggestion that was given none."""

import re
from textwrap import shorten

_SIDE_CHARS = 40


def suggestion_title(code: str, suggested: str) -> str:
    """The words that differ, such as `Polcy → Policy`."""
    old, new = (re.findall(r"\w+|\s+|.", text) for text in (code, suggested))
    for _ in ("start", "end"):
        same = next(
            (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b),
            min(len(old), len(new)),
        )
        old, new = old[same:][::-1], new[same:][::-1]
    before, after = (shorten("".join(words), _SIDE_CHARS, placeholder="…") for words in (old, new))
    if before and after:
        return f"{before} → {after}"
    return f"Add {after}" if after else f"Remove {before}" if before else "Change the spacing"
