"""The hunks of a version, each with the findings that it answers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from rereview.actions.diffs.comparing import compare
from rereview.actions.tracking.following import follow
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import read_diff
from rereview_core.errors import Unavailable
from rereview_core.review.anchors import Anchor
from rereview_core.review.changes import (
    Change,
    changes_in,
    cited_for,
    findings_to_answer,
    places_of,
)
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import last_judged_before
from rereview_core.review.state import Review


def changes_since_verdict(workspace: Workspace, review: Review, version: Version) -> list[Change]:
    """None before the first verdict, when all of the work answers the brief."""
    since = last_judged_before(review, version)
    if since is None:
        return []
    old, changes = changes_between(workspace, since, version)
    findings = findings_to_answer(review, since, version)
    places = places_in(workspace, findings, version, old)
    asking = [(f.label, places[f.id], cited_for(f, version)) for f in findings]
    by_path: dict[str, list[tuple[str, list[Anchor], list[Anchor]]]] = {}
    for entry in asking:
        for path in {place.path for place in (*entry[1], *entry[2])}:
            by_path.setdefault(path, []).append(entry)

    def answered(change: Change) -> Iterable[str]:
        for label, own, cited in (*by_path.get(change.old_path, ()), *by_path.get(change.path, ())):
            if any(map(change.touches, own)) or any(map(change.is_cited_by, cited)):
                yield label

    return [change._replace(answers=tuple(dict.fromkeys(answered(change)))) for change in changes]


def changes_between(
    workspace: Workspace, since: Version | None, version: Version
) -> tuple[str, list[Change]]:
    """The commit that they are measured from, and the hunks. With no `since`, all of the work."""
    old = compare(workspace, since, version).old
    # Commits never change, so the answer is kept.
    cache, key = workspace.local_data("cache"), f"changes {old} {version.work.head}"
    if (kept := cache.get(key).get("changes")) is not None:
        return old, [Change(*row) for row in kept]
    changes = changes_in(read_diff(workspace.git, old, version.work.head))
    with suppress(Unavailable):  # A store that cannot be written to can still be read.
        cache.put(key, {"changes": [change[:-1] for change in changes]})
    return old, changes


def places_in(
    workspace: Workspace, findings: Sequence[Finding], version: Version, commit: str
) -> dict[str, list[Anchor]]:
    """By finding id: its places that bear on `version`, as far as `commit` still has them."""
    found: dict[str, list[Anchor]] = {finding.id: [] for finding in findings}
    by_origin: dict[str, list[tuple[str, Anchor]]] = {}
    for finding in findings:
        for origin, anchor in places_of(finding, version):
            by_origin.setdefault(origin.work.head, []).append((finding.id, anchor))
        if finding.about and finding.about.kind == "deleted":
            found[finding.id].append(Anchor(finding.about.name))
    for head, group in by_origin.items():
        ids, anchors = zip(*group, strict=True)
        if head != commit:
            followed = (placed.location for placed in follow(workspace, head, commit, anchors))
            anchors = tuple(at.status != "gone" and at.anchor for at in followed)
        for finding_id, anchor in zip(ids, anchors, strict=True):
            found[finding_id] += [anchor] if anchor else []
    return found
