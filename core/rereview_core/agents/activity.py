"""What is true of a review's agent or loop: what it is doing, or how it ended."""

from typing import Literal, NamedTuple

from rereview_core.canonical import Json

State = Literal["waiting", "running", "reviewing", "exited", "needs-you"]
KILLED = "was killed, or the machine went down"


class Run(NamedTuple):
    """A process that works on a review, or did."""

    who: str
    since: int
    # For a loop, the fields of its Progress.
    step: Json
    ended: int | None = None
    # What went wrong, in words that follow `who`. Empty if nothing did.
    ending: str = ""
    output: str = ""
    exit_code: int | None = None

    @property
    def going(self) -> bool:
        return self.ended is None


class Progress(NamedTuple):
    # The pass of this run, counted from 1; 0 while it prepares for the first.
    number: int
    budget: int
    version: str
    doing: str
    # When this step began.
    since: int

    def describe(self) -> str:
        where = f"pass {self.number} of {self.budget}" if self.number else "before pass 1"
        return " · ".join(filter(None, (where, self.version, self.doing)))


class Activity(NamedTuple):
    state: State
    # A worker's name, or "loop".
    who: str
    # A few words for a column, and a whole line.
    label: str
    line: str
    since: int
    # Whether a person must step in.
    trouble: bool = False
    exit_code: int | None = None
    # The end of what it printed.
    output: str = ""

    @property
    def alive(self) -> bool:
        return self.state in ("waiting", "running", "reviewing")


def activity(
    loop: Run | None, agent: Run | None, wait: Run | None, updated: int
) -> Activity | None:
    """An ending is news only until somebody acts on the review, which was last at `updated`."""
    if loop and loop.going:
        step = Progress(**loop.step)
        state: State = "running" if step.doing.startswith("Fixing") else "reviewing"
        return Activity(state, loop.who, state, f"loop · {step.describe()}", step.since)
    if wait and wait.going:
        line = f"{wait.who} is waiting for the reviewer"
        return Activity("waiting", wait.who, "waiting", line, wait.since)
    if agent and agent.going:
        return Activity("running", agent.who, "running", f"{agent.who} is running", agent.since)
    endings = [(run.since, tell(run)) for run, tell in ((loop, _loop), (agent, _agent)) if run]
    if not endings:
        return None
    _, last = max(endings, key=lambda ending: ending[0])
    return last if last and last.since >= updated else None


def _loop(run: Run) -> Activity | None:
    if not run.ending:
        return None
    line = f"The {run.who} {run.ending}"
    return Activity(
        "needs-you", run.who, "needs you", line, run.ended or run.since, True, None, run.output
    )


def _agent(run: Run) -> Activity:
    ending, code = run.ending, run.exit_code
    label = "killed" if code is None or code < 0 else f"exited {code}"
    line = f"{run.who} {ending or label}"
    when = run.ended or run.since
    return Activity("exited", run.who, label, line, when, bool(ending), code, run.output)
