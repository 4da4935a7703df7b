"""The prompt for a fix cannot be built, because git has lost the code that a finding is about."""

from collections.abc import Iterator

from rereview.actions.review.verdicts import move
from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage
from rereview.workspace.git.command import PINS
from rereview_core.log.moves import Feedback

_MESSAGE = "F1 is not fixed yet."


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.EMPTY_RETRY)
    stage.reject()
    stage.hand_off()
    yield "You raise a finding on v1. The agent's prompt shows it with its lines of code."

    lost = stage.review.version().work.head
    stage.edit(sample.HIDE_TOKEN)
    stage.git("commit", "-q", "-a", "--amend", "--no-edit")
    stage.git("update-ref", "-d", f"{PINS}{lost}")
    stage.git("reflog", "expire", "--expire=now", "--all")
    stage.git("gc", "-q", "--prune=now")
    stage.show("worker", "command", "git commit -a --amend")
    stage.show("worker", "deed", "runs a clean-up script, which deletes unknown refs and prunes")
    stage.submit()
    yield "The agent rewrites its commit and cleans up too well. Git no longer has v1."

    with stage.typing("reviewer", "move", stage.name, "planned", "--message", _MESSAGE):
        move(stage.reviewer, stage.name, "planned", Feedback(_MESSAGE))
    stage.look("handoff")
    yield "You send it back. Without v1 the usual prompt cannot be built, and you are told in red."

    stage.hand_off()
    yield "The agent is told too. It still gets the finding as you wrote it, and the whole task."


SCENARIO = Scenario(
    6,
    "render-failed",
    "The agent's prompt cannot be built",
    script,
    "When a prompt cannot be built, the agent never gets just the old task in silence. "
    "Both sides are warned, and the findings still arrive.",
)
