"""Raising a finding, a question or a suggestion, and correcting one."""

from collections.abc import Callable, Mapping

from textual import events, on
from textual.app import ComposeResult
from textual.widgets import Static

from rereview.actions.desk.raising import from_commit
from rereview.actions.review.findings import Correction, amend_finding, raise_finding
from rereview.screens.desk.review_form import DockedForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.fields import Choice, Edited, LongText, ShortText
from rereview.widgets.base.safe import line
from rereview.widgets.desk.finding_detail import suggestion_diff
from rereview.widgets.diffs.notes import ON_REMOVED
from rereview_core.desk.titles import suggestion_title
from rereview_core.errors import BadInput
from rereview_core.log.drafts import NewFinding
from rereview_core.review.model import Finding, Subject
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.review.state import Review
from rereview_core.review.suggestions import split_suggestion
from rereview_core.review.transitions import DEFECT, QUESTION
from rereview_core.text import fenced, visible, visible_line

_CODE, _MESSAGE, _BRIEF = "the code", "the commit's message", "the brief"
_TITLE_HINTS = {"raise": "what is wrong, in a line", "ask": "in a line", "suggest": "optional"}
_HEADINGS = {"raise": "New finding", "ask": "New question", "suggest": "New suggestion"}


class FindingForm(DockedForm):
    """It has a field for the lines that it suggests, and shows them as a diff of `code`."""

    DEFAULT_CSS = """
    FindingForm #change { margin-left: 11; max-height: 15vh; overflow-y: auto; }
    """
    code = ""

    def suggestion_fields(self, suggested: str) -> ComposeResult:
        yield LongText("suggestion", "Replace", suggested)
        yield Static(id="change", classes="quoted")

    @on(events.Mount)
    @on(Edited)
    def _show_change(self) -> None:
        for change in self.query("#change").results(Static):
            told = suggestion_diff(self.code, self.values()["suggestion"])
            change.update(told or line("Edit the lines to what they should be.", "$text-muted"))


