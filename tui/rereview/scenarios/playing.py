"""Running a scenario, step by step."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path

from rereview.scenarios.sandbox import sandbox
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage
from rereview.scenarios.steps import Step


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


class Performance:
    """A scenario for a player: its steps come from any thread, and it can be closed from any."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._lock = threading.Lock()
        self._closed = False
        self._open = ExitStack()
        self.scratch = self._open.enter_context(sandbox())
        self._steps: Iterator[Step] | None = None

    def next_step(self) -> Step | None:
        """None after the last."""
        with self._lock:
            if self._closed:
                return None
            self._steps = self._steps or perform(self._scenario, self._new_stage())
            return next(self._steps, None)

    def stage_after(self, count: int) -> Stage | None:
        """A new stage, played so far. What is done on it leaves the story as it is."""
        with self._lock:
            if self._closed:
                return None
            stage = self._new_stage()
            for _ in islice(perform(self._scenario, stage), count):
                if self._closed:
                    return None
            return stage

    def close(self) -> None:
        """Waits for the step under way, which must not run on in the user's environment."""
        self._closed = True
        with self._lock:
            self._open.close()

    def _new_stage(self) -> Stage:
        return self._open.enter_context(closing(new_stage(self.scratch)))
