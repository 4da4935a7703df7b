"""The whole point in a minute: agent and machine do the legwork, and the reviewer decides."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.sample import Claim
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage


def script(stage: Stage) -> Iterator[str]:
    stage.work("Retry failed uploads", sample.FIRST_TRY, sample.ADD_CAP_TEST)
    stage.submit_and_wait()
    yield "A coding agent has added retries to an uploader. It submits the work, and waits for you."

    stage.find(sample.FAILING_CAP, sample.IDLE_WAIT)
    yield "You raise two findings. F1 comes with a command that fails until it is fixed."

    stage.reject()
    stage.hear()
    yield "You request changes. The agent's command returns with them: nothing to copy or paste."

    stage.work("Cap the back-off", sample.CAP_BEFORE_JITTER)
    stage.dispute("F2", "The last wait keeps the next job from hitting the service at once.")
    stage.submit_and_wait(Claim("F1", "Capped at 30 seconds"))
    yield "The agent says that F1 is fixed, and disputes F2. Its word closes nothing."

    stage.check()
    stage.look(at="F1")
    yield "One key runs F1's command on the new code. It still fails: the claim was wrong."

    stage.assess("F1", "still-open", note="The jitter comes after the cap.")
    stage.assess("F2", "waived", note="Fair point.")
    stage.reject()
    stage.hear()
    yield "You keep F1 open, and accept the dispute. The agent hears both, and gets the failure."

    stage.work("Cap after the jitter", sample.CAP_AFTER_JITTER)
    stage.submit_and_wait(Claim("F1", "The cap now comes last", sample.CAPPED))
    stage.check()
    stage.look(at="F1")
    yield "Now F1 is proven: its command fails on the old code, and passes on the new."

    stage.assess("F1", "fixed", sample.CAPPED)
    stage.confirm()
    stage.approve()
    stage.hear()
    stage.ask_gate()
    yield "You close F1 and approve. The gate opens, for exactly the files that you saw."


SCENARIO = Scenario(
    1,
    "round-trip",
    "Review an agent's work, in a minute",
    script,
    "The agent and the machine did the legwork, and you only decided. "
    "Nothing you said was lost, and nothing was closed without evidence.",
)
