"""The steps that most stories start with."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.stage import Stage


def first_version(stage: Stage, pr_url: str = "") -> Iterator[str]:
    """Two steps, which leave v1 waiting for its review."""
    stage.open_review(pr_url=pr_url)
    stage.hand_off()
    yield "The reviewer asks for retries, and worker-1 is handed the brief."
    stage.work("Retry failed uploads", sample.FIRST_TRY)
    stage.submit()
    yield "worker-1 writes a first version and submits it."
