"""The selected finding: moving it, and keeping the diff at its code."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.desk.decision import Item
from rereview_core.review.model import Finding, Version


@dataclass
class FindingCursor:
    desk: Desk
    # The diff is to go to the selected finding's code, which is still being looked for.
    reveal_when_placed: bool = False
    # Called when a finding has been chosen, before the diff goes to it.
    when_chosen: Callable[[], None] = lambda: None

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

    @binding("U", "Next finding that needs a decision")
    def action_next_undecided(self) -> None:
        self.desk.turned_to_findings = True
        if not self.select_undecided():
            self.desk.page.shell.tell("No finding needs a decision.")

    @binding("space", "Mark the finding, to decide several at once", writes=True)
    def action_mark(self) -> None:
        if finding := self.require():
            self.desk.findings.marked ^= {finding.id}
            self.desk.findings.rows.move(1)

    @binding("asterisk", "Mark every undecided finding that is in the same state", writes=True)
    def action_mark_alike(self) -> None:
        findings = self.desk.findings
        if finding := self.require():
            need = findings.needs.get(finding.id)
            alike = (
                f for f in findings.waiting if (f.kind, f.open) == (finding.kind, finding.open)
            )
            findings.marked |= {f.id for f in alike if findings.needs[f.id] == need}
            findings.rows.refresh()
            findings.show_selected()

    def unmark(self) -> bool:
        """False if no finding was marked."""
        findings = self.desk.findings
        had, findings.marked = findings.marked, set()
        findings.rows.refresh()
        findings.show_selected()
        return bool(had)

    def select_undecided(self) -> bool:
        """Go to the first undecided finding after the selected one, wrapping around."""
        order, here = [f.id for f in self.desk.findings.listed], self.desk.findings.selected
        start = order.index(here.id) + 1 if here else 0
        waiting = {finding.id for finding in self.desk.findings.waiting}
        found = next((key for key in (*order[start:], *order[:start]) if key in waiting), None)
        if found:
            self.select(found)
        return found is not None

    def select(self, finding_id: str) -> None:
        self.desk.findings.select(finding_id)
        self.follow_selection()

    def follow_selection(self) -> None:
        self.when_chosen()
        self.reveal_selected()
        self.desk.page.update_hints()

    def select_first(self) -> None:
        """Unless a finding is selected already."""
        if not self.desk.findings.selected and (first := self.desk.findings.first):
            self.select(first.id)

    def require(self) -> Finding | None:
        """The selected finding. If there is none, the user is told."""
        desk = self.desk
        self.select_first()
        if desk.findings.selected is None:
            desk.page.shell.tell(
                f"There is no finding yet. {desk.page.key_for('raise')} raises one."
            )
        return desk.findings.selected

    def reveal_selected(self) -> None:
        """Move the diff to the lines that the worker cites, or else to the finding's own."""
        desk, version = self.desk, self.desk.version
        finding = desk.findings.selected
        self.reveal_when_placed = finding is None
        if finding is None or version is None or desk.commit:
            return
        desk.diff.select_note(finding.id)
        placed = finding.id in desk.findings.known.found.placed
        self.reveal_when_placed = bool(finding.anchor and not placed)
        cited = version.cites.get(finding.id, ()) if finding.id in desk.findings.needs else ()
        if place := next(iter(cited), None) or desk.findings.place_of(finding):
            desk.diff.reveal(place)
        elif placed:
            self._reveal_removal(finding, version)

    def _reveal_removal(self, finding: Finding, version: Version) -> None:
        from rereview.actions.desk.deciding import evidence_for

        desk = self.desk

        def go(items: list[Item]) -> None:
            place = next((item.anchor for item in items if item.group == "hunk"), None)
            in_diff = place and desk.diff.diff and desk.diff.diff.file(place.path)
            if place and desk.findings.selected is finding and (in_diff or place.first):
                desk.diff.reveal(place)

        gather = partial(evidence_for, desk.workspace, desk.review, version, [finding])
        desk.page.perform(gather, go, desk.note_problem, latest="removal")
