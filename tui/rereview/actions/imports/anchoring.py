"""Fitting the places that a reviewer or a scanner names to the files of a version."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from rereview.actions.log.withheld import require_files
from rereview.actions.review.findings import anchor_where_possible
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import read_diff
from rereview.workspace.git.repository import worktrees
from rereview_core.diffs.changes import FileChange
from rereview_core.diffs.model import Diff
from rereview_core.imports.model import Candidate
from rereview_core.imports.paths import Paths
from rereview_core.imports.scanners import notebooks
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import MAX_CITED_LINES, lines_at
from rereview_core.review.model import Version
from rereview_core.text import file_lines


class VersionFiles:
    """The files of a version; with no version, nothing can be placed. `folder` is the user's."""

    def __init__(self, workspace: Workspace, version: Version | None, folder: Path) -> None:
        self._workspace = workspace
        self._version = version
        self._folder = folder.resolve()
        self._added: dict[str, set[int]] = {}
        self._notebooks: dict[str, tuple[notebooks.Cells, list[str]]] = {}

    def resolved(self, candidate: Candidate) -> Candidate:
        """With its path as git spells it, if the version has such a file."""
        also = (
            p._replace(path=path) for p in candidate.also if (path := self._paths.resolve(p.path))
        )
        anchor, candidate = candidate.anchor, candidate._replace(also=tuple(also))
        if not (anchor and (path := self._paths.resolve(anchor.path))):
            return candidate
        candidate = candidate._replace(anchor=anchor._replace(path=path))
        if path.endswith(notebooks.SUFFIX) and (candidate.rule or candidate.cell):
            return notebooks.placed(candidate, *self._notebook(path))
        return candidate

    def _notebook(self, path: str) -> tuple[notebooks.Cells, list[str]]:
        if path not in self._notebooks:
            assert self._version is not None
            lines = file_lines(self._workspace.git.read_file(self._version.work.head, path) or b"")
            self._notebooks[path] = notebooks.cells_of(lines), lines
        return self._notebooks[path]

    def concerns_the_change(self, result: Candidate) -> bool:
        places = (result.anchor, *result.also)
        return result.counts_anywhere or any(map(self._is_on_changed_lines, places))

    def has(self, anchor: Anchor | None) -> bool:
        return anchor is not None and anchor.path in self._files

    def _is_on_changed_lines(self, anchor: Anchor | None) -> bool:
        """What names no place may concern the change, and so counts."""
        if anchor is None or self._version is None:
            return True
        change = self._changes.get(anchor.path)
        if change is None or not anchor.first or change.unreviewed:
            return change is not None
        if anchor.path not in self._added:
            lines = (line for hunk in self._diff.hunks(change) for line in hunk.lines)
            self._added[anchor.path] = {line.new for line in lines if line.sign == "+"}
        added = self._added[anchor.path]
        if anchor.last - anchor.first > len(added):
            return any(anchor.first <= line <= anchor.last for line in added)
        return not added.isdisjoint(range(anchor.first, anchor.last + 1))

    def new_findings(self, candidates: Sequence[Candidate]) -> list[NewFinding]:
        """Resolved candidates, ready to raise. A place that the version lacks is kept as words."""
        paths = list({c.anchor.path for c in candidates if c.anchor and self.has(c.anchor)})
        head = self._version.work.head if self._version else ""
        contents = self._workspace.git.read_files([(head, path) for path in paths])
        texts = {
            path: file_lines(content)
            for path, content in zip(paths, contents, strict=True)
            if content is not None
        }
        return [
            self._new_finding(c, texts.get(c.anchor.path) if c.anchor else None) for c in candidates
        ]

    def _new_finding(self, candidate: Candidate, lines: list[str] | None) -> NewFinding:
        title, body, severity, anchor = candidate[:4]
        new = NewFinding(title, body, severity, anchor, candidate.repro, kind=candidate.kind)
        new = new._replace(also=candidate.also if self.has(anchor) else ())
        if anchor and lines is not None and anchor.first <= len(lines):
            last = min(anchor.last, len(lines), anchor.first + MAX_CITED_LINES - 1)
            anchor = anchor._replace(last=last)
            return new._replace(anchor=anchor, code=lines_at(anchor, lines, ""))
        [told] = anchor_where_possible(self._workspace, None, [new])
        # Lines past the end of a file still say which file.
        return told._replace(anchor=Anchor(anchor.path)) if anchor and lines is not None else told

    @cached_property
    def _diff(self) -> Diff:
        assert self._version is not None
        require_files(self._workspace, self._version)
        return read_diff(self._workspace.git, self._version.work.base, self._version.work.head)

    @cached_property
    def _changes(self) -> dict[str, FileChange]:
        return {f.path: f for f in self._diff.files if f.new_blob} if self._version else {}

    @cached_property
    def _files(self) -> frozenset[str]:
        require_files(self._workspace, self._version)
        return frozenset(
            self._workspace.git.files(self._version.work.head) if self._version else ()
        )

    @cached_property
    def _paths(self) -> Paths:
        if self._version is None:
            return Paths(())
        root = self._workspace.root
        roots = [str(root), *(str(folder) for folder, _ in worktrees(self._workspace.git))]
        inside = self._folder.is_relative_to(root)
        current = self._folder.relative_to(root).as_posix() if inside else ""
        return Paths(self._files, self._changes, roots, current)
