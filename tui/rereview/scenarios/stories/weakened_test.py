"""An agent makes a failing test pass by changing the test."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import cap_requested
from rereview.scenarios.sample import Claim
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage

_LOOSEN: sample.Change = ((sample.CAP_TEST, "longest <= 30", "longest <= 45"),)
_RESTORE: sample.Change = ((sample.CAP_TEST, "longest <= 45", "longest <= 30"),)


def script(stage: Stage) -> Iterator[str]:
    yield from cap_requested(stage)

    stage.work("Cap the back-off", sample.CAP_BEFORE_JITTER, _LOOSEN)
    stage.submit_and_wait(Claim("F1", "Capped. The test passes now."))
    yield "The agent reports that the test passes now. That is true."

    stage.check()
    stage.look(at="F1")
    yield "The check also runs the old test on the new code. It fails, so F1 says `test changed`."

    stage.look("desk", "desk.changed_tests")
    yield "One key shows the line that the agent altered: the limit of 30 seconds became 45."

    stage.assess("F1", "still-open", note="Put the test back, and cap after the jitter.")
    stage.reject()
    stage.hear()
    yield "Changing a test is sometimes right, so you decide. Here it is not."

    stage.work("Restore the test, and cap after the jitter", _RESTORE, sample.CAP_AFTER_JITTER)
    stage.submit_and_wait(Claim("F1", "The cap now comes last", sample.CAPPED))
    stage.check()
    stage.look(at="F1")
    yield "With the test as it was and the code fixed, F1 is proven."


SCENARIO = Scenario(
    2,
    "weakened-test",
    "The agent weakens a test to make it pass",
    script,
    "A passing test counts as proof only if the code changed to meet it, not the other way round.",
)
