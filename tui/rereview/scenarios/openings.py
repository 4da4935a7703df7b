"""The steps that most stories start with."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.stage import Stage


def first_version(stage: Stage, pr_url: str = "") -> Iterator[str]:
    """Two steps, which leave v1 waiting for its review."""
    stage.open_review(pr_url=pr_url)
    stage.hand_off()
    yield "You ask for retries in an uploader. A coding agent is handed that task, the brief."
    stage.work("Retry failed uploads", sample.FIRST_TRY)
    stage.submit()
    yield "The agent writes a first version, v1, and submits it."


def cap_requested(stage: Stage) -> Iterator[str]:
    """Two steps, which leave the worker with F1 and a test that fails until it is fixed."""
    stage.work("Retry failed uploads", sample.FIRST_TRY, sample.ADD_CAP_TEST)
    stage.submit_and_wait()
    yield "A coding agent has added retries to an uploader, and waits for your review."
    stage.find(sample.FAILING_CAP)
    stage.reject()
    stage.hear()
    yield "A wait can be too long. You raise that as F1, with a test that fails until it is fixed."
