"""Fitting a prompt into a number of characters, never in silence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rereview_core.errors import BadInput
from rereview_core.handoff.warnings import FallThrough

_GAP = "\n\n"


class Part(NamedTuple):
    """A piece of a prompt that is given whole or not at all. Rank 0 is never left out."""

    name: str
    text: str
    rank: int = 0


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
        raise BadInput(
            "budget-too-small",
            f"{budget:,} characters cannot even name what would be left out. "
            f"Allow at least {min(least, len(whole.text)) + 10:,}.",
        )
    room, chosen = budget - least, []
    for at in sorted(set(range(len(parts))) - required, key=lambda at: (parts[at].rank, at)):
        if (cost := len(parts[at].text) + len(_GAP)) <= room:
            chosen.append(at)
            room -= cost
    # The warning's own length depends on what it names, so the sum may be a little off.
    while len((fitted := assemble(required.union(chosen))).text) > budget:
        chosen.pop()
    return fitted
