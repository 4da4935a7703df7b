"""A worker submits again without ever having been told what was wrong."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.EMPTY_RETRY, sample.LOGGED_TOKEN)
    stage.reject()
    yield "You request changes, with two findings. But nobody passes them to the agent."

    stage.work("Skip the wait after the last attempt", sample.SKIP_LAST_WAIT)
    stage.submit()
    yield "The agent sees only that the work came back, guesses why, and submits v2."

    stage.hand_off()
    yield "Its next prompt opens with the warning, and carries what was missed."

    stage.work(
        "Rewind the file, and keep the token out of the log", sample.REWIND, sample.HIDE_TOKEN
    )
    stage.submit(F1="Rewinds the file before each attempt", F2="Logs the file name")
    yield "v3 answers the real findings, and the warning is gone."


SCENARIO = Scenario(
    20,
    "not-delivered",
    "The feedback never went out",
    script,
    "If an agent answers feedback that it never got, you see that before you review its guess.",
)
