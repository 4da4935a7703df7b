"""The scratch repository that a scenario plays in, and what its two people can do there.

Every method runs the real action, and notes the command that would have done the same. If the
reviewer has a seat at the app, their part is done there instead, by keys.
"""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from rereview.actions.agents.runs import waiting
from rereview.actions.checks.running import run_checks
from rereview.actions.conversation.calling import listening
from rereview.actions.conversation.handing_in import hand_in
from rereview.actions.conversation.replying import reply
from rereview.actions.conversation.waiting import wait
from rereview.actions.handoff.prompting import hand_off
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.review import assessing, findings, starting, submitting, verdicts
from rereview.actions.review.gate import check_gate
from rereview.scenarios import sample
from rereview.scenarios.sample import Claim
from rereview.scenarios.seat import Seat
from rereview.scenarios.steps import Kind, SceneLine, Side, Step
from rereview.workspace.context import Workspace
from rereview.workspace.git.command import Git
from rereview.workspace.git.repository import find_repository
from rereview.workspace.system.files import write_atomically
from rereview.workspace.trust.keys import key_path
from rereview_core.errors import RereviewError
from rereview_core.handoff.prompt import Prompt, Request
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.drafts import NewFinding
from rereview_core.log.moves import Feedback
from rereview_core.review.anchors import Anchor
from rereview_core.review.state import Review
from rereview_core.review.timeline import timeline

REVIEWER, WORKER = "reviewer", "worker-1"
_FIRST_MORNING = 1_772_442_000  # 2026-03-02, 09:00 UTC.
_SECONDS_A_STEP = 11 * 60


