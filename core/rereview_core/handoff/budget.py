"""Fitting a prompt into a number of characters, never in silence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rereview_core.errors import BadInput
from rereview_core.handoff.warnings import FallThrough
from rereview_core.text import fenced

# Coding agents cut a command's output at 10,000 characters.
AGENT_CHARS = 9_500
_GAP = "\n\n"
_LEAST_SLICE = 200


class Part(NamedTuple):
    """A section of a prompt that is given whole or not at all. Rank 0 is never left out."""

    name: str
    text: str
    rank: int = 0
    # The ids of the owed pieces that it holds.
    pieces: tuple[str, ...] = ()


class Fitted(NamedTuple):
    text: str
    warnings: list[FallThrough]
    left_out: list[str]


def fit(
    warnings: Sequence[FallThrough],
    parts: Sequence[Part],
    budget: int | None,
    announce: Callable[[list[str]], FallThrough],
) -> Fitted:
    """Keep the parts that fit, lowest rank first. `announce` words the warning about the rest."""

    def assemble(kept: set[int]) -> Fitted:
        left_out = [part.name for at, part in enumerate(parts) if at not in kept]
        all_warnings = [*([announce(left_out)] if left_out else []), *warnings]
        pieces = [f"**{warning}**" for warning in all_warnings]
        pieces += [part.text for at, part in enumerate(parts) if at in kept]
        return Fitted(_GAP.join(pieces) + "\n", all_warnings, left_out)

    whole = assemble(set(range(len(parts))))
    if budget is None or len(whole.text) <= budget:
        return whole
    required = {at for at, part in enumerate(parts) if not part.rank}
    least = len(assemble(required).text)
    if least > budget:
        raise too_small(budget, min(least, len(whole.text)) + 10)
    room, chosen = budget - least, []
    optional = set(range(len(parts))) - required
    # Within a rank, what the worker never had comes first.
    for at in sorted(optional, key=lambda at: (parts[at].rank, not parts[at].pieces, at)):
        if (cost := len(parts[at].text) + len(_GAP)) <= room:
            chosen.append(at)
            room -= cost
    # The warning's own length depends on what it names, so the sum may be a little off.
    while len((fitted := assemble(required.union(chosen))).text) > budget:
        chosen.pop()
    return fitted


def slice_of(text: str, title: str, start: int, room: int) -> tuple[str, int] | None:
    """As much of a text from `start` as fits in `room`, under a heading, and where that ends."""
    size = room
    while size >= _LEAST_SLICE:
        end = min(start + size, len(text))
        if end < len(text):
            breaks = (text.rfind(gap, start + size // 2, end) + 1 for gap in "\n ")
            end = next(filter(None, breaks), end)
        shown = (
            f"## {title}: characters {start + 1:,} to {end:,} of {len(text):,}{_GAP}"
            f"{fenced(text[start:end])}"
        )
        if (over := len(shown) + len(_GAP) - room) <= 0:
            return shown, end
        size = max(end - start - over, (end - start) // 2)
    return None


def too_small(budget: int, needed: int) -> BadInput:
    return BadInput(
        "budget-too-small",
        f"{budget:,} characters cannot even name what would be left out. "
        f"Allow at least {needed:,}.",
    )
