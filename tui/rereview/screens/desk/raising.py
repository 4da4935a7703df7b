"""Saying what must change: raising, editing and importing findings, and revising the brief."""

from dataclasses import dataclass

from rereview.screens.desk.cursor import FindingCursor
from rereview.screens.desk.dialogs import Dialogs
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.review.state import Review


@dataclass
class Raising:
    desk: Desk
    cursor: FindingCursor
    dialogs: Dialogs

    @binding("c", "Raise a finding on the selected lines", "finding", when="desk.live", writes=True)
    def action_raise(self, resuming: bool = False) -> None:
        def raised(review: Review) -> None:
            self.desk.diff.clear_selection()
            self.desk.findings.select(next(reversed(review.findings)))

        self.dialogs.open("finding_forms:RaiseForm", resuming=resuming, then=raised)

    @binding("e", "Edit the selected finding", writes=True)
    def action_amend(self) -> None:
        if finding := self.cursor.require():
            self.dialogs.open("finding_forms:AmendForm", finding)

    @binding("p", "Anchor the selected finding to the selected lines", writes=True)
    def action_reanchor(self) -> None:
        if finding := self.cursor.require():
            self.dialogs.open("finding_forms:AmendForm", finding, reanchor=True)

    @binding("i", "Paste or import findings", writes=True)
    def action_import(self) -> None:
        self.desk.open("importing", self.desk.version_label)

    @binding("x", "Autofix the selected finding in a worktree of its own", writes=True)
    def action_autofix(self) -> None:
        if finding := self.cursor.require():
            self.desk.open("autofix", finding.label)

    @binding("B", "Revise the brief", writes=True)
    def action_edit_brief(self) -> None:
        self.dialogs.open("brief_form:BriefForm")
