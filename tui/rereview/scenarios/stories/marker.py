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
    yield "This project plans its tasks in another tool, Spec Kitty. The agent hands in task WP01."

    files.record(_feedback(sample.EMPTY_RETRY))
    files.move(REVIEWER, "in_review", "planned", review_ref=_POINTER)
    stage.show("reviewer", "output", f"review_ref: {_POINTER}")
    stage.hand_off()
    yield "Round 1 is rejected there, with a link to the feedback, and the agent gets it."

    files.move(WORKER, "claimed", "in_progress")
    stage.work("Rewind the file before each attempt", sample.REWIND)
    files.move(WORKER, "for_review")
    stage.assess("F1", "fixed", sample.REWOUND)
    yield "v2 fixes that, and you close F1 with the line that does it."

    said = _feedback(sample.LOGGED_TOKEN)
    result = {"reviewer": REVIEWER, "verdict": "changes_requested", "reference": said}
    files.move(REVIEWER, "in_review", "in_progress", review_ref="review:WP01", review_result=result)
    stage.show("reviewer", "alarm", "review_ref: review:WP01")
    yield "Round 2 is logged with a placeholder for its link. The agent would get round 1 again."

    with stage.typing("reviewer", "audit"):
        found = audit(stage.reviewer)
    for number, rejection in enumerate(found.rejections, 1):
        said = f"round {number}: {rejection.feedback}"
        stage.show("reviewer", "alarm" if rejection.warnings else "output", said)
    yield "`rereview audit` names the rejection whose feedback cannot reach the agent."

    stage.hand_off()
    yield "The agent's prompt opens with the warning, and has the text rescued from that log."


SCENARIO = Scenario(
    130,
    "marker",
    "For Spec Kitty users: its feedback goes missing",
    script,
    "Beside another tool, rereview finds the feedback that it drops, and delivers it.",
)
