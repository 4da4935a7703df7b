"""Raising a finding, and correcting one."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.widgets import Static

from rereview.actions.review.findings import Correction, amend_finding, raise_finding
from rereview.screens.desk.review_form import ReviewForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.fields import Choice, LongText, ShortText
from rereview.widgets.base.safe import line, stacked
from rereview_core.log.drafts import NewFinding
from rereview_core.review.model import Finding
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.review.state import Review
from rereview_core.text import fenced, visible, visible_line

_QUOTED_LINES = 4


def _fields(finding: NewFinding, at: str, at_hint: str) -> ComposeResult:
    yield ShortText("title", "Title", finding.title, "what is wrong, in a line")
    yield Choice("severity", "Severity", SEVERITIES, finding.severity)
    yield LongText("body", "Details", finding.body, "why it matters, and what would fix it")
    yield ShortText("repro", "Reproduce", finding.repro, "a command that fails until it is fixed")
    yield ShortText("at", "At", at, at_hint)


class RaiseForm(ReviewForm):
    VERB = "raise"

    def __init__(self, desk: Desk, *, resuming: bool = False) -> None:
        on = f" on {desk.version_label}" if desk.version else ""
        super().__init__(f"New finding{on}", desk, "raise")
        # After a kill, the draft's lines and the version they were counted in still hold.
        self._resumed = super().drafted() if resuming else {}
        self._version = self._resumed.get("version") or desk.version_label

    def drafted(self) -> dict[str, str]:
        drafted = super().drafted()
        return drafted if self._resumed else {k: v for k, v in drafted.items() if k != "at"}

    def values(self) -> dict[str, str]:
        return {**super().values(), "version": self._version or ""}

    def fields(self) -> ComposeResult:
        chosen = None if self._resumed else self.selection
        body = ""
        if chosen and chosen.removed:
            body = f"About these removed lines:\n{fenced(chosen.text)}\n"
        elif chosen and chosen.text.strip():
            rows = chosen.text.expandtabs(4).split("\n")
            quoted = [line(f"│ {row}", "$text-muted") for row in rows[:_QUOTED_LINES]]
            yield Static(stacked(quoted), classes="said quoted")
        at = str(chosen.anchor) if chosen else ""
        yield from _fields(NewFinding("", body, DEFAULT_SEVERITY), at, "PATH:LINE, or nothing")

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        anchor = self.anchor_of(values["at"])
        new = NewFinding(
            values["title"], values["body"], values["severity"], anchor, values["repro"]
        )
        given = (self.review.name, new, self._version)
        return lambda: raise_finding(self.workspace, *given, typed=True)[0]


class AmendForm(ReviewForm):
    def __init__(self, desk: Desk, finding: Finding, *, reanchor: bool = False) -> None:
        super().__init__(f"Edit {finding.label}", desk, f"amend {finding.id}")
        self._finding = finding
        self._at = str(self.selection.anchor) if reanchor and self.selection else ""

    def drafted(self) -> dict[str, str]:
        return {key: value for key, value in super().drafted().items() if key != "at"}

    def fields(self) -> ComposeResult:
        f = self._finding
        new = NewFinding(f.title, f.body, f.severity, None, f.repro)
        yield from _fields(new, self._at, "PATH:LINE, to anchor it anew")
        yield ShortText("reason", "Reason", hint="needed to lower the severity")

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        finding = self._finding

        def edited(key: str, as_shown: Callable[[str], str] = visible_line) -> str | None:
            return None if values[key] == as_shown(getattr(finding, key)) else values[key]

        correction = Correction(
            edited("title"),
            edited("body", visible),
            edited("severity"),
            self.anchor_of(values["at"]),
            edited("repro"),
            values["reason"],
            values["self_review"],
        )
        given = (self.review.name, finding.label, correction, self.version_label)
        return lambda: amend_finding(self.workspace, *given, typed=True)[0]
