"""Saying what must change: findings, questions, replies, requirements and the brief."""

from dataclasses import dataclass
from functools import partial

from rereview.screens.desk.comparing import Comparing
from rereview.screens.desk.cursor import FindingCursor
from rereview.screens.desk.dialogs import Dialogs
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.conversation.threads import unanswered
from rereview_core.review.checklist import requirements_in
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.text import listed


@dataclass
class Raising:
    desk: Desk
    cursor: FindingCursor
    dialogs: Dialogs
    comparing: Comparing

    @binding(
        "c",
        "Raise a finding on the selected lines",
        "finding",
        when="desk.live",
        writes=True,
        call=("raise", "raise"),
    )
    @binding(
        "Q",
        "Ask the worker a question about the selected lines",
        "ask",
        when="_is_reading",
        writes=True,
        call=("ask", "ask"),
    )
    @binding(
        "tilde",
        "Suggest a replacement for the selected lines",
        "suggest",
        when="_is_reading",
        writes=True,
        call=("suggest", "suggest"),
    )
    def open_form(self, action: str, resuming: bool = False) -> None:
        desk, chosen = self.desk, self.desk.selection

        def raised(review: Review) -> None:
            desk.diff.clear_selection()
            desk.brief.clear_range()
            # While others await a decision, the panel stays with them.
            if not desk.findings.waiting:
                desk.findings.select(next(reversed(review.findings)))

        in_code = chosen and chosen.anchor.first and not chosen.removed and not desk.commit
        if action == "suggest" and not resuming and (not in_code or desk.brief.has_focus):
            desk.tell("A suggestion replaces lines of the version. Put the cursor on them first.")
        else:
            self.dialogs.open("finding_forms:RaiseForm", action, resuming=resuming, then=raised)

    @binding(
        "r",
        "Reply to the worker, on the selected finding or on the review",
        "reply",
        when="_is_asked",
        writes=True,
    )
    def action_reply(self) -> None:
        self.dialogs.open("reply_form:ReplyForm", self.desk.findings.selected)

    @binding(
        "equals_sign",
        "Make the lines selected in the brief requirements",
        "require",
        when="desk.brief.has_focus",
        writes=True,
    )
    def action_require(self) -> None:
        from rereview.actions.review.requirements import require

        desk, key = self.desk, self.desk.page.key_for

        def required(result: tuple[Review, list[Finding]]) -> None:
            desk.brief.clear_range()
            self.comparing.take(result[0])
            labels = listed(finding.label for finding in result[1])
            desk.tell(f"Added {labels}." if labels else "The review requires that already.")

        lines = desk.review.brief.text.split("\n")
        texts = requirements_in([lines[number - 1] for number in desk.brief.picked])
        if texts and desk.brief.has_focus:
            work = partial(require, desk.workspace, desk.review_name, texts)
            desk.page.perform(work, required, holds_keys=True)
        else:
            desk.tell(f"Go to the brief with {key('next_pane')}, and put the cursor on a line.")

    @property
    def _is_reading(self) -> bool:
        return self.desk.live and not self.desk.deciding and self.desk.page.size.width >= 100

    @property
    def _is_asked(self) -> bool:
        return bool(unanswered(self.desk.review))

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
