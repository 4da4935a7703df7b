"""Which state of the review, and which of its versions, the desk shows."""

from dataclasses import dataclass
from functools import partial
from typing import NoReturn

from rereview.actions.desk import loading
from rereview.actions.desk.loading import Shown, VersionRange
from rereview.actions.diffs.commits import commits_of
from rereview.actions.diffs.comparing import Commit
from rereview.screens.desk.cursor import FindingCursor
from rereview.screens.desk.following import Following
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview_core.errors import RereviewError
from rereview_core.review.state import Review


@dataclass
class Comparing:
    desk: Desk
    cursor: FindingCursor
    following: Following

    def take(self, review: Review) -> None:
        """Show a newer state. The desk stays on its version."""
        desk = self.desk
        desk.review = review
        if desk.compared and (same := review.versions.get(desk.compared.version.id)):
            since = desk.compared.since and review.versions.get(desk.compared.since.id)
            desk.compared = desk.compared._replace(version=same, since=since)
        elif review.latest_version:
            self.look_at(loading.second_look(review, review.latest_version))
            return
        desk.brief.show_review(review)
        desk.findings.show(review, desk.version)
        if version := desk.version:
            self.following.start(review, version)
        desk.show_status()

    def look_at(self, compared: VersionRange) -> None:
        desk = self.desk
        if desk.version is None or compared.version.id != desk.version.id:
            # What was known of another version must not be shown as this one's.
            desk.findings.forget()
        desk.compared, self.cursor.reveal_when_placed = compared, False
        desk.show_marks()

        def arrived(shown: Shown) -> None:
            self.show_diff(shown)
            desk.situation.problem = ""
            if desk.findings.waiting:
                self.cursor.reveal_selected()
            desk.show_status()

        reading = partial(loading.show_range, desk.workspace, compared, desk.diff.ignore_whitespace)
        desk.page.perform(reading, arrived, self._lose_diff, latest="diff")
        self.take(desk.review)

    def show_diff(self, shown: Shown) -> None:
        self.desk.compared = self.desk.compared or shown.compared
        self.desk.frame.show(shown)

    @binding(
        "d",
        "Choose the versions to compare",
        "versions",
        when=lambda self: len(self.desk.review.versions) > 1,
    )
    def action_versions(self) -> None:
        from rereview.screens.desk.versions import VersionsDialog

        desk = self.desk
        if desk.compared:
            dialog = VersionsDialog(desk.review, desk.compared)
            desk.page.app.push_screen(dialog, lambda pair: self.look_at(pair) if pair else None)

    @binding("D", "The whole change, or what is new since the last verdict")
    def action_toggle_whole(self) -> None:
        desk = self.desk
        if now := desk.compared:
            since = loading.second_look(desk.review, now.version).since
            if since is None and now.since is None and not now.commit:
                desk.page.shell.tell("This is the whole change: no earlier version had a verdict.")
            else:
                self.look_at(VersionRange(now.version, None if now.since else since))

    @binding("f", "Next commit, with its message", "commits", call=("next_commit", 1))
    @binding("comma", "Previous commit", call=("previous_commit", -1))
    def _step_commit(self, direction: int) -> None:
        """Past either end is the comparison that the first step left."""
        desk = self.desk

        def step(commits: list[Commit]) -> None:
            if not commits:
                desk.tell(f"{desk.version_label} has no commits of its own.")
            elif desk.compared:
                ring = [None, *commits]
                at = ring.index(desk.commit) if desk.commit in ring else 0
                self.look_at(desk.compared._replace(commit=ring[(at + direction) % len(ring)]))

        if desk.version:
            desk.page.perform(partial(commits_of, desk.workspace, desk.version), step)

    def go_to_subject(self) -> None:
        """The commit that the selected finding is about, if the version has it; or else none."""
        desk, wanted = self.desk, self.desk.subject_commit

        def go(commits: list[Commit]) -> None:
            commit = next((commit for commit in commits if commit.id == wanted), None)
            if desk.compared and desk.subject_commit == wanted and commit != desk.commit:
                self.look_at(desk.compared._replace(commit=commit))

        if wanted and desk.version:
            desk.page.perform(partial(commits_of, desk.workspace, desk.version), go)
        else:
            self.leave_commit()

    def leave_commit(self) -> bool:
        """False if no single commit was on show."""
        compared = self.desk.compared
        if not compared or not compared.commit:
            return False
        self.look_at(compared._replace(commit=None))
        return True

    @binding("V", "Go to the latest version")
    def action_latest(self) -> None:
        if latest := self.desk.review.latest_version:
            self.look_at(loading.second_look(self.desk.review, latest))

    @binding("S", "Submit the working tree as a version", writes=True)
    def action_submit(self) -> None:
        from rereview.actions.review.submitting import Submitted, submit_from_its_worktree

        desk = self.desk

        def submitted(result: Submitted) -> None:
            desk.situation.unsubmitted = False
            self.take(result.review)
            self.action_latest()
            label = result.version.label
            desk.page.shell.tell(
                f"Submitted {label}." if result.new else f"Nothing is new since {label}."
            )

        desk.page.perform(partial(submit_from_its_worktree, desk.workspace, desk.review), submitted)

    def _lose_diff(self, error: RereviewError) -> None:
        def fail(_ignore_whitespace: bool) -> NoReturn:
            raise error

        self.desk.diff.show(fail)
