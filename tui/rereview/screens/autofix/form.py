"""Asking for an autofix's two commands, and running them."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.widgets import Static

from rereview.actions.autofix.running import AutofixOptions, run_autofix
from rereview.actions.desk.drafting import Drafts
from rereview.screens.base.form import Form
from rereview.widgets.base.fields import ShortText
from rereview.widgets.base.safe import line
from rereview.workspace.context import Workspace
from rereview_core.autofix.attempts import Attempt
from rereview_core.loop.presets import PRESETS
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.text import listed, visible_line

_FORM = "commands"


class AutofixForm(Form[Attempt]):
    """An empty field stands for the setting, which is shown in it and may need accepting."""

    VERB = "run"

    def __init__(
        self, workspace: Workspace, review: Review, finding: Finding, defaults: AutofixOptions
    ) -> None:
        super().__init__(f"Autofix {finding.label} on {review.version().label}", workspace)
        self._review, self._finding, self._defaults = review, finding, defaults
        # What this user last ran in this repository, for any finding.
        self._last = Drafts(workspace, "last autofix")

    def fields(self) -> ComposeResult:
        last, defaults = self._last.values(_FORM), self._defaults
        fix = defaults.fix or f"a shell command, {listed(PRESETS, 'or')}"
        gate = defaults.gate or "a command that must pass on the fix"
        yield Static(line(self._finding.title), classes="said")
        yield ShortText("fix", "Fix", last.get("fix", ""), visible_line(fix))
        yield ShortText("gate", "Gate", last.get("gate", ""), visible_line(gate))

    def work(self, values: Mapping[str, str]) -> Callable[[], Attempt]:
        remedy = AutofixOptions(values["fix"].strip() or None, values["gate"].strip() or None)
        subject = self.workspace, self._review.name, self._finding.label

        def run() -> Attempt:
            self._last.keep(_FORM, values, in_hand=False)
            return run_autofix(*subject, remedy, self.monitor)[1]

        return run
