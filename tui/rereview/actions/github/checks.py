"""Waiting for GitHub's checks of the very commit that is under review."""

import time

from rereview.actions.monitor import Monitor
from rereview.workspace.context import Workspace
from rereview.workspace.github.gh import Gh
from rereview_core.errors import Cancelled, Unavailable
from rereview_core.github.address import Address
from rereview_core.github.log import Memory
from rereview_core.github.rollup import FIELDS, Rollup, read_rollup
from rereview_core.loop.checks import LoopCheck
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import encode_source

# One check stands for the whole rollup, so that its finding outlives a job that is renamed.
NAME = "GitHub checks"

_FIRST_PAUSE, _LONGEST_PAUSE, _TICK = 1.0, 20.0, 0.1
_LONGER = "Run the loop again, or raise --checks-timeout."


def await_checks(
    workspace: Workspace,
    review: Review,
    version: Version,
    address: Address,
    seconds: float,
    monitor: Monitor,
) -> LoopCheck:
    """`workspace` is the working tree that the version came from, if it came from one."""
    commits = _commits_of(workspace, review, version)
    if not commits:
        ending = f"cannot run, since {version.label} is not committed"
        fix = "Commit and push it, and run the loop again; or let the fix command do both."
        return _unsettled(version, ending, fix)
    rollup = _poll(Gh(workspace.root, address, monitor.cancel), commits, seconds, monitor)
    if rollup.head not in commits:
        ending = f"are those of {rollup.head[:10]}, and {version.label} is {commits[0][:10]}"
        fix = f"Push {version.label}, or take in the new head with `rereview pr open`."
        return _unsettled(version, ending, fix)
    if rollup.state == "unsettled":
        return _unsettled(version, f"after {seconds:g} s: {rollup.tally()}", _LONGER)
    told = f"on {rollup.head[:10]}: {rollup.tally()}"
    evidence = Evidence(
        "scan",
        version.work.head,
        summary=f"{NAME} {told}",
        output=workspace.store.put_blob(encode_source(rollup.log())),
        passed=rollup.state == "passed",
    )
    return LoopCheck(NAME, rollup.state, f"{rollup.state} {told}", rollup.log(), evidence)


def _commits_of(workspace: Workspace, review: Review, version: Version) -> list[str]:
    """Committing a version's files makes no new version, so that commit stands for it too."""
    git, work = workspace.git, version.work
    head = git.find_commit("HEAD")
    commits = [head] if head and git.tree(head) == work.tree else []
    commits += [commit for commit, key in Memory(review).heads.items() if key == version.id]
    return [work.head, *commits] if work.source == "commit" else commits


def _poll(gh: Gh, commits: list[str], seconds: float, monitor: Monitor) -> Rollup:
    """Green must be seen twice: a quick check can end before a slow one is even listed."""
    deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE
    last = None
    while True:
        try:
            rollup = read_rollup(gh.view(FIELDS))
        except Unavailable as error:
            # Once GitHub has answered, a hiccup is no reason to give up a long wait.
            if last is None or error.code != "github-failed" or time.monotonic() >= deadline:
                raise
        else:
            state = rollup.state if rollup.head in commits else "unsettled"
            is_sure = state == "failed" or (state == "passed" and rollup == last)
            if is_sure or time.monotonic() >= deadline:
                return rollup
            if rollup != last:
                stands = rollup.tally() if rollup.head in commits else "not pushed yet"
                monitor.progress(f"Waiting for {gh.address} ({stands})")
            last = rollup
        _sleep_until(min(deadline, time.monotonic() + pause), monitor)
        pause = min(pause * 1.5, _LONGEST_PAUSE)


def _sleep_until(moment: float, monitor: Monitor) -> None:
    """In ticks, since a take-over comes through a file and wakes no thread."""
    while (left := moment - time.monotonic()) > 0:
        if monitor.cancel and monitor.cancel.is_set():
            raise Cancelled
        time.sleep(min(left, _TICK))


def _unsettled(version: Version, ending: str, fix: str) -> LoopCheck:
    evidence = Evidence("scan", version.work.head, summary=f"{NAME} {ending}")
    return LoopCheck(NAME, "unsettled", ending, "", evidence, fix)
