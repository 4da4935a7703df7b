"""The worker's folder holds neither the log nor the records, and still it gets its feedback."""

from collections.abc import Iterator
from pathlib import Path

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage
from rereview_core.handoff.placement import Artifact


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.git("switch", "-q", "main")
    stage.git("worktree", "add", "-q", "../lane-a", sample.REVIEW)
    stage.worker.store.close()
    stage.worker = stage.worker.in_worktree(stage.folder / "lane-a")
    stage.show("reviewer", "command", "git switch main")
    stage.show("worker", "command", f"git worktree add ../lane-a {sample.REVIEW} && cd ../lane-a")
    yield "worker-1 moves to a worktree of its own. The reviewer stays in the main checkout."

    stage.find(sample.EMPTY_RETRY)
    stage.reject()
    for artifact in (Artifact.STATUS_STATE, Artifact.WORK_PACKAGE_TASK):
        place = Path(stage.worker.repository.placement.home(artifact).path)
        where = place.relative_to(stage.folder)
        stage.show("worker", "deed", f"asks for the {artifact.value}: ../{where}")
    yield "The status log and the cycle record are in two places. Neither is in lane-a."

    stage.hand_off()
    yield "Each is found where placement says, never from the current folder. The feedback arrives."

    stage.work("Rewind the file before each attempt", sample.REWIND)
    stage.submit(F1="Rewinds the file before each attempt")
    stage.assess("F1", "fixed", sample.REWOUND)
    stage.approve()
    yield "v2 comes from the worktree, and is approved from the main checkout."


SCENARIO = Scenario(50, "other-worktree", "A worker in another worktree", script)
