"""Running the findings' commands on the version on show, and reading what became of its tests."""

from dataclasses import dataclass
from functools import partial

from rereview.actions.checks.consent import NotAccepted, accept_command, unaccepted
from rereview.actions.monitor import Monitor
from rereview.screens.base.consent import ask_to_run
from rereview.screens.base.questions import Notice
from rereview.screens.desk.long_job import LongJob
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.safe import diff_lines, line, stacked
from rereview_core.checks.report import tally
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Version


@dataclass
class Checking:
    desk: Desk
    job: LongJob

    @binding(
        "exclamation_mark",
        "Check: run every finding's command",
        "check",
        when="_has_unchecked",
        writes=True,
    )
    def action_check(self) -> None:
        desk = self.desk
        if version := desk.version:
            asking = partial(unaccepted, desk.workspace, desk.review, version)
            desk.page.perform(asking, partial(self._ask, version, []), holds_keys=True)

    def _ask(self, version: Version, accepted: list[str], left: list[NotAccepted]) -> None:
        """For one command after the other. Those that are declined are left out of the check."""

        def answered(yes: bool | None) -> None:
            self._ask(version, [*accepted, left[0].command] if yes else accepted, left[1:])

        if left:
            ask_to_run(self.desk.page, left[0], answered)
        else:
            self._run(version, accepted)

    def _run(self, version: Version, accepted: list[str]) -> None:
        from rereview.actions.checks.running import Checked, run_checks

        desk = self.desk

        def work(monitor: Monitor) -> Checked:
            for command in accepted:
                accept_command(desk.workspace, command)
            return run_checks(desk.workspace, desk.review_name, version.label, monitor)

        def checked(result: Checked) -> None:
            desk.page.store_changed()  # It may be behind by now: the reviewer went on deciding.
            said = tally(results[0].status for results in result.by_finding.values())
            output = f"{desk.page.key_for('output')} shows a finding's output."
            desk.tell(f"Checked: {said}. {output}" if said else "No finding has a command to run.")

        self.job.run(f"Checking {version.label}", work, checked)

    @binding(
        "percent_sign",
        "Read what was removed from tests or altered in them",
        "tests",
        when="desk.findings.known.tests",
    )
    def action_changed_tests(self) -> None:
        desk, known = self.desk, self.desk.findings.known
        if not known.tests:
            desk.tell("No line of a test was removed or altered since the last verdict.")
            return
        parts = []
        for test in known.tests:
            here = (
                c
                for c in known.changes
                if c.path == test.path and c.first - 1 <= test.line <= c.last + 1
            )
            hunk = next((change.text.split("\n") for change in here if test.line), None)
            rows = diff_lines(hunk or [f"-{text}" for text in test.removed])
            parts.append(stacked([line(test.describe(), "bold"), rows]))
        first = Anchor(known.tests[0].path, known.tests[0].line, known.tests[0].line)
        notice = Notice(
            "Edits to tests since the last verdict", stacked(parts, gap=1), f"go to {first}"
        )
        desk.page.app.push_screen(notice, lambda _: desk.diff.reveal(first))

    @property
    def _has_unchecked(self) -> bool:
        version = self.desk.version
        return version is not None and any(
            (finding.repro or finding.id in version.proofs) and not finding.check_on(version)
            for finding in self.desk.findings.waiting
        )