class RaiseForm(FindingForm):
    VERB = "raise"

    def __init__(self, desk: Desk, action: str = "raise", *, resuming: bool = False) -> None:
        """`action` is "raise", "ask" or "suggest"."""
        version = f" on {desk.version_label}" if desk.version else ""
        super().__init__(f"{_HEADINGS[action]}{version}", desk, action)
        self._action = action
        # After a kill, the draft's lines and the version they were counted in still hold.
        self._resumed = super().drafted() if resuming else {}
        self._version = self._resumed.get("version") or desk.version_label
        self._commit, self._brief_lines = (
            desk.commit,
            desk.brief.picked if desk.brief.has_focus else None,
        )
        self._chosen = None if self._resumed or desk.brief.has_focus else self.selection
        self.code = self._resumed.get("code") or (self._chosen.text if self._chosen else "")

    def drafted(self) -> dict[str, str]:
        drafted = super().drafted()
        if not self._resumed and drafted.get("version") != (self._version or ""):
            return {}  # It was about the code of an earlier round.
        same_lines = drafted.get("code") == self.code
        stale = (
            ()
            if self._resumed
            else ("at", "about")
            if same_lines
            else ("at", "about", "suggestion")
        )
        return {key: value for key, value in drafted.items() if key not in stale}

    def values(self) -> dict[str, str]:
        return {**super().values(), "version": self._version or "", "code": self.code}

    @property
    def _quote(self) -> str:
        """The version lacks removed lines, so the details begin with them."""
        chosen = self._chosen
        removed = chosen and chosen.removed and not chosen.deleted
        return f"{ON_REMOVED}{fenced(chosen.text)}\n" if chosen and removed else ""

    def fields(self) -> ComposeResult:
        chosen, body, asking = self._chosen, self._quote, self._action == "ask"
        yield ShortText(
            "title",
            "Question" if asking else "Title",
            hint=_TITLE_HINTS[self._action],
        )
        if self._action == "suggest":
            yield from self.suggestion_fields(self.code)
        yield Choice("severity", "Severity", SEVERITIES, DEFAULT_SEVERITY)
        yield LongText(
            "body", "Details", body, "" if asking else "why it matters, and what would fix it"
        )
        if self._action == "raise":
            yield ShortText("repro", "Reproduce", hint="a command that fails until it is fixed")
        yield ShortText(
            "at",
            "At",
            str(chosen.anchor) if chosen else "",
            "PATH:LINE, several with commas, or nothing",
        )
        if self._action != "suggest":
            written = self._commit and not self._commit.uncommitted
            subjects = [_CODE, *[_MESSAGE] * bool(written), _BRIEF]
            on_header = written and not (chosen and chosen.anchor.first)
            about = _BRIEF if self._brief_lines is not None else _MESSAGE if on_header else _CODE
            yield Choice("about", "About", subjects, about)

    def on_mount(self) -> None:
        if self._action == "suggest":
            self.query(LongText).first().take_focus()

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        about, suggestion = self._subject(values.get("about", _CODE)), values.get("suggestion")
        places = [] if about else self.anchors_of(values["at"])
        if suggestion is not None and suggestion == visible(self.code):
            raise BadInput("usage", "The lines are as they were. Edit them in the Replace field.")
        kind = QUESTION if self._action == "ask" else DEFECT
        title = values["title"] or (
            "" if suggestion is None else suggestion_title(self.code, suggestion)
        )
        new = NewFinding(
            title,
            values["body"].removeprefix(visible(self._quote) if about else ""),
            values["severity"],
            repro=values.get("repro", ""),
            kind=kind,
            about=about,
        )

        def save() -> Review:
            workspace, commit, version = self.workspace, self._commit, self.version
            if commit and version and not (self._chosen and self._chosen.deleted):
                places[:] = [from_commit(workspace, commit, version, at) for at in places]
            placed = new._replace(anchor=next(iter(places), None), also=places[1:])
            given = (self.review.name, placed, self._version)
            return raise_finding(workspace, *given, typed=True, suggestion=suggestion)[0]

        return save

    def _subject(self, about: str) -> Subject | None:
        if about == _MESSAGE and self._commit:
            return Subject("commit", self._commit.id)
        lines = self._brief_lines or [0]
        return Subject("brief", "", lines[0], lines[-1]) if about == _BRIEF else None


class AmendForm(FindingForm):
    def __init__(self, desk: Desk, finding: Finding, *, reanchor: bool = False) -> None:
        super().__init__(f"Edit {finding.label}", desk, f"amend {finding.id}")
        self._finding, self.code = finding, finding.code
        self._at = (
            str(self.selection.anchor) if reanchor and self.selection and not desk.commit else ""
        )
        words, self._suggested = split_suggestion(finding.body)
        self._words = finding.body if self._suggested is None else words

    def drafted(self) -> dict[str, str]:
        return {key: value for key, value in super().drafted().items() if key != "at"}

    def fields(self) -> ComposeResult:
        finding = self._finding
        yield ShortText("title", "Title", finding.title)
        if self._suggested is not None:
            yield from self.suggestion_fields(self._suggested)
        yield Choice("severity", "Severity", SEVERITIES, finding.severity)
        yield LongText("body", "Details", self._words)
        yield ShortText(
            "repro", "Reproduce", finding.repro, "a command that fails until it is fixed"
        )
        yield ShortText("at", "At", self._at, "PATH:LINE, to anchor it anew")
        yield ShortText("reason", "Reason", hint="needed to lower the severity")

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        finding = self._finding

        def edited(key: str, shown: str) -> str | None:
            return None if values[key] == shown else values[key]

        correction = Correction(
            edited("title", visible_line(finding.title)),
            edited("body", visible(self._words)),
            edited("severity", finding.severity),
            self.anchor_of(values["at"]),
            edited("repro", visible_line(finding.repro)),
            values["reason"],
            values["self_review"],
            values.get("suggestion"),
        )
        given = (self.review.name, finding.label, correction, self.version_label)
        return lambda: amend_finding(self.workspace, *given, typed=True)[0]