class Stage:
    """Starts with the sample project on `main`, and the work's branch checked out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = folder / "uploader"
        # The review that the methods below act on.
        self.name = sample.REVIEW
        self.time = _FIRST_MORNING
        self.seat: Seat | None = None
        # Of the step under way.
        self.lines: list[SceneLine] = []
        self._warnings: list[FallThrough] | None = None
        self._refusals: list[str] = []
        home = folder / "state"
        _write_known_key(home)
        self.root.mkdir()
        Git(self.root).run("init", "-q", "--template=", "-b", "main")
        self.reviewer = Workspace(find_repository(self.root, home), home, REVIEWER, self._now)
        self.worker = self.reviewer.acting_as(WORKER)
        self._open, self._waiting = ExitStack(), ExitStack()
        # As if an app were open, so that no worker's call reaches the user's desktop.
        self._open.enter_context(listening(self.reviewer))
        self.write(sample.PROJECT)
        self.commit("Upload files to a bucket")
        self.git("switch", "-q", "-c", sample.REVIEW)

    def close(self) -> None:
        self._waiting.close()
        self._open.close()
        self.reviewer.store.close()
        self.worker.store.close()

    @property
    def review(self) -> Review:
        return load(self.reviewer, self.name)

    # Telling what happened

    def show(self, side: Side, kind: Kind, text: str) -> None:
        # The scratch folder's name differs in each run, and means nothing to a reader.
        self.lines.append(SceneLine(side, kind, text.replace(str(self.folder), "~")))

    def warn(self, warnings: Sequence[FallThrough]) -> None:
        """Show these, which an action returned, in place of the review's standing warnings."""
        self._warnings = [*(self._warnings or ()), *warnings]

    @contextmanager
    def typing(self, side: Side, *words: str) -> Iterator[None]:
        """Show `rereview WORDS`, and then the events that the block adds to the log."""
        self.show(side, "command", shlex.join(("rereview", *words)))
        known = {event.id for event in review.events} if (review := self.stored()) else set()
        yield
        for event, summary in timeline(review) if (review := self.stored()) else ():
            if event.id not in known:
                # A receipt's hash covers the scratch folder's name, which differs in each run.
                told = summary.partition(",")[0] if event.kind == "receipt" else summary
                self.show(side, "output", told)

    def look(self, screen: str = "desk", *actions: str, at: str = "") -> None:
        """Put a screen on show, select the finding `at`, and take actions that change nothing."""
        if self.seat:
            self.seat.look(screen, at, actions)

    @contextmanager
    def refused(self, side: Side = "reviewer") -> Iterator[None]:
        """Show the product's refusal of the block. The step's `refusals` tell if one came."""
        try:
            yield
        except RereviewError as error:
            self._refusals.append(error.code)
            self.show(side, "refusal", error.message)

    def end_step(self, narration: str) -> Step:
        review, warnings = self.stored(), self._warnings
        if warnings is None:
            warnings = warnings_for(self.reviewer, review) if review else []
        step = Step(narration, tuple(self.lines), tuple(warnings), tuple(self._refusals), review)
        self.lines, self._warnings, self._refusals = [], None, []
        self.time += _SECONDS_A_STEP
        return step

    # Files and git, in the worker's checkout

    def git(self, *args: str) -> str:
        signature = {
            "NAME": WORKER,
            "EMAIL": f"{WORKER}@example.com",
            "DATE": f"@{self.time} +0000",
        }
        roles = ("AUTHOR", "COMMITTER")
        env = {f"GIT_{role}_{key}": value for role in roles for key, value in signature.items()}
        return self.worker.git.text(*args, env=env)

    def write(self, files: Mapping[str, str]) -> None:
        for path, text in files.items():
            write_atomically(self.worker.root / path, text.encode(), durable=False)

    def edit(self, *changes: sample.Change) -> None:
        for path, old, new in (edit for change in changes for edit in change):
            text = (self.worker.root / path).read_text() if old else ""
            if old not in text:
                raise LookupError(f"{path} does not hold {old!r}")
            self.write({path: text.replace(old, new, 1)})

    def commit(self, message: str) -> None:
        self.git("add", "-A")
        self.git("commit", "-q", "-m", message)

    def work(self, message: str, *changes: sample.Change) -> None:
        """The worker edits and commits."""
        self.edit(*changes)
        self.commit(message)
        self.show("worker", "command", shlex.join(("git", "commit", "-am", message)))

    def anchor(self, spot: sample.Spot) -> Anchor:
        """The lines of the latest version that start with the one holding `spot.text`."""
        content = self.reviewer.git.read_file(self.review.version().work.head, spot.path) or b""
        return spot.within(content)

    def _in_checkout(self, spot: sample.Spot) -> Anchor:
        return spot.within((self.worker.root / spot.path).read_bytes())

    # The worker's commands

    def hand_off(self, max_chars: int | None = None) -> Prompt:
        if self.review.cycles and not max_chars:
            self.look("handoff")
        budget = ("--max-chars", str(max_chars)) if max_chars else ()
        with self.typing("worker", "handoff", self.name, "--worker", WORKER, *budget):
            _, prompt = hand_off(self.worker, self.name, Request(WORKER, max_chars))
        return self.receive(prompt)

    def receive(self, prompt: Prompt) -> Prompt:
        self.show("worker", "prompt", prompt.text)
        self.warn(prompt.warnings)
        return prompt

    def submit(self, **claims: str) -> None:
        said = _options(*(("--claim", f"{label}={text}") for label, text in claims.items()))
        with self.typing("worker", "submit", self.name, "--worker", WORKER, *said):
            new = submitting.NewVersion(worker=WORKER, claims=claims)
            submitting.submit(self.worker, self.name, new)

    def submit_and_wait(self, *claims: Claim) -> None:
        """The worker then stays in its wait, until `hear` or `kill_worker`."""
        said = {claim.label: claim.text for claim in claims}
        cites = {c.label: [str(self._in_checkout(c.spot))] for c in claims if c.spot}
        options = _options(
            *(("--claim", f"{label}={text}") for label, text in said.items()),
            *(("--cite", f"{label}={at}") for label, (at,) in cites.items()),
        )
        with self.typing("worker", "submit", "--wait", *options):
            new = submitting.NewVersion(worker=WORKER, claims=said, cites=cites)
            brief = None if self.stored() else sample.BRIEF
            hand_in(self.worker, self.name, new, brief=brief, to_wait=True)
        self._waiting.enter_context(waiting(self.worker, self.name, WORKER))
        self.show("worker", "deed", "waits for the reviewer")

    def hear(self, *, anew: bool = False) -> None:
        """The worker's wait returns. With `anew`, it is one that has only just been typed."""
        self._waiting.close()
        if anew:
            self.show("worker", "command", "rereview wait")
        waited = wait(self.worker, self.name, WORKER, seconds=0)
        waited.record()
        self.show("worker", "deed", f"its command returns: {waited.outcome.replace('_', ' ')}")
        self.show("worker", "prompt", waited.text)

    def kill_worker(self, how: str) -> None:
        """Its wait has the prompt ready, but never gets to record it."""
        self._waiting.close()
        wait(self.worker, self.name, WORKER, seconds=0)
        self.show("worker", "alarm", how)

    def dispute(self, label: str, text: str) -> None:
        with self.typing("worker", "reply", self.name, text, "--on", label, "--dispute"):
            reply(self.worker, self.name, text, label, "disputes")

    # The reviewer's part

    def open_review(
        self, brief: str = sample.BRIEF, pr_url: str = "", *, checklist: bool = False
    ) -> None:
        words = ("new", self.name, "--brief", "brief.md", *_options(("--pr", pr_url)))
        with self.typing("reviewer", *words, *["--require-checklist"] * checklist):
            starting.start_review(
                self.reviewer,
                self.name,
                brief,
                base="main",
                pr_url=pr_url,
                require_checklist=checklist,
            )

    def revise_brief(self, text: str) -> None:
        with self.typing("reviewer", "brief", self.name, "brief.md"):
            starting.revise_brief(self.reviewer, self.name, text)

    def find(self, *defects: sample.Defect) -> None:
        for title, severity, spot, body, repro in defects:
            new = NewFinding(title, body, severity, self.anchor(spot), repro)
            if self.seat:
                self.seat.find(new, spot)
                continue
            options = _options(
                ("--at", str(new.anchor)), ("--severity", severity), ("--repro", repro)
            )
            with self.typing("reviewer", "finding", "add", self.name, title, *options):
                findings.raise_finding(self.reviewer, self.name, new, typed=True)

    def check(self) -> None:
        if self.seat:
            self.seat.check()
            return
        with self.typing("reviewer", "check", self.name):
            run_checks(self.reviewer, self.name)

    def assess(
        self, label: str, transition: str, spot: sample.Spot | None = None, note: str = ""
    ) -> None:
        """With neither lines nor a note, the evidence is the finding's own command."""
        cite = self.anchor(spot) if spot else None
        if self.seat:
            self.seat.assess(label, transition, cite, note)
            return
        run = "" if spot or note else self.review.finding(label).repro
        options = _options(("--assessor", REVIEWER), ("--cite", str(cite or "")))
        options += _options(("--run", run), ("--note", note))
        with self.typing("reviewer", "assess", self.name, label, transition, *options):
            cites, runs = [cite] if cite else [], [run] if run else []
            decision = assessing.Decision(transition, REVIEWER, cites, runs, note=note)
            assessing.assess(self.reviewer, self.name, [label], decision)

    def confirm(self) -> None:
        if self.seat:
            self.seat.confirm()
            return
        with self.typing("reviewer", "confirm", self.name, "--assessor", REVIEWER):
            left_out = assessing.confirm(self.reviewer, self.name, REVIEWER).left_out
        for label, why in left_out.items():
            self.show("reviewer", "output", f"left out {label}: {why}")

    def reject(self, message: str = "", to: str = "planned") -> None:
        if self.seat and to == "planned":
            self.seat.reject(message)
            return
        options = _options(("--to", "" if to == "planned" else to), ("--message", message))
        with self.typing("reviewer", "reject", self.name, *options):
            verdicts.reject(self.reviewer, self.name, Feedback(message), to)

    def approve(self) -> None:
        if self.seat:
            self.seat.approve()
            return
        with self.typing("reviewer", "approve", self.name):
            verdicts.approve(self.reviewer, self.name)

    def ask_gate(self) -> None:
        with self.typing("reviewer", "gate", self.name):
            _, gate = check_gate(self.worker, self.name)
        for obstacle in gate.obstacles:
            self.show("reviewer", "refusal", obstacle.message)
        if gate.open:
            self.show("reviewer", "output", "the gate is open")

    def _now(self) -> float:
        return self.time

    def stored(self) -> Review | None:
        return self.review if self.reviewer.store.find(self.name) else None


def _options(*pairs: tuple[str, str]) -> list[str]:
    return [word for option, value in pairs if value for word in (option, value)]


def _write_known_key(home: Path) -> None:
    """A key that is no secret, so that every run gives the same event ids."""
    pem = Ed25519PrivateKey.from_private_bytes(b"rereview demo".ljust(32)).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_atomically(key_path(home), pem, 0o600, durable=False)
