"""A prompt has to fit a limit, and says what it left out."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage

BUDGET = 1_200


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.EMPTY_RETRY, sample.NO_CAP, sample.LOGGED_TOKEN, sample.IDLE_WAIT)
    stage.reject()
    yield "Round 1 raises four findings."

    stage.hand_off(max_chars=BUDGET)
    yield "They do not all fit this agent's limit. The gravest go first, and the rest are named."

    stage.work("Rewind the file before each attempt", sample.REWIND)
    yield "What was cut is not recorded as delivered, so the warning stays on your desk."

    stage.hand_off()
    yield "The agent runs the command that the warning names, and gets all four."


SCENARIO = Scenario(
    80,
    "size-budget",
    "The feedback is too long for the agent",
    script,
    "A prompt that is cut says what is missing, and what is missing stays owed.",
)
