"""An autofix breaks the tests, and a second one passes. Neither closes the finding."""

from collections.abc import Iterator

from rereview.actions.autofix.running import AutofixOptions, apply_autofix, run_autofix
from rereview.actions.review.assessing import Decision, assess
from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import REVIEWER, Stage

_FIX = 'sed "s/delay . random.*/min(&, {cap})/" {path} > new && mv new {path}'
# Only the tally is kept: the rest holds times and paths, and a scenario plays the same each time.
_TEST = 'said=$(python3 -m unittest 2>&1)\ncode=$?\necho "$said" | tail -n 1\nexit $code\n'


def script(stage: Stage) -> Iterator[str]:
    stage.write({"test.sh": _TEST})
    yield from first_version(stage)

    stage.find(sample.NO_CAP)
    yield "You find that the waits have no cap, and let a script try to fix that."

    _autofix(stage, "MAX_DELAY")
    stage.look("autofix", at="F1")
    yield "Its fix uses a name that does not exist. The tests fail, and that goes on record."

    with stage.refused():
        _apply(stage)
    with stage.refused():
        _close(stage)
    yield "A failed fix cannot be applied or used as evidence. F1 is open, and no file has changed."

    _autofix(stage, "30")
    with stage.refused():
        _close(stage)
    yield "A second attempt passes, and still closes nothing: no version contains it yet."

    _apply(stage)
    stage.submit()
    _close(stage)
    yield "Once it is applied and submitted, it is evidence. Both attempts stay on record."


def _autofix(stage: Stage, cap: str) -> None:
    fix, gate = _FIX.format(cap=cap, path=sample.RETRY), "sh test.sh"
    with stage.typing("reviewer", "autofix", "run", stage.name, "F1", "--fix", fix, "--gate", gate):
        _, attempt = run_autofix(stage.reviewer, stage.name, "F1", AutofixOptions(fix, gate))
    if not attempt.autofix.gate_passed:
        stage.show("reviewer", "alarm", f"✗ The gate {attempt.autofix.gate_summary}")


def _apply(stage: Stage) -> None:
    with stage.typing("reviewer", "autofix", "apply", stage.name, "F1"):
        apply_autofix(stage.reviewer, stage.name, "F1")


def _close(stage: Stage) -> None:
    words = ("assess", stage.name, "F1", "fixed", "--autofix", "--assessor", REVIEWER)
    with stage.typing("reviewer", *words):
        assess(stage.reviewer, stage.name, ["F1"], Decision("fixed", REVIEWER, autofix=True))


SCENARIO = Scenario(
    120,
    "failed-autofix",
    "An automatic fix breaks the tests",
    script,
    "A machine may propose a fix and test it. Only you can close the finding.",
)
