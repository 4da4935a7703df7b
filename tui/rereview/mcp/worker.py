"""The worker's tools. None closes a finding, approves, runs a command or takes a file's path."""

import time
from concurrent import futures
from typing import Literal

from pydantic import Field

from rereview.actions.conversation.handing_in import HandedIn, hand_in
from rereview.actions.conversation.replying import reply
from rereview.actions.conversation.waiting import wait
from rereview.actions.handoff.drift import prepare_resume
from rereview.actions.log.ledger import load
from rereview.actions.monitor import Monitor
from rereview.actions.review.showing import report_on
from rereview.actions.review.submitting import NewVersion
from rereview.mcp.session import Answer, Call, Tool
from rereview.results.conversation import handed_in_json, replied_json, waited_json
from rereview.results.drift import resume_json
from rereview.results.reply import reply_json
from rereview.results.review import review_json
from rereview_core.errors import BadInput, Cancelled, Refused
from rereview_core.json_codec import format_json

_TIMEOUT = "Seconds. The default, and the most, is what fits inside your own time limit."
_CHECKING = Answer(
    "outcome: timeout\n\nYour version is in, and its checks are still running. Call `wait`.",
    {"outcome": "timeout", "prompt": "The checks are still running. Call `wait`."},
)


class Wait(Tool):
    """Wait for the reviewer's verdict or message. Only the outcome `approved` is an approval.

    After `timeout`, call it again: nothing is lost.
    """

    timeout: float = Field(3600, ge=0, description=_TIMEOUT)

    def run(self, call: Call) -> Answer:
        call = _within(call, self.timeout)
        if call.session.handing_in and not _handed_in(call):
            return _CHECKING
        return _waited(call, _own(call, call.review_name(self.id, to_wait=True)))


class Submit(Tool):
    """Hand your working tree to the reviewer; no commit is needed. It starts a review if need be.

    Give a claim for each open finding, and back it with the lines or a test.
    """

    brief: str = Field("", description="For a new review: the task, as you were given it.")
    claims: dict[str, str] = Field({}, description='What you did, as in {"F1": "Capped it"}.')
    cites: dict[str, list[str]] = Field(
        {}, description='The lines that do it, as in {"F1": ["src/a.py:40-42"]}.'
    )
    proofs: dict[str, str] = Field(
        {},
        description='A test that failed before and passes now, as in {"F1": "pytest test_a.py"}. '
        "It is run only if the user has accepted it.",
    )
    wait: bool = Field(False, description="Then wait for the outcome, as the `wait` tool does.")
    timeout: float = Field(3600, ge=0, description=_TIMEOUT)

    def run(self, call: Call) -> Answer:
        session, workspace = call.session, call.workspace
        if session.handing_in and not session.handing_in.done():
            raise Refused("checking", "Your last version is still being checked. Call `wait`.")
        new = NewVersion(
            worker=workspace.actor, claims=self.claims, cites=self.cites, proofs=self.proofs
        )
        session.handing_in = session.background.submit(
            hand_in,
            workspace,
            self.id or None,
            new,
            brief=self.brief or None,
            to_wait=True,
            monitor=Monitor(cancel=session.closing),
        )
        if (handed := _handed_in(call)) is None:
            return _CHECKING
        # Even a wait of no time calls the reviewer, and brings a failed check back.
        waited = _waited(_within(call, self.timeout if self.wait else 0), handed.review.name)
        told, data = [handed.describe(), *handed.submitted.notices], handed_in_json(handed)
        notices = [*handed.submitted.notices, *waited.data["notices"]]
        return waited._replace(
            text="\n".join([*told, waited.text]), data=data | waited.data | {"notices": notices}
        )


class Reply(Tool):
    """Say something to the other side, ask a question, or dispute a finding. It needs no version.

    After a question or a dispute, call `wait` for the answer.
    """

    text: str
    on: str = Field("", description="A finding, such as F1. Leave it out for the whole review.")
    act: Literal["says", "asks", "disputes"] = "says"

    def run(self, call: Call) -> Answer:
        by_worker = True if call.session.role == "worker" else None
        name = call.review_name(self.id)
        replied = reply(
            call.workspace, name, self.text, self.on or None, self.act, by_worker=by_worker
        )
        said = f"Your reply is recorded. {replied.called}".strip()
        return call.answer(replied.review, said, replied_json(replied))


class Resume(Tool):
    """Get what to do now: the brief, the open findings and what changed. Use it when you start."""

    def run(self, call: Call) -> Answer:
        workspace, name = call.workspace, _own(call, call.review_name(self.id))
        delivery, drifted = prepare_resume(workspace, name, workspace.actor)
        notices = [*workspace.notices.take(), *drifted.notices]
        data = reply_json(resume_json(delivery, drifted.items), delivery.prompt.warnings, notices)
        return Answer("\n".join([*notices, delivery.prompt.text]), data, delivery.record)


class Show(Tool):
    """The whole review as JSON: versions, findings, threads and verdicts. It records nothing."""

    def run(self, call: Call) -> Answer:
        report = report_on(call.workspace, call.review_name(self.id))
        answer = call.answer(report.review, "", review_json(*report), report.found.problems)
        return answer._replace(text=format_json(answer.data, ensure_ascii=False))


WORKER_TOOLS: dict[str, type[Tool]] = {
    "submit": Submit,
    "wait": Wait,
    "reply": Reply,
    "resume": Resume,
    "show": Show,
}


def _own(call: Call, name: str) -> str:
    """Taking a prompt makes one the review's worker, which a reviewer does not mean to be."""
    workspace = call.workspace
    if call.session.role == "reviewer" and not load(workspace, name).is_worker(workspace.actor):
        raise BadInput(
            "usage",
            f"This tool is for the worker of {name}, and you are its reviewer. Call `show` to see "
            "the work, the findings and the replies.",
        )
    return name


def _within(call: Call, seconds: float) -> Call:
    return call._replace(deadline=min(call.deadline, time.monotonic() + seconds))


def _handed_in(call: Call) -> HandedIn | None:
    """None if the call's time is up first."""
    future = call.session.handing_in
    assert future is not None
    while not futures.wait([future], 0.05).done:
        if call.cancel.is_set():
            raise Cancelled
        if time.monotonic() > call.deadline:
            return None
    call.session.handing_in = None
    return future.result()


def _waited(call: Call, name: str) -> Answer:
    workspace, told = call.workspace, list[str]()
    seconds = max(0.0, call.deadline - time.monotonic())
    monitor = Monitor(told.append, call.cancel)
    waited = wait(workspace, name, workspace.actor, seconds, monitor=monitor)
    # How the reviewer was called matters only while they have not answered.
    notices = [*workspace.notices.take(), *(() if waited.delivery else told)]
    warnings = waited.delivery.prompt.warnings if waited.delivery else []
    text = "\n".join([f"outcome: {waited.outcome}", *notices, "", waited.text])
    return Answer(text, reply_json(waited_json(waited), warnings, notices), waited.record)
