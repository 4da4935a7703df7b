"""Gathering the evidence that is offered for a finding, so that the reviewer need not hunt."""

from collections.abc import Iterator, Sequence

from rereview.actions.autofix.evidence import passed_autofix
from rereview.actions.checks.changed_tests import changed_tests
from rereview.actions.review.changes import changes_between, places_in
from rereview.actions.tracking.following import cited
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import patch_bytes
from rereview_core.checks.statuses import NOT_RUN
from rereview_core.review.anchors import Anchor
from rereview_core.review.changes import Change, places_of
from rereview_core.review.evidence import Evidence, excerpt
from rereview_core.review.model import Finding, Version
from rereview_core.review.offers import Offer
from rereview_core.review.revisions import brief_changes, text_changes
from rereview_core.review.state import Review
from rereview_core.review.transitions import REQUIREMENT
from rereview_core.text import decode_source

# More hunks than this at one finding are a rewrite, and nobody reads them as evidence.
MAX_OFFERED_HUNKS = 12
_SAME_MESSAGE = "the commit's message is unchanged"


def offers_for(
    workspace: Workspace, review: Review, version: Version, finding: Finding
) -> list[Offer]:
    """The worker's citations first. Never a hunk that is merely near the finding."""
    ran = (result for result in finding.results_on(version) if result.status not in NOT_RUN)
    autofix = passed_autofix(workspace, review, version, finding)
    return [
        *_in_the_code(workspace, review, version, finding),
        *(Offer(result.as_evidence(version), "check", result.why) for result in ran),
        *([Offer(autofix, "autofix")] if autofix else []),
        *_revised_brief(review, version, finding),
        *_reworded_commit(workspace, version, finding),
    ]


def hunk_offer(
    workspace: Workspace, since: Version | None, version: Version, change: Change
) -> Offer:
    """One of the hunks from `since` to `version`, as evidence."""
    if change.cite_first:
        return Offer(cited(workspace, version, change.anchor), "hunk", change.text)
    old, head = changes_between(workspace, since, version)[0], version.work.head
    text = excerpt(decode_source(patch_bytes(workspace.git, old, head, [change.path])))
    workspace.git.pin(old)
    summary = f"{change.path}: {change.text}"
    return Offer(
        Evidence("commit", head, change.path, text=text, since=old, summary=summary), "hunk", text
    )


def _in_the_code(
    workspace: Workspace, review: Review, version: Version, finding: Finding
) -> Iterator[Offer]:
    """What has happened at its places since it was last decided, or else raised."""
    earlier = [a.version for a in finding.assessments if 0 <= a.version.position < version.position]
    since = earlier[-1] if earlier else finding.raised_on
    claimed, deleted = _claimed(version, finding), finding.about and finding.about.kind == "deleted"
    if not claimed and not (since and (deleted or places_of(finding, version))):
        return
    old, changes = changes_between(workspace, since, version)
    for anchor in claimed:
        shown = "\n…\n".join(change.text for change in changes if change.is_cited_by(anchor))
        evidence = cited(workspace, version, anchor)
        yield Offer(evidence, "worker", shown or _as_context(evidence.text))
    if not since or since.position > version.position:
        return
    own = places_in(workspace, [finding], version, old)[finding.id]
    touching = [change for change in changes if any(map(change.touches, own))]
    uncited = [change for change in touching if not any(map(change.is_cited_by, claimed))]
    # An edit that may have weakened a test is there to be read, and is not taken unasked.
    tests = {test.path for test in changed_tests(workspace, review, version)} if uncited else ()
    for change in uncited[:MAX_OFFERED_HUNKS]:
        weakens = change.old_path in tests and change.old_first <= change.old_last
        yield hunk_offer(workspace, since, version, change)._replace(fitting=not weakens)
    if own and not touching:
        for place in places_in(workspace, [finding], version, version.work.head)[finding.id][:1]:
            same = cited(workspace, version, place) if place.first else _whole(version, place)
            same = same._replace(
                shows="unchanged", summary="it is still deleted" if deleted else ""
            )
            yield Offer(same, "unchanged", _as_context(same.text))


def _claimed(version: Version, finding: Finding) -> Sequence[Anchor]:
    return [anchor for anchor in version.cites.get(finding.id, ()) if anchor.first]


def _whole(version: Version, place: Anchor) -> Evidence:
    return Evidence("cite", version.work.head, place.path)


def _as_context(lines: str) -> str:
    return "\n".join(f" {line}" for line in lines.split("\n")) if lines else ""


def _revised_brief(review: Review, version: Version, finding: Finding) -> Iterator[Offer]:
    then = [brief for brief in review.briefs.values() if review.saw(finding.id, brief.id)][-1]
    if then.content != review.brief.content and finding.open and finding.kind != REQUIREMENT:
        text, head = excerpt(brief_changes(then, review.brief)), version.work.head
        summary = f"the brief was revised ({then.label} to {review.brief.label})"
        evidence = Evidence("commit", head, text=text, since=head, summary=summary, shows="brief")
        yield Offer(evidence, "brief", text, bool(finding.about and finding.about.kind == "brief"))


def _reworded_commit(workspace: Workspace, version: Version, finding: Finding) -> Iterator[Offer]:
    """For a finding on a commit's message, or on no code at all: how the messages now differ."""
    then, about = finding.raised_on, finding.about
    if not then or not finding.open or finding.anchor or (about and about.kind != "commit"):
        return
    before, after = (_messages(workspace, one) for one in (then, version))
    head = version.work.head
    if about and then.position < version.position and finding.code.strip() in after:
        same = Evidence("commit", head, since=head, summary=_SAME_MESSAGE, shows="message")
        yield Offer(same, "unchanged", _as_context(finding.code.strip()))
    if not set(before) <= set(after):
        text = excerpt("\n".join(text_changes("\n\n".join(before), "\n\n".join(after))))
        summary = f"commit messages were reworded since {then.label}"
        evidence = Evidence("commit", head, text=text, since=head, summary=summary, shows="message")
        reworded = (
            finding.code.strip() not in after if about else then.work.tree == version.work.tree
        )
        yield Offer(evidence, "message", text, reworded)


def _messages(workspace: Workspace, version: Version) -> list[str]:
    work = version.work
    tip = work.head if work.source == "commit" else f"{work.head}^"
    asked = ("rev-list", "--reverse", "--no-commit-header", "--encoding=UTF-8", "--format=%B%x00")
    log = workspace.git.text(*asked, f"{work.base}..{tip}", "--")
    return [message.strip() for message in log.split("\0")[:-1]]
