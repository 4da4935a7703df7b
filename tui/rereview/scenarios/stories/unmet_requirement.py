"""The work has no bug, but leaves out part of what was asked for."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.sample import Claim, Spot
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage

_BRIEF = """\
# Retry failed uploads

Nightly backups fail whenever the storage service hiccups. Make `Client.upload` try again.

- [ ] Try up to five times
- [ ] Never retry a 4xx, except 429
"""
_FIVE_TIMES = Spot(sample.RETRY, "for attempt in range", 2)
_SPARED = Spot(sample.RETRY, "return status == 429")


def script(stage: Stage) -> Iterator[str]:
    stage.open_review(_BRIEF, checklist=True)
    stage.hand_off()
    yield "Your task has a checklist. Each item becomes a requirement, and the agent gets them."

    stage.work("Retry failed uploads", sample.FIRST_TRY)
    stage.submit_and_wait(Claim("F1", "Five attempts", _FIVE_TIMES))
    yield "The agent submits working code. A diff cannot show what was never written."

    stage.assess("F1", "met", _FIVE_TIMES)
    with stage.refused():
        stage.approve()
    yield "You mark the first item as met, and try to approve. The second has no decision yet."

    stage.assess("F2", "unmet", note="A 403 is tried five times.")
    stage.reject()
    stage.hear()
    yield "It was simply left out. You mark it as unmet, and the agent hears which item and why."

    stage.work("Give up at once on a 4xx", sample.SPARE_4XX)
    stage.submit_and_wait(Claim("F2", "Only 429 and 5xx are tried again", _SPARED))
    stage.look(at="F2")
    yield "The agent adds it, and cites the line. That evidence is on screen before you decide."

    stage.assess("F2", "met", _SPARED)
    stage.confirm()
    stage.approve()
    stage.hear()
    yield "Both requirements are met, each with its lines on record. Now you can approve."


SCENARIO = Scenario(
    4,
    "unmet-requirement",
    "The agent leaves out part of the task",
    script,
    "Work is approved only once each requirement has been met or waived by name.",
)
