"""Choosing any two versions to compare."""

from textual.app import ComposeResult
from textual.widgets import Static

from rereview.actions.desk.loading import VersionRange
from rereview.screens.base.dialog import Dialog
from rereview.widgets.base.fields import Choice
from rereview.widgets.base.key_bar import Hint
from rereview.widgets.base.safe import line, stacked
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_version

_BASE = "base"
_LISTED = 10


class VersionsDialog(Dialog[VersionRange]):
    SCOPES = ("form",)

    def __init__(self, review: Review, compared: VersionRange) -> None:
        super().__init__("Compare")
        self._review = review
        labels = [version.label for version in review.versions.values()]
        since = compared.since.label if compared.since else _BASE
        self._from = Choice("from", "From", [_BASE, *labels], since)
        self._to = Choice("to", "To", labels, compared.version.label)

    def contents(self) -> ComposeResult:
        verdicts = {v.version.id: v.verdict for v in self._review.verdicts if v.version}
        rows = [
            line(" · ".join(filter(None, [describe_version(v), verdicts.get(v.id)])), "$text-muted")
            for v in list(self._review.versions.values())[-_LISTED:]
        ]
        yield from (self._from, self._to, Static(stacked([line(""), *rows])))

    def hints(self) -> list[Hint]:
        shown = [hint for hint in super().hints() if hint.action in ("next_field", "close")]
        return [Hint(self.key_for("save"), "compare", "save"), Hint("←→", "choose", ""), *shown]

    def offers(self, action: str) -> bool:
        return action != "editor"

    def action_save(self) -> None:
        version, since = self._review.version(self._to.value), self._from.value
        self.leave(VersionRange(version, None if since == _BASE else self._review.version(since)))

    def action_next_field(self) -> None:
        self.focus_next()

    def action_close(self) -> None:
        self.leave()
