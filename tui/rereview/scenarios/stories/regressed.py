"""A later change undoes a fix, and the finding's own command notices."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import cap_requested
from rereview.scenarios.sample import Claim
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage

_LONGER_WAITS: sample.Change = ((sample.RETRY, "MAX_DELAY = 30.0", "MAX_DELAY = 120.0"),)


def script(stage: Stage) -> Iterator[str]:
    yield from cap_requested(stage)

    stage.work("Cap the back-off", sample.CAP_BEFORE_JITTER, sample.CAP_AFTER_JITTER)
    stage.submit_and_wait(Claim("F1", "Capped at 30 seconds", sample.CAPPED))
    stage.check()
    stage.assess("F1", "fixed", sample.CAPPED)
    yield "The agent caps the wait. The test proves it, and you close F1."

    stage.find(sample.LOGGED_TOKEN)
    stage.reject()
    stage.hear()
    yield "You notice something else, in another file, and send the work back."

    stage.work("Hide the token, and tune the retries", sample.HIDE_TOKEN, _LONGER_WAITS)
    stage.submit_and_wait(Claim("F2", "Logs the file name", sample.TOKEN_HIDDEN))
    yield "The agent fixes that. Unasked, it also raises a constant. F1's own lines are untouched."

    stage.check()
    stage.look(at="F1")
    yield "A check runs the commands of closed findings too. F1 has regressed, and goes to the top."

    stage.assess("F2", "fixed", sample.TOKEN_HIDDEN)
    with stage.refused():
        stage.approve()
    yield "No finding is open, but you cannot approve by oversight."

    stage.assess("F1", "reopened", note="MAX_DELAY is 120 now. The brief allows 30.")
    stage.reject()
    stage.hear()
    yield "You reopen F1. The agent gets it back, with the test's output."


SCENARIO = Scenario(
    3,
    "regressed",
    "A fix breaks again, and a check catches it",
    script,
    "A closed finding keeps its command, so a fix that breaks later is caught for you.",
)
