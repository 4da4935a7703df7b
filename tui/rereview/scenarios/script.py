"""What a scenario is made of, and the list of those there are."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

from rereview.scenarios import stories
from rereview.scenarios.stage import Stage
from rereview_core.errors import NotFound


class Scenario(NamedTuple):
    """`script` acts on the stage, and ends each step by yielding its line of narration."""

    place: int
    name: str
    title: str
    script: Callable[[Stage], Iterator[str]]
    # The closing line: what was learned.
    lesson: str = ""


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
    close = get_close_matches(word, [scenario.name for scenario in scenarios], 1)
    advice = f"Did you mean {close[0]}?" if close else "`rereview demo --list` names them."
    raise NotFound("no-scenario", f"There is no scenario '{word}'. {advice}")
