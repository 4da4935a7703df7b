"""The dialogs of an import: its text, one finding's title and severity, and who closes findings."""

from collections.abc import Callable, Mapping
from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import Static

from rereview.actions.desk.drafting import Drafts
from rereview.actions.imports.preview import MAX_SOURCE_BYTES, Preview, preview_import
from rereview.actions.imports.recording import Closing, Imported, record_import
from rereview.screens.base.form import Form
from rereview.widgets.base.fields import Choice, LongText, ShortText
from rereview.widgets.base.safe import block
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import read_document
from rereview_core.errors import BadInput
from rereview_core.imports.formats import FORMATS
from rereview_core.imports.model import Candidate
from rereview_core.review.severity import SEVERITIES
from rereview_core.text import counted

PASTED = "The pasted text"


def paste_draft(workspace: Workspace, name: str) -> tuple[Drafts, str]:
    return Drafts(workspace, f"import {name}"), "paste"


class PasteForm(Form[Preview]):
    VERB = "preview"

    def __init__(self, workspace: Workspace, name: str, version_label: str | None) -> None:
        super().__init__(f"Import findings into {name}", workspace, paste_draft(workspace, name))
        self._name_of_review = name
        self._version_label = version_label

    def fields(self) -> ComposeResult:
        yield LongText("text", "Text", hint="Paste a review, or a scanner's output")
        yield ShortText("file", "or file", hint="a path from the repository's top")
        yield ShortText("format", "Format", hint=f"detected, or {', '.join(FORMATS)}")

    def work(self, values: Mapping[str, str]) -> Callable[[], Preview]:
        file = values["file"].strip()
        if bool(file) == bool(values["text"].strip()):
            raise BadInput("usage", "Paste a text or name a file: one of the two.")

        def read() -> Preview:
            text = values["text"]
            if file:
                path = Path.home() / file[2:] if file[:2] == "~/" else self.workspace.root / file
                text = read_document(path, MAX_SOURCE_BYTES)
            preview = preview_import(
                self.workspace,
                self._name_of_review,
                text,
                file or PASTED,
                format_name=values["format"],
                version_label=self._version_label,
            )
            # Each may ask git the first time, which must not happen while drawing.
            _ = preview.items, preview.absent, preview.notices()
            return preview

        return read


class EditForm(Form[Candidate]):
    def __init__(self, workspace: Workspace, candidate: Candidate) -> None:
        super().__init__("Edit the finding", workspace)
        self._candidate = candidate

    def fields(self) -> ComposeResult:
        yield ShortText("title", "Title", self._candidate.title)
        yield Choice("severity", "Severity", SEVERITIES, self._candidate.severity)

    def work(self, values: Mapping[str, str]) -> Callable[[], Candidate]:
        title = values["title"].strip() or self._candidate.title
        return lambda: self._candidate._replace(title=title, severity=values["severity"])


class FixedForm(Form[Imported]):
    VERB = "record and close"

    def __init__(self, workspace: Workspace, preview: Preview, assessor: str) -> None:
        super().__init__("Fixed, on this scan's evidence", workspace)
        self._preview = preview
        self._assessor = assessor

    def fields(self) -> ComposeResult:
        absent = self._preview.absent
        rows = [f"{finding.label}  {finding.title}" for finding in absent[:8]]
        rows += [f"and {counted(len(absent) - 8, 'other')}"] if absent[8:] else []
        yield Static(block("\n".join(rows)), classes="said")
        yield ShortText("labels", "Findings", " ".join(finding.label for finding in absent))
        yield ShortText("assessor", "Assessor", self._assessor)

    def work(self, values: Mapping[str, str]) -> Callable[[], Imported]:
        labels = values["labels"].replace(",", " ").split()
        closing = Closing(labels, values["assessor"], values["self_review"])
        return lambda: record_import(self.workspace, self._preview, closing)
