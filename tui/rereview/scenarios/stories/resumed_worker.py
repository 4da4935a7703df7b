"""A worker comes back from a pause, to a review that has moved on."""

from collections.abc import Iterator

from rereview.actions.handoff.drift import find_drift, resume
from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import WORKER, Stage

_NEW_RULE: sample.Change = (("AGENTS.md", "you submit.\n", "you submit.\n- Never log a URL.\n"),)


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.NO_CAP, sample.LOGGED_TOKEN)
    stage.reject()
    stage.hand_off()
    yield "Round 1 raises two findings, and the agent is handed both."

    stage.work("Cap the back-off", sample.CAP_BEFORE_JITTER)
    stage.submit(F1="Capped at 30 seconds")
    stage.assess("F1", "fixed", sample.Spot(sample.RETRY, "delay = min("))
    stage.assess("F2", "still-open", note="The URL is still what gets logged.")
    stage.reject()
    stage.hand_off()
    yield "Round 2 closes F1. The agent now holds one finding, F2."

    stage.work("Keep the token out of the log", sample.HIDE_TOKEN)
    _ask_for_drift(stage)
    yield "The agent commits a fix for F2. Then its session is cut off."

    stage.revise_brief(sample.REVISED_BRIEF)
    stage.assess("F1", "reopened", note="Jitter comes after the cap, so a wait can reach 45 s.")
    stage.edit(_NEW_RULE)
    stage.show("reviewer", "deed", "adds a rule to AGENTS.md")
    yield "Meanwhile you change the brief, reopen F1, and add a rule to AGENTS.md."

    _ask_for_drift(stage)
    stage.look("stepper")
    yield "The agent comes back thinking that it is done. The timeline shows what it does not know."

    with stage.typing("worker", "resume", stage.name, "--worker", WORKER):
        prompt = resume(stage.worker, stage.name, WORKER).prompt
    stage.receive(prompt)
    yield "`rereview resume` tells it what has changed, and gives it a whole new prompt."

    _ask_for_drift(stage)
    yield "The agent is up to date, until something else changes."


def _ask_for_drift(stage: Stage) -> None:
    with stage.typing("worker", "drift", stage.name, "--worker", WORKER):
        items = find_drift(stage.worker, stage.review, WORKER).items
    for item in items:
        stage.show("worker", "alarm" if item.must_act else "output", item.sentence)
    if not items:
        stage.show("worker", "output", "no drift")


SCENARIO = Scenario(
    25,
    "resumed-worker",
    "The agent comes back, and the review has moved on",
    script,
    "What an agent was told is on record, so it can be told exactly what has changed since.",
)
