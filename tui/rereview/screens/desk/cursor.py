"""The selected finding: moving it, and keeping the diff at its code."""

from dataclasses import dataclass
from functools import partial

from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding


@dataclass
class FindingCursor:
    desk: Desk
    # The selected finding's code is still being looked for.
    reveal_when_placed: bool = False

    @binding(
        "J",
        "Next finding",
        "next",
        when=lambda self: len(self.desk.review.findings) > 1,
        call=("next_finding", 1),
    )
    @binding("K", "Previous finding", call=("previous_finding", -1))
    def _move(self, distance: int) -> None:
        self.desk.findings.rows.move(distance)

    @binding("u", "Next finding that needs a decision")
    def action_next_undecided(self) -> None:
        if not self.select_undecided():
            self.desk.page.shell.tell("No finding needs a decision.")

    def select_undecided(self) -> bool:
        """Go to the first undecided finding after the selected one, wrapping around."""
        order, here = list(self.desk.review.findings), self.desk.findings.selected
        start = order.index(here.id) + 1 if here else 0
        waiting = {finding.id for finding in self.desk.findings.waiting}
        found = next((key for key in (*order[start:], *order[:start]) if key in waiting), None)
        if found:
            self.select(found)
        return found is not None

    def select(self, finding_id: str) -> None:
        self.desk.findings.select(finding_id)
        self.reveal_selected()
        self.desk.page.update_hints()

    def require(self) -> Finding | None:
        """The selected finding. If there is none, the user is told."""
        desk = self.desk
        if desk.findings.selected is None:
            desk.page.shell.tell(
                f"There is no finding yet. {desk.page.key_for('raise')} raises one."
            )
        return desk.findings.selected

    def reveal_selected(self) -> None:
        """Move the diff to where the selected finding's code is now, or to where it was removed."""
        desk = self.desk
        finding = desk.findings.selected
        desk.diff.select_note(finding.id if finding else None)
        placed = desk.findings.known.found.placed.get(finding.id) if finding else None
        self.reveal_when_placed = bool(finding and finding.anchor and not placed)
        if placed and placed.location.status != "gone":
            desk.diff.reveal(placed.location.anchor)
        elif placed and finding and desk.version:
            from rereview.actions.review.evidence import changed_hunk

            def go(found: tuple[Evidence, str] | None) -> None:
                in_diff = found and desk.diff.diff and desk.diff.diff.file(found[0].path)
                if found and desk.findings.selected is finding and (in_diff or found[0].first):
                    desk.diff.reveal(found[0].anchor)

            removal = partial(changed_hunk, desk.workspace, desk.version, finding)
            desk.page.perform(removal, go, desk.note_problem, latest="removal")
