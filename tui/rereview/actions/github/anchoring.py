"""Placing a comment from GitHub in a version, or saying in words where it was.

One on the old side of the diff goes on the same lines of the head, if they survive. One on a head
that GitHub has lost goes where GitHub still shows it. Failing that, it goes on the file.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from rereview.actions.tracking.following import follow
from rereview.workspace.context import Workspace
from rereview.workspace.git.bases import Base
from rereview_core.errors import BadInput
from rereview_core.github.comments import where_it_was
from rereview_core.github.log import Memory
from rereview_core.github.replies import Comment
from rereview_core.review.anchors import Anchor, repository_path
from rereview_core.review.evidence import MAX_CITED_LINES, lines_at
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import file_lines, listed


class CommentAnchor(NamedTuple):
    version: Version
    anchor: Anchor | None
    code: str
    # Where it was said, if the anchor does not tell.
    aside: str = ""


class CommentAnchors:
    def __init__(
        self, workspace: Workspace, review: Review, memory: Memory, bases: Mapping[str, Base]
    ) -> None:
        self._workspace, self._review, self._memory, self._bases = workspace, review, memory, bases
        self._lines = cache(self._read_lines)
        self._lost: dict[str, None] = {}

    def version_of(self, commit: str) -> Version:
        """The commit's own version, or else that of the pull request's present head."""
        if commit and commit not in self._bases and commit not in self._memory.heads:
            self._lost[commit[:10]] = None
        heads = self._memory.heads
        key = heads.get(commit) or heads.get(self._memory.facts["head"], "")
        return self._review.versions.get(key) or self._review.version()

    def of(self, comment: Comment) -> CommentAnchor:
        version = self.version_of(comment.commit)
        path = _path(comment)
        has_file = path is not None and self._lines(version.work.head, path) is not None
        if path and has_file and not comment.last:
            return CommentAnchor(version, Anchor(path), "")
        if path and comment.last and (place := self._on_lines(comment, path, version)):
            return place
        anchor = Anchor(path) if path and has_file else None
        return CommentAnchor(version, anchor, "", where_it_was(comment))

    def notices(self) -> list[str]:
        said = (
            f"GitHub no longer has {listed(self._lost)}. What was said there is raised on the "
            "present head, with the code that it quoted."
        )
        return [said] if self._lost else []

    def _on_lines(self, comment: Comment, path: str, version: Version) -> CommentAnchor | None:
        head = version.work.head
        anchor = Anchor(path, max(comment.first, comment.last - MAX_CITED_LINES + 1), comment.last)
        if comment.commit in self._memory.heads and not comment.on_old_side:
            code = self._code(head, anchor)
            return None if code is None else CommentAnchor(version, anchor, code)
        if comment.commit in self._bases:
            source = self._bases[comment.commit].commit if comment.on_old_side else comment.commit
            if self._code(source, anchor) is None:
                return None
            [(location, code)] = follow(self._workspace, source, head, [anchor])
            # A removed line's successor is another line, and not what the comment is about.
            is_there = location.status in ("same", "moved") or (
                location.status == "changed" and not comment.on_old_side
            )
            return (
                CommentAnchor(version, location.anchor, code, where_it_was(comment))
                if is_there
                else None
            )
        shown_on, line = comment.now
        if line and not comment.on_old_side and self._memory.heads.get(shown_on) == version.id:
            anchor = Anchor(path, max(1, line - (anchor.last - anchor.first)), line)
            code = self._code(head, anchor)
            return (
                None
                if code is None
                else CommentAnchor(version, anchor, code, where_it_was(comment))
            )
        return None

    def _code(self, commit: str, anchor: Anchor) -> str | None:
        lines = self._lines(commit, anchor.path)
        return lines_at(anchor, lines, "") if lines and anchor.last <= len(lines) else None

    def _read_lines(self, commit: str, path: str) -> list[str] | None:
        content = self._workspace.git.read_file(commit, path)
        if content is None:
            return None
        return file_lines(content)


def _path(comment: Comment) -> str | None:
    try:
        return repository_path(comment.path)
    except BadInput:
        return None
