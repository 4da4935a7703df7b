"""The commands that get killed. Each readies its next run and says what a whole run records."""

import json
from hashlib import sha256

from rereview.actions.agents.runs import activity_of
from rereview.workspace.context import Workspace
from tests.faults.world import CODE, NAME, World


class Victim:
    # The kinds of the events that one run adds: all of them, or none.
    records = ()
    # What follows a run that took effect, if that cannot be the same command again.
    sequel = ()
    exit_code = 0

    def __init__(self, world):
        self.world = world

    def ready(self, turn):
        """The words of the next run."""
        raise NotImplementedError

    def is_acknowledged(self, run):
        return bool(run.stdout)

    def check_heard(self, turn, killed, recorded, again):
        """What must hold of the output of a killed run, and of the run after it."""

    def check(self, turn, acknowledged):
        """What must hold right after a kill, beyond the log."""

    def check_whole(self, turn):
        """What must hold after a run that was left alone."""


class Submit(Victim):
    records = ("version",)

    def ready(self, turn):
        self.world.write({"app.py": f"{CODE}turn {turn}\n", "new.py": f"{turn}\n"})
        self._index = (self.world.path / ".git/index").read_bytes()
        return "submit", NAME

    def check(self, turn, acknowledged):
        assert (self.world.path / ".git/index").read_bytes() == self._index
        assert (self.world.path / "new.py").read_text() == f"{turn}\n"


class Assess(Victim):
    records = ("assessment",) * 3

    def __init__(self, world):
        super().__init__(world)
        for title in ("No jitter", "No log"):
            world.fork("finding", "add", NAME, title)

    def ready(self, turn):
        evidence = ("--run", "cat app.py") if turn % 4 < 2 else ("--cite", "app.py:3")
        return "assess", NAME, "F1,F2,F3", "still-open", "--assessor", "reviewer", *evidence


class Reject(Victim):
    records = ("finding", "finding", "verdict", "receipt")
    sequel = ("handoff", NAME, "--worker", "worker-1")

    def ready(self, turn):
        world = self.world
        world.write({"app.py": f"{CODE}turn {turn}\n"})
        world.fork("submit", NAME)
        labels = ",".join(e.data["label"] for e in world.events() if e.kind == "finding")
        world.fork("assess", NAME, labels, "still-open", "--assessor", "reviewer", "--note", "Yet.")
        feedback = world.path.with_name("feedback.md")
        feedback.write_text("".join(f"{n}. Fix {_unlike_any_other(turn, n)}\n" for n in (1, 2)))
        return "reject", NAME, "--feedback-file", feedback

    def check(self, turn, acknowledged):
        if any(event.kind == "verdict" for event in self.world.events()):
            self.world.fork("receipt", "verify", NAME)


def _unlike_any_other(*numbers):
    """A finding that resembles an earlier one would be taken for its repeat."""
    return sha256(repr(numbers).encode()).hexdigest()


class Handoff(Victim):
    """A delivery is printed first and recorded then, so a kill may repeat it and never loses it."""

    records = ("handoff",)
    words = ("handoff", NAME, "--worker", "worker-1")

    def __init__(self, world):
        super().__init__(world)
        world.fork("reject", NAME)

    def ready(self, turn):
        self.world.write({"notes.txt": f"{turn}\n"})
        self.world.fork("reply", NAME, f"Word {turn}.", "--on", "F1")
        return self.words

    def is_acknowledged(self, run):
        return not run.killed

    def check_heard(self, turn, killed, recorded, again):
        assert f"Word {turn}." in (killed if recorded else again).stdout

    def check(self, turn, acknowledged):
        assert activity_of(Workspace.open(self.world.path), NAME, 0) is None

    def check_whole(self, turn):
        assert self.world.fork("show", NAME, "--json").json["warnings"] == []


class Wait(Handoff):
    words = ("wait", NAME, "--worker", "worker-1", "--timeout", "0")
    exit_code = 3


class McpWait(Handoff):
    words = ("mcp", "wait", '{"timeout": 0}', "--worker", "worker-1")


class McpSubmit(Submit):
    def ready(self, turn):
        super().ready(turn)
        return "mcp", "submit", json.dumps({"claims": {"F1": f"Turn {turn}."}})

    def is_acknowledged(self, run):
        return bool(run.answer)


