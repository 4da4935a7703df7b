"""The worker's folder holds neither the log nor the records, and still it gets its feedback."""

from collections.abc import Iterator
from pathlib import Path

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage
from rereview_core.handoff.placement import Artifact

_KEPT = {Artifact.STATUS_STATE: "the log", Artifact.WORK_PACKAGE_TASK: "the feedback file"}


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.git("switch", "-q", "main")
    stage.git("worktree", "add", "-q", "../agent", sample.REVIEW)
    stage.worker.store.close()
    stage.worker = stage.worker.in_worktree(stage.folder / "agent")
    stage.show("reviewer", "command", "git switch main")
    stage.show("worker", "command", f"git worktree add ../agent {sample.REVIEW} && cd ../agent")
    yield "The agent moves to a git worktree of its own. You stay in the main checkout."

    stage.find(sample.EMPTY_RETRY)
    stage.reject()
    for artifact, what in _KEPT.items():
        place = Path(stage.worker.repository.placement.home(artifact).path)
        where = place.relative_to(stage.folder)
        stage.show("reviewer", "output", f"{what} is in ../{where}")
    yield "You request changes. The log and the feedback file are both outside the agent's folder."

    stage.hand_off()
    yield "The agent asks from its own folder, and the feedback arrives all the same."

    stage.work("Rewind the file before each attempt", sample.REWIND)
    stage.submit(F1="Rewinds the file before each attempt")
    stage.assess("F1", "fixed", sample.REWOUND)
    stage.approve()
    yield "v2 comes from the worktree, and you approve it from the main checkout."


SCENARIO = Scenario(
    85,
    "other-worktree",
    "The agent works in another folder",
    script,
    "All worktrees of a repository share one review, so an agent can work wherever it likes.",
)
