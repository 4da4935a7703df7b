"""In a Spec Kitty project, a rejection carries a marker where its pointer should be."""

from collections.abc import Iterator

from rereview.actions.handoff.audit import audit
from rereview.scenarios import sample
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import REVIEWER, WORKER, Stage
from rereview.scenarios.steps import Side
from rereview_core.canonical import Json
from rereview_core.handoff.records import iso_time
from rereview_core.json_codec import format_json

_MISSION = "uploads-01KJQ4M7"
_FOLDER = f"kitty-specs/{_MISSION}"
_POINTER = f"review-cycle://{_MISSION}/WP01-retry/review-cycle-1.md"


class _Files:
    """Writes what Spec Kitty would, so that the story plays where it is not installed."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._rows: list[Json] = []
        self._lane = "genesis"

    def move(self, actor: str, *lanes: str, **fields: object) -> None:
        stage = self._stage
        for lane in lanes:
            row = {"event_id": f"{len(self._rows):026}", "wp_id": "WP01", "actor": actor}
            hop = {"from_lane": self._lane, "to_lane": lane, "at": iso_time(stage.time)}
            self._rows.append({**row, **hop, **(fields if lane == lanes[-1] else {})})
            self._lane = lane
        log = "".join(f"{format_json(row)}\n" for row in self._rows)
        stage.write({f"{_FOLDER}/status.events.jsonl": log})
        stage.commit(f"Move WP01 to {self._lane}")
        side: Side = "worker" if actor == WORKER else "reviewer"
        stage.show(side, "deed", f"moves WP01 to {self._lane} in Spec Kitty")

    def record(self, feedback: str) -> None:
        front = (
            f"cycle_number: 1\nwp_id: WP01\nmission_slug: {_MISSION}\nreviewer_agent: {REVIEWER}\n"
            f"reviewed_at: '{iso_time(self._stage.time)}'\n"
        )
        path = f"{_FOLDER}/tasks/WP01-retry/review-cycle-1.md"
        self._stage.write({path: f"---\n{front}---\n\n{feedback}"})


def _feedback(defect: sample.Defect) -> str:
    return f"## Issue 1 ({defect.severity}): {defect.title}\n\n{defect.body}\n"


def script(stage: Stage) -> Iterator[str]:
    files, stage.name = _Files(stage), f"{_MISSION}/WP01"
    stage.write({f"{_FOLDER}/tasks/WP01-retry.md": sample.BRIEF})
    files.move(WORKER, "planned", "claimed", "in_progress")
    stage.work("Retry failed uploads", sample.FIRST_TRY)
    files.move(WORKER, "for_review")
    yield "This project uses Spec Kitty. worker-1 hands in WP01."

    files.record(_feedback(sample.EMPTY_RETRY))
    files.move(REVIEWER, "in_review", "planned", review_ref=_POINTER)
    stage.show("reviewer", "output", f"review_ref: {_POINTER}")
    stage.hand_off()
    yield "Round 1 is rejected with a pointer to its record, and the worker gets it."

    files.move(WORKER, "claimed", "in_progress")
    stage.work("Rewind the file before each attempt", sample.REWIND)
    files.move(WORKER, "for_review")
    stage.assess("F1", "fixed", sample.REWOUND)
    yield "v2 fixes that, and the reviewer closes F1 with the line that does it."

    said = _feedback(sample.LOGGED_TOKEN)
    result = {"reviewer": REVIEWER, "verdict": "changes_requested", "reference": said}
    files.move(REVIEWER, "in_review", "in_progress", review_ref="review:WP01", review_result=result)
    stage.show("reviewer", "alarm", "review_ref: review:WP01")
    yield "Round 2 gets a marker in place of a pointer. Spec Kitty would serve round 1 again."

    with stage.typing("reviewer", "audit"):
        found = audit(stage.reviewer)
    for number, rejection in enumerate(found.rejections, 1):
        said = f"round {number}: {rejection.feedback}"
        stage.show("reviewer", "alarm" if rejection.warnings else "output", said)
    yield "The audit names the rejection whose feedback cannot reach the worker."

    stage.hand_off()
    yield "The handoff opens with the warning, and carries the text that was left in the row."


SCENARIO = Scenario(100, "marker", "A marker stands where a rejection's pointer should", script)