class Reply(Victim):
    """A question also calls the reviewer, which writes outside the log."""

    records = ("reply",)

    def ready(self, turn):
        return "reply", NAME, f"Why {turn}?", "--on", "F1", "--ask", "--worker", "worker-1"


class Require(Victim):
    records = ("finding", "requirements")
    sequel = ("show", NAME)

    def ready(self, turn):
        return "require", NAME, f"Handle {_unlike_any_other(turn)}"


class Undo(Victim):
    records = ("undo",)
    sequel = ("show", NAME)

    def ready(self, turn):
        self.world.fork("finding", "add", NAME, f"Slip {turn}")
        return "undo", NAME

    def check_whole(self, turn):
        assert "Slip" not in self.world.fork("handoff", NAME, "--worker", "w", code=None).stdout


class Check(Victim):
    """Its command leaves litter in the checkout, and fails on an earlier run's."""

    records = ("check",)
    command = "mkdir litter && echo edit >>app.py && [ $(grep -c edit app.py) = 1 ] && [ -e fix ]"

    def __init__(self, world):
        super().__init__(world)
        world.fork("finding", "amend", NAME, "F1", "--repro", self.command)
        world.fork("reject", NAME)

    def ready(self, turn):
        self.world.write({"fix": f"{turn}\n"})
        self.world.fork("submit", NAME)
        return "check", NAME

    def check_heard(self, turn, killed, recorded, again):
        assert "proven" in again.stdout and (self.world.path / "app.py").read_text() == CODE


class Emit(Victim):
    def __init__(self, world):
        super().__init__(world)
        self._signed = []

    def _inputs(self, turn):
        brief = self.world.brief
        return "--pr", f"https://example.com/pull/{turn}", "--issue", brief, "--diff", brief

    def ready(self, turn):
        plan = ("--plan", self.world.brief)
        return "receipt", "emit", *self._inputs(turn), *plan, "--repo", "acme/widgets"

    def check(self, turn, acknowledged):
        run = self.world.fork("receipt", "verify", *self._inputs(turn), code=None)
        assert run.code == 0 or (run.code == 1 and not acknowledged), run
        self._signed += [turn] * (run.code == 0)
        self._verify(self._signed[:1] + self._signed[-2:])

    def check_whole(self, turn):
        self._signed.append(turn)
        self._verify(self._signed[-2:])

    def _verify(self, turns):
        for turn in set(turns):
            self.world.fork("receipt", "verify", *self._inputs(turn))


class Autofix(Victim):
    records = ("autofix",)

    def ready(self, turn):
        return "autofix", "run", NAME, "F1", "--fix", f"echo {turn} >>app.py", "--gate", "true"

    def check(self, turn, acknowledged):
        assert self.world.git("status", "--porcelain") == ""
        if any(event.kind == "autofix" for event in self.world.events()):
            self.world.fork("autofix", "verify", NAME, "F1")

    def check_whole(self, turn):
        self.check(turn, acknowledged=True)


class Sync(Victim):
    """Each run has a version to send, and a version and a finding to receive."""

    records = ("finding", "version")

    def __init__(self, world):
        super().__init__(world)
        remote = world.path.with_name("remote.git")
        self._other = World(world.server, world.path.with_name("other"))
        world.git("clone", "-q", "--bare", ".", remote)
        world.git("remote", "add", "origin", remote)
        world.git("clone", "-q", remote, self._other.path)
        for clone in (world, self._other):
            clone.fork("sync", "--yes")

    def ready(self, turn):
        other = self._other
        other.fork("finding", "add", NAME, f"Finding {turn}")
        for clone in (other, self.world):
            clone.write({"app.py": f"{CODE}{clone.path.name} {turn}\n"})
            clone.fork("submit", NAME)
        other.fork("sync", "--yes")
        return "sync", "--yes"

    def check(self, turn, acknowledged):
        if acknowledged:
            self.check_whole(turn)

    def check_whole(self, turn):
        self._other.fork("sync", "--yes")
        assert {e.id for e in self._other.events()} == {e.id for e in self.world.events()}


VICTIMS = (
    *(Submit, Assess, Reject, Handoff, Emit, Autofix, Sync),
    *(Wait, Reply, Require, Undo, Check, McpSubmit, McpWait),
)
