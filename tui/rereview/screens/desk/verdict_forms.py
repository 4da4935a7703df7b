"""Approving, rejecting, and moving between lanes."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.actions.desk.approving import caveats_of
from rereview.actions.log.sources import source_of
from rereview.actions.review import verdicts
from rereview.screens.base.questions import Notice
from rereview.screens.desk.review_form import ReviewForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.fields import Choice, LongText, ShortText
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.safe import block, line, stacked
from rereview.widgets.desk.finding_detail import title_of, weight_of
from rereview_core.errors import Refused
from rereview_core.lanes import LANES, NEXT_LANES, REVIEWER_LANES
from rereview_core.log.moves import Feedback
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.text import counted

_LISTED_FINDINGS = 5


def refusal_notice(review: Review, refusal: Refused) -> Notice:
    findings = [review.finding(label) for label in dict.fromkeys(refusal.findings)]
    text = stacked([block(refusal.message, "$text-warning"), _rows(findings, len(findings))], gap=1)
    return Notice("Not yet", text, f"go to {findings[0].label}")


def _rows(findings: Iterable[Finding], most: int = _LISTED_FINDINGS) -> Content:
    rows = [
        Content.assemble((f"  {f.label} ", "bold"), weight_of(f), " ", title_of(f))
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
    AUTO_FOCUS = "TextArea"
    DEFAULT_CSS = """
    ApproveForm .said, ApproveForm LongText { margin-bottom: 0; }
    ApproveForm LongText > TextArea { min-height: 2; }
    ApproveForm Reading { max-height: 45vh; }
    """

    def __init__(self, desk: Desk) -> None:
        super().__init__(f"Approve {desk.version_label} of {desk.review.name}?", desk)
        self._version = desk.version or desk.review.version()
        self._caveats = Static()

    def fields(self) -> ComposeResult:
        yield _said(
            [Content("This signs a receipt, and opens the gate for exactly these files.")], self
        )
        yield Reading(self._caveats, can_focus=False)
        yield LongText("message", "Message", hint="for the worker (optional)", enter_saves=True)

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        given = (self.review.name, self.version_label, values["self_review"], self.review)
        approve = partial(verdicts.approve, self.workspace, *given, monitor=self.monitor)
        return partial(approve, message=values["message"].strip(), despite=values["despite"])

    def on_mount(self) -> None:
        reading = partial(caveats_of, self.workspace, self.review, self._version)
        self.perform(reading, self._show, holds_keys=True)

    def _show(self, caveats: list[str]) -> None:
        rows = [line(f"! {caveat}", "$text-warning") for caveat in caveats]
        if opened := self.review.open_findings:
            rows += [line(f"It leaves {counted(len(opened), 'finding')} open:"), _rows(opened)]
        self._caveats.update(stacked(rows))
        self._caveats.display = bool(rows)


class RejectForm(ReviewForm):
    """The work goes back to `planned`. Any other lane is a move."""

    VERB = "reject"
    DEFAULT_CSS = "RejectForm LongText { margin: 0; }"

    def __init__(self, desk: Desk) -> None:
        super().__init__(f"Request changes to {desk.version_label}", desk, "reject")

    def fields(self) -> ComposeResult:
        opened = self.review.open_feedback
        carried = [line(f"The worker gets {counted(len(opened), 'open finding')}:"), _rows(opened)]
        nothing = [Content("No finding is open, so your message becomes one.")]
        yield _said(carried if opened else nothing, self)
        hint = "optional" if opened else "what must change"
        yield LongText("message", "Message", hint=hint, enter_saves=bool(opened))

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        given = (Feedback(values["message"]), "planned", self.version_label, self.review)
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
