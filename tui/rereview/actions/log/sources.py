"""The seam to tools that keep reviews in files of their own, which our log then mirrors.

Nothing outside a tool's own folders knows of it. It is loaded by name, and only where it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from rereview.actions.monitor import Monitor
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.fold import Fold
from rereview_core.pointers import Pointer
from rereview_core.review.gate import Gate
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review
from rereview_core.review.summary import Summary

if TYPE_CHECKING:
    from rereview_core.handoff.audit import Audit
    from rereview_core.handoff.drift.served import Served


class Source:
    """As it stands here, no tool at all. The last four take a mirrored review."""

    title = ""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def names(self) -> list[str]:
        """Of its reviews, without reading any log."""
        return []

    def read_into(self, folding: Fold, name: str) -> None:
        """Add to a review, which may be empty so far, what the tool's files say."""

    def summaries(self, stored: Collection[str]) -> Iterable[Summary]:
        """`stored` names the reviews that the store has, in lower case."""
        return ()

    def version_labels(self) -> dict[str, str | None]:
        """Each review's latest version, by name. It takes git, so `summaries` goes without."""
        return {}

    def served(self, review: Review) -> list[Served]:
        """What the tool gives the worker after each of its rejections."""
        return []

    def change_mark(self) -> int:
        """Changes when its files do."""
        return 0

    def review_on_branch(self, branch: str) -> str | None:
        return None

    def audit(self, stored: Sequence[Review]) -> Audit | None:
        return None

    def carry_over(self, review: Review, monitor: Monitor | None) -> Review:
        """Tell the tool of a verdict or a move. If that fails, it stands, and a notice says why."""
        return review

    def carry_over_notice(self, review: Review) -> str:
        """What to say before that."""
        return ""

    def carry_over_again(self, name: str, monitor: Monitor | None) -> tuple[Review, bool]:
        """The review, and whether anything was pending."""
        raise Refused("not-a-work-package", f"{name} is no work package: nothing to write back.")

    def cycles_behind(self, review: Review, pointer: Pointer) -> list[Cycle]:
        raise NotImplementedError

    def warnings(self, review: Review, general: Sequence[FallThrough]) -> list[FallThrough]:
        """All that falls through, given the `general` warnings that any review's log can show."""
        raise NotImplementedError

    def gate(self, review: Review, tree: str, judge: Callable[[str], Gate]) -> Gate:
        """`judge` gives the answer for any review, on a tree."""
        raise NotImplementedError

    def submit_command(self, review: Review) -> str:
        raise NotImplementedError


def source_of(workspace: Workspace, *reviews: Review) -> Source:
    """The repository's tool, or the one that these reviews came from, though its files be gone."""
    if workspace.repository.kitty_root is None and not any(one.mirrored for one in reviews):
        return Source(workspace)
    found: Source = import_module("rereview.actions.spec_kitty.source").SpecKitty(workspace)
    return found
