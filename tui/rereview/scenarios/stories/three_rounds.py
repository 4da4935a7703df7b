"""The ordinary course of a review. The screenshots are taken from its steps."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.EMPTY_RETRY, sample.NO_CAP, sample.LOGGED_TOKEN, sample.IDLE_WAIT)
    stage.reject()
    yield "Round 1: you raise four findings, each tied to its lines, and request changes."

    stage.hand_off()
    yield "The agent gets every finding word for word, with the code that it is about."

    fixes = (sample.REWIND, sample.CAP_BEFORE_JITTER, sample.SKIP_LAST_WAIT)
    stage.work("Address the review", *fixes)
    stage.submit(
        F1="Rewinds the file before each attempt",
        F2="Capped at 30 seconds",
        F4="Stops after the last attempt",
    )
    yield "v2 claims three fixes and says nothing of F3. A claim closes nothing."

    stage.assess("F1", "fixed", sample.REWOUND)
    stage.assess("F2", "partly-fixed", note="Jitter comes after the cap, so a wait can reach 45 s.")
    stage.assess("F3", "still-open", note="The URL is still what gets logged.")
    stage.assess("F4", "fixed", sample.LAST_WAIT_SKIPPED)
    stage.reject()
    yield "Round 2: each earlier finding gets a decision, with your name and evidence."

    stage.revise_brief(sample.REVISED_BRIEF)
    stage.hand_off()
    yield "You add a line to the brief. The agent gets what is still open, and that change."

    fixes = (sample.CAP_AFTER_JITTER, sample.HIDE_TOKEN, sample.SPARE_4XX)
    stage.work("Cap the wait, hide the token, spare 4xx", *fixes)
    stage.submit(F2="The cap now comes after the jitter", F3="Logs the file name, not the URL")
    yield "v3 fixes the rest. On the way it rewrites the line that fixed F4."

    stage.confirm()
    stage.assess("F2", "fixed", sample.CAPPED)
    yield "Round 3: one key confirms that F1 is still fixed, but not F4, whose fix has changed."

    stage.assess("F3", "fixed", sample.TOKEN_HIDDEN)
    stage.assess("F4", "holds", sample.LAST_WAIT_SKIPPED)
    stage.approve()
    stage.ask_gate()
    yield "You look at F4 again and approve. The gate opens for exactly these files."


SCENARIO = Scenario(
    10,
    "three-rounds",
    "Three clean rounds, ending in approval",
    script,
    "Every finding gets a decision in every round, so none slips away between versions.",
)
