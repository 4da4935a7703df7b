"""Running a scenario, step by step."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from rereview.scenarios.sandbox import sandbox
from rereview.scenarios.script import Scenario, Step
from rereview.scenarios.stage import Stage


def new_stage(scratch: Path) -> Stage:
    """`scratch` is a sandbox's folder. One sandbox can hold any number of stages."""
    return Stage(Path(tempfile.mkdtemp(prefix="", dir=scratch)))


def perform(scenario: Scenario, stage: Stage) -> Iterator[Step]:
    """Each step is acted out only when it is asked for."""
    for narration in scenario.script(stage):
        yield stage.end_step(narration)


@contextmanager
def played(scenario: Scenario, steps: int | None = None) -> Iterator[tuple[Stage, list[Step]]]:
    """The stage as the first so many steps, or all, have left it; in a sandbox of its own."""
    with sandbox() as scratch, closing(new_stage(scratch)) as stage:
        yield stage, list(islice(perform(scenario, stage), steps))
