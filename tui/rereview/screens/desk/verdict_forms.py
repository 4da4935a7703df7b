"""Approving, rejecting, and moving between lanes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.actions.diffs.comparing import unreadable_files
from rereview.actions.log.sources import source_of
from rereview.actions.review import verdicts
from rereview.screens.base.questions import Notice
from rereview.screens.desk.review_form import ReviewForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.fields import Choice, LongText, ShortText
from rereview.widgets.base.safe import block, line, stacked
from rereview.widgets.desk.finding_detail import SEVERITY_STYLES
from rereview_core.errors import Refused
from rereview_core.lanes import LANES, NEXT_LANES, REVIEWER_LANES
from rereview_core.log.moves import Feedback
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.text import counted, first_few

_LISTED_FINDINGS = 5


def refusal_notice(review: Review, refusal: Refused) -> Notice:
    findings = [review.finding(label) for label in dict.fromkeys(refusal.findings)]
    text = stacked([block(refusal.message, "$text-warning"), _rows(findings, len(findings))], gap=1)
    return Notice("Not yet", text, f"go to {findings[0].label}")


def _rows(findings: Iterable[Finding], most: int = _LISTED_FINDINGS) -> Content:
    rows = [
        Content.assemble(
            (f"  {f.label} ", "bold"),
            (f"{f.severity} ", SEVERITY_STYLES[f.severity]),
            line(f.title),
        )
        for f in findings
    ]
    more = [line(f"  and {len(rows) - most} more", "$text-muted")] if len(rows) > most else []
    return stacked([*rows[:most], *more])


def _said(parts: Iterable[Content], form: ReviewForm) -> Static:
    notice = source_of(form.workspace, form.review).carry_over_notice(form.review)
    return Static(
        stacked([*parts, *[block(notice, "$text-warning")] * bool(notice)]), classes="said"
    )


class ApproveForm(ReviewForm):
    VERB = "approve"
    AUTO_FOCUS = ""
    DEFAULT_CSS = "ApproveForm .said { margin-bottom: 0; } ApproveForm #unread { display: none; }"

    def __init__(self, desk: Desk) -> None:
        super().__init__(f"Approve {desk.version_label} of {desk.review.name}?", desk)

    def fields(self) -> ComposeResult:
        yield from (_said(self._caveats(), self), Static(id="unread"))

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        given = (self.review.name, self.version_label, values["self_review"], self.review)
        return partial(verdicts.approve, self.workspace, *given, monitor=self.monitor)

    def on_mount(self) -> None:
        def tell(unreadable: list[tuple[str, str]]) -> None:
            if paths := [path for path, _ in (*unreadable, *version.work.left_out)]:
                unread = self.query_one("#unread", Static)
                unread.update(line(f"Not reviewed: {first_few(paths)}.", "$text-warning"))
                unread.display = True

        version = self.version or self.review.version()
        self.perform(partial(unreadable_files, self.workspace, version), tell)

    def _caveats(self) -> Iterator[Content]:
        yield Content("This signs a receipt, and opens the gate for exactly these files.")
        if opened := self.review.open_findings:
            yield line(f"It leaves {counted(len(opened), 'finding')} open:")
            yield _rows(opened)


class RejectForm(ReviewForm):
    VERB = "reject"
    DEFAULT_CSS = "RejectForm LongText { margin-bottom: 0; }"

    def __init__(self, desk: Desk) -> None:
        super().__init__(f"Request changes to {desk.version_label}", desk, "reject")

    def fields(self) -> ComposeResult:
        opened = self.review.open_findings
        carried = [line(f"The worker gets {counted(len(opened), 'open finding')}:"), _rows(opened)]
        nothing = [Content("No finding is open, so your message becomes one.")]
        yield _said(carried if opened else nothing, self)
        yield Choice("to", "Back to", ("planned", "in_progress"), "planned")
        yield LongText("message", "Message", hint="optional" if opened else "what must change")

    def on_mount(self) -> None:
        if not self.review.open_findings or self.drafted():
            self.query_one(LongText).take_focus()

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        given = (Feedback(values["message"]), values["to"], self.version_label, self.review)
        return partial(
            verdicts.reject, self.workspace, self.review.name, *given, monitor=self.monitor
        )


class MoveForm(ReviewForm):
    VERB = "move"

    def __init__(self, desk: Desk) -> None:
        super().__init__(f"Move from {desk.review.lane}", desk, "move")

    def fields(self) -> ComposeResult:
        here = self.review.lane
        usual = [lane for lane in NEXT_LANES[here] if lane not in ("approved", "done")]
        first = ["done"] if here == "approved" else ["planned"] if here in REVIEWER_LANES else []
        lanes = [lane for lane in dict.fromkeys([*first, *usual, *LANES]) if lane != here]
        told = "A move to planned, or from in_review to in_progress, sends the work back."
        yield _said([line(told, "$text-muted")], self)
        yield Choice("lane", "To", lanes, lanes[0])
        yield LongText("message", "Feedback", hint="for a send-back: what must change")
        yield ShortText("reason", "Reason", hint="for the log; no worker is told")
        yield Choice("force", "Force", ("no", "yes"), "no")

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        given = (self.review.name, values["lane"], Feedback(values["message"].strip()))
        force = values["force"] == "yes"
        return partial(
            verdicts.move,
            self.workspace,
            *given,
            force=force,
            reason=values["reason"],
            monitor=self.monitor,
        )
