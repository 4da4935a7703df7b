"""Spec Kitty as a source of reviews: all that the rest of rereview asks of it."""

from collections.abc import Callable, Collection, Iterable, Sequence

from rereview.actions.log.ledger import load
from rereview.actions.log.sources import Source
from rereview.actions.monitor import Monitor
from rereview.actions.spec_kitty import listing, writeback
from rereview.actions.spec_kitty.audit import audit_packages
from rereview.actions.spec_kitty.packages import (
    bring_up_to_date,
    latest_version_label,
    locate,
    missions,
    package_warnings,
)
from rereview.workspace.spec_kitty.versions import same_work
from rereview_core.handoff.audit import Audit
from rereview_core.handoff.drift.served import Served
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.attachments import TakenBackBody
from rereview_core.log.fold import Fold
from rereview_core.names import split_name
from rereview_core.pointers import Pointer
from rereview_core.review.gate import Gate, standing_approval
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review
from rereview_core.review.summary import Summary
from rereview_core.spec_kitty.delivery import served_rounds
from rereview_core.spec_kitty.gate import signed_only
from rereview_core.spec_kitty.mirror import last_known_lane


class SpecKitty(Source):
    title = "Spec Kitty"

    def names(self) -> list[str]:
        return [f"{m.name}/{one}" for m in missions(self.workspace) for one in m.brief_names]

    def read_into(self, folding: Fold, name: str) -> None:
        if found := locate(self.workspace, name):
            bring_up_to_date(self.workspace, folding, *found)
        elif folding.review.events:
            folding.review.lane = last_known_lane(folding.review)

    def summaries(self, stored: Collection[str]) -> Iterable[Summary]:
        return listing.package_summaries(self.workspace, stored)

    def version_labels(self) -> dict[str, str | None]:
        labels = {}
        for mission in missions(self.workspace):
            for package in (mission.package(one, titled=False) for one in mission.package_ids):
                if self.workspace.store.find(package.name):
                    version = load(self.workspace, package.name).latest_version
                    labels[package.name] = version.label if version else None
                else:
                    labels[package.name] = latest_version_label(mission, package)
        return labels

    def served(self, review: Review) -> list[Served]:
        found = locate(self.workspace, review.name) if review.mirrored else None
        return served_rounds(review, found[1], found[0].trace) if found else []

    def change_mark(self) -> int:
        return listing.logs_mark(self.workspace)

    def review_on_branch(self, branch: str) -> str | None:
        return listing.package_on_branch(self.workspace, branch)

    def audit(self, stored: Sequence[Review]) -> Audit:
        return audit_packages(self.workspace, stored)

    def carry_over(self, review: Review, monitor: Monitor | None) -> Review:
        return writeback.try_write_back(self.workspace, review, monitor)

    def carry_over_notice(self, review: Review) -> str:
        return writeback.writeback_notice(self.workspace, review)

    def carry_over_again(self, name: str, monitor: Monitor | None) -> tuple[Review, bool]:
        return writeback.retry_write_back(self.workspace, name, monitor)

    def cycles_behind(self, review: Review, pointer: Pointer) -> list[Cycle]:
        copies = review.bodies_of("writeback", TakenBackBody)
        ours = [copy["of"] for _, copy in copies if copy["pointer"] == str(pointer)]
        cycles = [c for c in review.cycles if c.pointer == str(pointer) or c.id in ours][-1:]
        return [cycle for cycle in cycles if cycle.record]

    def warnings(self, review: Review, general: Sequence[FallThrough]) -> list[FallThrough]:
        return package_warnings(review, locate(self.workspace, review.name), general)

    def gate(self, review: Review, tree: str, judge: Callable[[str], Gate]) -> Gate:
        found, approval = locate(self.workspace, review.name), standing_approval(review).approval
        if found and approval and approval.version:
            work, prefix = approval.version.work, found[0].project.prefix
            # Taking an approval, Spec Kitty commits. That alone must not make it stale.
            tree = work.tree if same_work(self.workspace.git, prefix, work, tree) else tree
        return signed_only(review, judge(tree), reachable=bool(found and found[1].lane))

    def submit_command(self, review: Review) -> str:
        mission, package = split_name(review.name)
        return f"spec-kitty agent tasks move-task {package} --to for_review --mission {mission}"
