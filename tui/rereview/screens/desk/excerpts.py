"""Taking what is on show elsewhere: to the clipboard, or to the editor."""

from dataclasses import dataclass

from rereview.screens.desk.panes import Panes
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.errors import RereviewError
from rereview_core.handoff.records import render_feedback


@dataclass
class Excerpts:
    desk: Desk
    panes: Panes

    @binding("y", "Copy the selected lines, finding or brief")
    def action_copy(self) -> None:
        desk = self.desk
        finding, chosen = desk.findings.selected, desk.diff.selection()
        if marked := desk.page.get_selected_text():
            text, what = marked, "the marked text"
        elif self.panes.pane is desk.brief:
            text, what = desk.review.brief.text, "the brief"
        elif self.panes.pane is desk.findings and finding:
            text, what = render_feedback("", [finding]), finding.label
        elif chosen:
            text, what = chosen.text or chosen.anchor.path, str(chosen.anchor)
        else:
            return
        desk.page.shell.copy(text)
        desk.page.shell.tell(f"Copied {what}.")

    @binding("E", "Open the line in $EDITOR")
    def action_open_editor(self) -> None:
        from rereview.actions.desk.editing import editor_for

        desk = self.desk
        chosen, version = desk.diff.selection(), desk.version
        if chosen and version:
            try:
                desk.page.shell.lend_terminal(
                    editor_for(desk.workspace, desk.review, version, chosen.anchor)
                )
            except RereviewError as error:
                desk.page.refused(error)
