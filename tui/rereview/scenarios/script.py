"""What a scenario is made of, and the list of those there are."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Literal, NamedTuple

from rereview.scenarios import stories
from rereview_core.errors import NotFound
from rereview_core.handoff.warnings import FallThrough
from rereview_core.review.state import Review

if TYPE_CHECKING:
    from rereview.scenarios.stage import Stage

Side = Literal["reviewer", "worker"]
# "command" was typed and "deed" done by other means. The rest is what the product answered.
Kind = Literal["command", "deed", "output", "prompt", "refusal", "alarm"]
# What starts a line of each kind, so that colour is never the only signal.
MARKS: dict[Kind, str] = {
    "command": "$",
    "deed": "»",
    "output": " ",
    "prompt": "│",
    "refusal": "✗",
    "alarm": "!",
}


class Scenario(NamedTuple):
    """`script` acts on the stage, and ends each step by yielding its line of narration."""

    place: int
    name: str
    title: str
    script: Callable[[Stage], Iterator[str]]


class SceneLine(NamedTuple):
    side: Side
    kind: Kind
    text: str


class Step(NamedTuple):
    """One step of a scenario, as it turned out."""

    narration: str
    lines: tuple[SceneLine, ...]
    # Those that a handoff gave in this step, or else those that stand after it.
    warnings: tuple[FallThrough, ...]
    # The codes of the refusals met in this step.
    refusals: tuple[str, ...]
    # None if the story is not about a review in the store.
    review: Review | None


def all_scenarios() -> list[Scenario]:
    names = (f"{stories.__name__}.{module.name}" for module in iter_modules(stories.__path__))
    found: list[Scenario] = [import_module(name).SCENARIO for name in names]
    return sorted(found, key=lambda scenario: (scenario.place, scenario.name))


def find_scenario(word: str) -> Scenario:
    """By its name, or by its number in the list."""
    scenarios = all_scenarios()
    for number, scenario in enumerate(scenarios, 1):
        if word.strip().lower() in (scenario.name, str(number)):
            return scenario
    from difflib import get_close_matches

    close = get_close_matches(word, [scenario.name for scenario in scenarios], 1)
    mend = f"Did you mean {close[0]}?" if close else "`rereview demo --list` names them."
    raise NotFound("no-scenario", f"There is no scenario '{word}'. {mend}")
