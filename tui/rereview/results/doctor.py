"""The doctor's findings as JSON."""

from rereview.actions.doctor.checking import Diagnosis
from rereview.actions.doctor.examining import Problem
from rereview_core.canonical import Json

REPAIR = "`rereview doctor --repair` fixes this."


def diagnosis_json(found: Diagnosis) -> Json:
    return {
        "checked": found.checked,
        "problems": [*map(_problem_json, found.problems)],
        "repaired": [*map(_problem_json, found.repaired)],
    }


def _problem_json(problem: Problem) -> Json:
    return {**problem._asdict(), "mend": problem.mend or REPAIR, "repairable": not problem.mend}
