"""A finding that was fixed comes back, and being closed does not hide it."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage

_TIDY_UP: sample.Change = ((sample.CLIENT, "                body.seek(0)\n", ""),)


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.EMPTY_RETRY, sample.NO_CAP, sample.IDLE_WAIT)
    stage.reject()
    stage.hand_off()
    yield "Round 1 raises three findings. F1 loses backups."

    stage.work("Rewind the file before each attempt", sample.REWIND)
    stage.submit(F1="Rewinds the file before each attempt")
    stage.assess("F1", "fixed", sample.REWOUND)
    stage.assess("F2", "still-open", note="Not touched.")
    stage.assess("F3", "waived", note="Only a job that has already failed waits longer.")
    stage.reject()
    yield "v2 fixes F1. You close it, and cite the lines that do it."

    stage.hand_off()
    stage.work("Cap the back-off", sample.CAP_BEFORE_JITTER)
    stage.submit(F2="Capped at 30 seconds")
    stage.confirm()
    stage.assess("F2", "partly-fixed", note="Jitter comes after the cap, so a wait can reach 45 s.")
    stage.reject()
    yield "In v3 the cited lines are still there, so one key confirms that F1 is still fixed."

    stage.hand_off()
    stage.work("Cap after the jitter, and tidy up", sample.CAP_AFTER_JITTER, _TIDY_UP)
    stage.submit(F2="The cap now comes after the jitter")
    yield "v4 finishes F2. It also tidies away a line that looked useless: the fix for F1."

    stage.assess("F2", "fixed", sample.CAPPED)
    stage.confirm()
    with stage.refused():
        stage.approve()
    yield "No finding is open, yet approval is refused: F1 could not be confirmed."

    stage.assess("F1", "reopened", note="v4 removed `body.seek(0)`.")
    stage.reject()
    stage.hand_off()
    yield "You reopen F1. The agent gets it back with its whole history."


SCENARIO = Scenario(
    70,
    "regression",
    "A fix is deleted two versions later",
    script,
    "Even with no test, a fix is tied to its lines. If they go, the finding needs you again.",
)
