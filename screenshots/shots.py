"""The main screens on fixed data. The pictures and the snapshot tests both take them from here."""

from collections.abc import Callable, Sequence
from contextlib import asynccontextmanager, closing
from itertools import islice
from typing import NamedTuple

from rereview.actions.handoff import prompting as handoff
from rereview.actions.review import findings, starting, submitting, verdicts
from rereview.scenarios.playing import new_stage, perform
from rereview.scenarios.sandbox import sandbox
from rereview.scenarios.script import find_scenario
from rereview.screens.board.screen import BoardScreen
from rereview.screens.desk.screen import DeskScreen
from rereview.screens.handoff.screen import HandoffScreen
from rereview.screens.handoff.stepper import StepperScreen
from rereview_core.handoff.prompt import Request
from rereview_core.log.drafts import NewFinding
from tests.screens.driving import driving

# Each with what happens to it, in order.
OTHER_REVIEWS = {
    "storage/checksums": ("Verify each upload's checksum", "hand work find reject work"),
    "storage/multipart": ("Upload large files in parts", "hand work find find reject hand"),
    "cli/progress": ("Show progress while uploading", "hand work"),
    "cli/dry-run": ("Add --dry-run", "hand"),
    "rotate-tokens": ("Rotate the access token daily", ""),
    "storage/timeouts": ("Give every request a timeout", "hand work approve"),
    "docs/quickstart": ("Write a five-minute quick start", "hand work approve done"),
}


class Shot(NamedTuple):
    # With none, `prepare` starts from the sample project.
    scenario: str | None
    steps: int
    screen: Callable
    keys: Sequence[str] = ()
    prepare: Callable = lambda stage: None


def busy_day(stage):
    reviewer = stage.reviewer
    for number, (name, (title, story)) in enumerate(OTHER_REVIEWS.items()):
        stage.git("switch", "-qc", name, "main")
        starting.start_review(reviewer, name, title)
        for step, deed in enumerate(story.split()):
            stage.time += 420
            if deed == "hand":
                handoff.hand_off(reviewer, name, Request(f"worker-{number % 3 + 1}"))
            elif deed == "work":
                stage.write({"NOTES.md": f"{title}, take {step}\n"})
                stage.commit(title)
                submitting.submit(stage.worker, name)
            elif deed == "find":
                findings.raise_finding(reviewer, name, NewFinding(f"Case {step} is not handled"))
            elif deed == "done":
                verdicts.move(reviewer, name, "done")
            else:
                getattr(verdicts, deed)(reviewer, name)


# Where the diff first scrolls to depends on whether the panel is there by then. These keys go to
# the top and back to the first finding.
_SETTLED = ("J", "g", "K")
SHOTS = {
    "board": Shot("three-rounds", 9, lambda ws, _: BoardScreen(ws), ("j", "j"), busy_day),
    "desk": Shot("three-rounds", 9, DeskScreen, _SETTLED),
    "assess": Shot("three-rounds", 5, DeskScreen, (*_SETTLED, "1")),
    "handoff": Shot("damaged-record", 4, HandoffScreen),
    "stepper": Shot("resumed-worker", 6, StepperScreen),
}


@asynccontextmanager
async def staged(shot, size):
    with sandbox() as scratch, closing(new_stage(scratch)) as stage:
        if shot.scenario:
            list(islice(perform(find_scenario(shot.scenario), stage), shot.steps))
        shot.prepare(stage)
        async with driving(lambda: shot.screen(stage.reviewer, stage.name), size) as ui:
            await ui.keys(*shot.keys)
            yield ui
