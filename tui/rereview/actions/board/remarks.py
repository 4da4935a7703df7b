"""What the board says of a review beyond its stored row. Only a few rows need their log read."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.log.ledger import load
from rereview.actions.versions.merging import merged_reviews
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError
from rereview_core.review.summary import Summary, why_waiting


class Remark(NamedTuple):
    # The branch that holds the approved change.
    merged_into: str = ""
    # Why it is blocked, what the worker asked, or what sent the version back.
    why: str = ""


class RemarkReader:
    """Reads a log again only once its row has changed, or for a merge, once a branch has moved."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: dict[Summary, Remark] = {}
        self._tips: dict[str, str] = {}

    def read(self, summaries: Sequence[Summary]) -> dict[str, Remark]:
        """By name. Another tool's reviews, which have no version here, end by that tool's word."""
        workspace = self._workspace
        known = {s: Remark(why=self._why(s)) for s in summaries if s.has_reason}
        approved = [s for s in summaries if s.lane == "approved" and s.version and not s.flag]
        if approved and workspace.repository.git_dir:
            tips = workspace.git.tips("refs/heads", "refs/remotes")
            kept = {s: r for s, r in self._known.items() if r.merged_into or tips == self._tips}
            merged = merged_reviews(workspace, [s.name for s in approved if s not in kept])
            known |= {s: kept.get(s) or Remark(merged.get(s.name, "")) for s in approved}
            self._tips = tips
        self._known = known
        return {summary.name: remark for summary, remark in known.items()}

    def _why(self, summary: Summary) -> str:
        # A second question within the second leaves the row as it was.
        if summary in self._known and not summary.flag:
            return self._known[summary].why
        try:
            return why_waiting(load(self._workspace, summary.name))
        except RereviewError as error:
            return error.message
