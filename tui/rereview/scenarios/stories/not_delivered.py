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
    yield "The reviewer rejects v1 with two findings. Nobody runs the handoff."

    stage.work("Skip the wait after the last attempt", sample.SKIP_LAST_WAIT)
    stage.submit()
    yield "worker-1 sees only that the work came back, guesses why, and submits v2."

    stage.hand_off()
    yield "The next handoff opens with the warning, and carries what was missed."

    stage.work(
        "Rewind the file, and keep the token out of the log", sample.REWIND, sample.HIDE_TOKEN
    )
    stage.submit(F1="Rewinds the file before each attempt", F2="Logs the file name")
    yield "v3 answers the real findings, and the warning is gone."


SCENARIO = Scenario(
    60, "not-delivered", "A version comes in, but the feedback never went out", script
)
