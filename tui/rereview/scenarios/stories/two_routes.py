"""A rejection can go to either of two lanes. Neither may lose a word."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage

_MESSAGE = "Backups are restored rarely, so an empty one could go unnoticed for months."


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.EMPTY_RETRY)
    stage.reject(_MESSAGE, to="planned")
    first = stage.hand_off()
    yield "You send the work back to the queue, `planned`. The agent gets the finding and message."

    stage.name = f"{sample.REVIEW}-twin"
    stage.open_review()
    stage.hand_off()
    stage.submit()
    yield "The same work is put up for review again, under a second name."

    stage.find(sample.EMPTY_RETRY)
    stage.reject(_MESSAGE, to="in_progress")
    second = stage.hand_off()
    if second.text.replace(stage.name, sample.REVIEW) == first.text:
        stage.show("reviewer", "deed", "compares the two prompts: only the review's name differs")
    else:
        stage.show("reviewer", "alarm", "The two prompts differ.")
    yield "This time it goes straight back to its agent, `in_progress`. The feedback is the same."


SCENARIO = Scenario(
    95,
    "two-routes",
    "Two ways to reject, and the same feedback",
    script,
    "However you send work back, the agent gets the same words.",
)
