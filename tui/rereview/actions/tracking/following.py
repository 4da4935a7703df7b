"""Where code is: reading anchored lines, and following them from one version to another."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from rereview.actions.log.withheld import is_withheld, require_files
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput, Cancelled, Unavailable
from rereview_core.review.anchors import Anchor, Location, Placed, parse_anchor
from rereview_core.review.evidence import Evidence, excerpt, lines_at
from rereview_core.review.model import Finding, Version
from rereview_core.text import file_lines
from rereview_core.tracking.version import TRACKER_VERSION


def read_lines(workspace: Workspace, version: Version, anchor: Anchor) -> str:
    """The anchored lines of a version. Raises NotFound if they do not exist there."""
    require_files(workspace, version)
    lines = _lines(workspace.git.read_file(version.work.head, anchor.path))
    if lines is None:
        workspace.git.tree(version.work.head)  # A pruned commit must not pass for a wrong path.
    return lines_at(anchor, lines, version.label)


def cited(workspace: Workspace, version: Version, anchor: Anchor) -> Evidence:
    if not anchor.first:
        raise BadInput("bad-place", f"A citation names lines, as in {anchor.path}:12.")
    return Evidence("cite", version.work.head, *anchor, read_lines(workspace, version, anchor))


def place_named(workspace: Workspace, version: Version, text: str, folder: Path) -> Anchor:
    """`PATH:LINE` as typed in `folder`: from the top, or else from there, or absolute."""
    root = workspace.root
    typed = Path(os.path.realpath(folder / text))  # `resolve` raises on a loop of links.
    if not typed.is_relative_to(root) or (folder.resolve() == root and not text.startswith("/")):
        return parse_anchor(text)
    from_here = parse_anchor(str(typed.relative_to(root)))
    if text.startswith(("/", "./", "../")):
        return from_here
    from_top = parse_anchor(text)
    at_top, here = workspace.git.read_files(
        [(version.work.head, anchor.path) for anchor in (from_top, from_here)]
    )
    if at_top is not None and here is not None:
        workspace.notices.post(
            f"{from_top.path} is taken from the top of the repository. "
            f"For {from_here.path}, write ./{text}."
        )
    return from_here if at_top is None else from_top


def place_findings(
    workspace: Workspace, findings: Iterable[Finding], version: Version
) -> dict[str, Placed]:
    """Where each anchored finding's code is in `version`, by finding id."""
    placed: dict[str, Placed] = {}
    by_origin: dict[str, list[tuple[str, Anchor]]] = {}
    for finding in findings:
        if finding.anchor and finding.anchored_on:
            if finding.anchored_on.work.tree == version.work.tree:
                placed[finding.id] = Placed(Location(finding.anchor, "same"), finding.code)
            else:
                origin = finding.anchored_on.work.head
                by_origin.setdefault(origin, []).append((finding.id, finding.anchor))
    for origin, group in by_origin.items():
        ids, anchors = zip(*group, strict=True)
        placed.update(zip(ids, follow(workspace, origin, version.work.head, anchors), strict=True))
    return placed


def follow(workspace: Workspace, old: str, new: str, anchors: Sequence[Anchor]) -> list[Placed]:
    """Anchors of one commit in another. Commits never change, so answers are kept.

    Raises Cancelled if a watched workspace says to stop; the next call goes on from there.
    """
    if is_withheld(workspace, old) or is_withheld(workspace, new):
        return [Placed(Location(anchor, "gone", unsure=True), "") for anchor in anchors]
    local_data, key = workspace.local_data("cache"), f"follow {TRACKER_VERSION} {old} {new}"
    known = local_data.get(key)
    if missing := [anchor for anchor in dict.fromkeys(anchors) if _key(anchor) not in known]:
        tracked = _track(workspace, old, new, missing)
        known |= zip(map(_key, missing), tracked, strict=False)
        with suppress(Unavailable):  # A store that cannot be written to can still be read.
            local_data.put(key, known)
        if len(tracked) < len(missing):
            raise Cancelled
    rows = (known[_key(anchor)] for anchor in anchors)
    return [
        Placed(Location(Anchor(*at), status, unsure), code) for (at, status, unsure), code in rows
    ]


def _key(anchor: Anchor) -> str:
    return f"{anchor.first} {anchor.last} {anchor.path}"


def _track(workspace: Workspace, old: str, new: str, anchors: Sequence[Anchor]) -> list[Placed]:
    from rereview.workspace.tracking import follow_anchors

    locations = follow_anchors(workspace.git, old, new, anchors, workspace.go_on)
    paths = list({at.anchor.path for at in locations if at.status != "gone" and at.anchor.first})
    contents = workspace.git.read_files([(new, path) for path in paths])
    files = dict(zip(paths, map(_lines, contents), strict=True))

    def code(location: Location) -> str:
        path, first, last = location.anchor
        lines = files.get(path) if first and location.status != "gone" else None
        return excerpt("\n".join(lines[first - 1 : last])) if lines else ""

    return [Placed(location, code(location)) for location in locations]


def _lines(content: bytes | None) -> list[str] | None:
    if content is None:
        return None
    return file_lines(content)
