"""Getting about the desk: panes, findings, versions, the clipboard and the editor."""

from functools import partial

from textual.widget import Widget

from rereview.actions.desk import loading as desk
from rereview.actions.desk.loading import VersionRange
from rereview.screens.desk.view import DeskView
from rereview.widgets.desk.brief_pane import BriefPane
from rereview.widgets.desk.findings_pane import FindingsPane
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.config.preferences import FINDINGS_PERCENT
from rereview_core.errors import RereviewError
from rereview_core.handoff.records import render_feedback

# What the diff's keys do while another pane has the focus.
_SCROLLS = {
    "line_down": "scroll_down",
    "line_up": "scroll_up",
    "first_line": "scroll_home",
    "last_line": "scroll_end",
    **dict.fromkeys(("half_page_down", "next_page"), "page_down"),
    **dict.fromkeys(("half_page_up", "previous_page"), "page_up"),
}
_RESIZE_STEP = 5
_Pane = BriefPane | DiffPane | FindingsPane


class DeskReading(DeskView):
    @property
    def pane(self) -> _Pane:
        """The pane that has the focus."""
        if self.focused is self.brief:
            return self.brief
        return self.findings if self.focused is self.findings.rows else self.diff

    def action_diff(self, name: str) -> None:
        scroll = _SCROLLS.get(name)
        if self.pane is self.diff or scroll is None:
            before = self.diff.note_at_cursor()
            getattr(self.diff, f"action_{name}")()
            # The finding that the cursor comes to is the one that the next key acts on.
            if (note := self.diff.note_at_cursor()) and note != before:
                self.findings.select(note.key)
            return
        target: Widget = self.brief
        if self.pane is self.findings:
            target = self.findings.detail if scroll.startswith("page") else self.findings.rows
        if target is self.findings.rows:
            getattr(target, f"action_{scroll}")()
        else:
            getattr(target, scroll.replace("page_", "scroll_page_"))(animate=False)

    def action_next_finding(self) -> None:
        self.findings.rows.move(1)

    def action_previous_finding(self) -> None:
        self.findings.rows.move(-1)

    def action_next_undecided(self) -> None:
        if not self.select_undecided():
            self.shell.tell("No finding needs a decision.")

    def select_undecided(self) -> bool:
        """Go to the first undecided finding after the selected one, wrapping around."""
        order, here = list(self.review.findings), self.findings.selected
        start = order.index(here.id) + 1 if here else 0
        waiting = {finding.id for finding in self.findings.waiting}
        found = next((key for key in (*order[start:], *order[:start]) if key in waiting), None)
        if found:
            self.select(found)
        return found is not None

    def select(self, finding_id: str) -> None:
        self.findings.select(finding_id)
        self.reveal_selected()
        self.update_hints()

    def action_next_pane(self) -> None:
        panes: list[_Pane] = [self.diff, self.findings, self.brief]
        shown = [pane for pane in panes if pane.display or self.zoomed]
        following = shown[(shown.index(self.pane) + 1) % len(shown)]
        self._enter(following, zoom=self.zoomed is not None)

    def action_zoom(self) -> None:
        self._enter(self.pane, zoom=self.zoomed is None)

    def action_toggle_brief(self) -> None:
        if self.zoomed is self.brief:
            self._enter(self.diff, zoom=False)
            return
        was_shown = self.brief.display
        self.shell.remember(brief=not was_shown)
        self._enter(self.pane, zoom=False)
        if not was_shown and not self.brief.display:  # There is no room beside the others.
            self._enter(self.brief, zoom=True)

    def action_wider(self) -> None:
        self._resize(_RESIZE_STEP)

    def action_narrower(self) -> None:
        self._resize(-_RESIZE_STEP)

    def action_latest(self) -> None:
        if latest := self.review.latest_version:
            self.look_at(desk.second_look(self.review, latest))

    def action_toggle_whole(self) -> None:
        if self.span:
            since = desk.second_look(self.review, self.span.version).since
            if since is None and self.span.since is None:
                self.shell.tell("This is the whole change: no earlier version had a verdict.")
            else:
                self.look_at(VersionRange(self.span.version, None if self.span.since else since))

    def action_versions(self) -> None:
        from rereview.screens.desk.versions import VersionsDialog

        if self.span:
            dialog = VersionsDialog(self.review, self.span)
            self.app.push_screen(dialog, lambda span: self.look_at(span) if span else None)

    def action_output(self) -> None:
        from rereview.screens.base.questions import Notice
        from rereview.screens.desk.evidence_text import evidence_text

        if finding := self.findings.selected:
            self.perform(
                partial(evidence_text, self.workspace, finding),
                lambda text: self.app.push_screen(Notice(f"Evidence for {finding.label}", text)),
            )

    def action_copy(self) -> None:
        finding, chosen = self.findings.selected, self.diff.selection()
        if marked := self.get_selected_text():
            text, what = marked, "the marked text"
        elif self.pane is self.brief:
            text, what = self.review.brief.text, "the brief"
        elif self.pane is self.findings and finding:
            text, what = render_feedback("", [finding]), finding.label
        elif chosen:
            text, what = chosen.text or chosen.anchor.path, str(chosen.anchor)
        else:
            return
        self.shell.copy(text)
        self.shell.tell(f"Copied {what}.")

    def action_open_editor(self) -> None:
        from rereview.actions.desk.editing import editor_for

        chosen, version = self.diff.selection(), self.version
        if chosen and version:
            try:
                self.shell.lend_terminal(
                    editor_for(self.workspace, self.review, version, chosen.anchor)
                )
            except RereviewError as error:
                self.refused(error)

    def step_back(self) -> bool:
        """Undo a wait, a zoom or a selection. False if there was none."""
        if self.diff.stop_waiting() or self.stop_following():
            return True
        if self.zoomed:
            self._enter(self.pane, zoom=False)
            return True
        return self.diff.clear_selection()

    def _enter(self, pane: _Pane, *, zoom: bool) -> None:
        self.zoomed = pane if zoom else None
        self.lay_out()
        target: Widget = self.diff.view
        if pane is self.findings:
            target = self.findings.rows
        elif pane is self.brief and pane.display:
            target = self.brief
        self.set_focus(target)

    def _resize(self, change: int) -> None:
        percent = self.shell.preferences.layout.findings_percent + change
        if percent in FINDINGS_PERCENT:
            self.shell.remember(findings_percent=percent)
            self.lay_out()
