"""Work cannot go back to its worker with nothing to act on."""

from collections.abc import Iterator

from rereview.actions.review.verdicts import move
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    with stage.refused():
        stage.reject()
    yield "You request changes with no finding and no message. That is refused."

    with stage.refused(), stage.typing("reviewer", "move", stage.name, "planned", "--force"):
        move(stage.reviewer, stage.name, "planned", force=True)
    yield "Forcing it back from the command line is refused too. The review stays where it was."

    stage.reject("A retry sends an empty file, because the first attempt reads it to its end.")
    stage.hand_off()
    yield "One sentence is enough. It becomes a finding, which the next round must answer."


SCENARIO = Scenario(
    30,
    "no-rationale",
    "A rejection with no reason is refused",
    script,
    "Work never goes back to an agent with nothing to act on.",
)
