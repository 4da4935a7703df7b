"""An agent dies before it has read its feedback, and a new session takes over."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.sample import Claim
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage


def script(stage: Stage) -> Iterator[str]:
    stage.work("Retry failed uploads", sample.FIRST_TRY)
    stage.submit_and_wait()
    yield "The agent submits its work, and waits for you."

    stage.find(sample.EMPTY_RETRY)
    yield "You find a bug that would lose backups without a word."

    stage.reject()
    stage.kill_worker("The agent crashes while its prompt is being written to it.")
    yield "You request changes, and just then the agent dies. It has read none of it."

    stage.look("stepper")
    yield "The timeline does not claim a delivery. Feedback is owed until its last byte is written."

    stage.show("worker", "deed", "a new session starts, and remembers nothing")
    stage.hear(anew=True)
    yield "A new session asks for its work, and gets the whole of it: the finding and the task."

    stage.work("Rewind the file before each attempt", sample.REWIND)
    stage.submit_and_wait(Claim("F1", "Rewinds the file before each attempt", sample.REWOUND))
    yield "The fix arrives as if nothing had happened. You did not have to repeat yourself."


SCENARIO = Scenario(
    5,
    "dead-agent",
    "The agent dies before it reads its feedback",
    script,
    "Feedback counts as delivered only once it has arrived. Until then, it is kept.",
)
