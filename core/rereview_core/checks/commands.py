"""A finding's commands, and the earlier versions that they are also run on."""

from collections.abc import Iterable

from rereview_core.checks.statuses import TEST_CHANGED
from rereview_core.review.model import CheckResult, Finding, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import REQUIREMENT, VOUCHING

REPRO, CLOSING, PROOF = "repro", "closing command", "proof"


def commands_of(review: Review, finding: Finding, version: Version) -> dict[str, str]:
    """Each with where it comes from. There are none once nobody says that it is put right."""
    raised_later = finding.raised_on and finding.raised_on.position > version.position
    if finding.state not in ("open", *VOUCHING) or raised_later:
        return {}
    decided = (finding.closing, *finding.latest) if finding.closing else ()
    ran = [item.command for made in decided for item in made.evidence if item.kind == "run"]
    found: dict[str, str] = {}
    for command, source in (
        (finding.repro, REPRO),
        *((command, CLOSING) for command in ran),
        *((command, PROOF) for command in proofs_of(review, finding, version)[-1:]),
    ):
        if command.strip():
            found.setdefault(command, source)
    return found


def proofs_of(review: Review, finding: Finding, version: Version) -> list[str]:
    """Oldest first. The last one stands until the worker gives another."""
    versions = (one for one in review.versions.values() if one.position <= version.position)
    return [one.proofs[finding.id] for one in versions if finding.id in one.proofs]


def forget_replaced(
    review: Review, finding: Finding, version: Version, commands: Iterable[str]
) -> None:
    """Drop what these commands did on `version`, unless they still are the finding's own.

    A mistyped command would otherwise speak against the work for as long as that is unchanged.
    """
    for command in set(commands) - commands_of(review, finding, version).keys():
        finding.results.get(version.work.tree, {}).pop(command, None)


def broken_version(finding: Finding, version: Version) -> Version | None:
    """The version on which it was raised, or last reopened or unmet. None: the base."""
    known = [
        made.version
        for made in finding.assessments
        if made.transition in ("reopened", "unmet")
        and 0 <= made.version.position < version.position
    ]
    return known[-1] if known else None if finding.kind == REQUIREMENT else finding.raised_on


def looked_at(review: Review, finding: Finding, version: Version, command: str) -> list[Version]:
    """The last version before this one on which it was decided or checked. If that is still in
    doubt for its changed tests, the last one that was not comes first.

    A test that came with the fix is younger than the finding, and can be weakened all the same.
    """
    broken = broken_version(finding, version)
    decided = {made.version.id for made in finding.assessments}
    between = list(review.versions.values())[
        broken.position + 1 if broken else 0 : version.position
    ]
    seen = [one for one in between if one.id in decided or one.work.tree in finding.results]
    seen = [one for one in seen if one.work.tree != version.work.tree]
    sound = [
        one for one in seen if one.id in decided or not was_test_changed(finding, one, command)
    ]
    return [*{one.id: one for one in (*sound[-1:], *seen[-1:])}.values()]


def was_test_changed(finding: Finding, version: Version, command: str) -> bool:
    results = finding.results_on(version)
    return any((one.command, one.status) == (command, TEST_CHANGED) for one in results)


def awaits_a_look(finding: Finding, version: Version, result: CheckResult) -> bool:
    """Whether it is `test-changed`, and the finding's last decision did not know that."""
    decided = [made for made in finding.latest if not finding.open or made.version.id == version.id]
    seen = any(was_test_changed(finding, made.version, result.command) for made in decided)
    return result.status == TEST_CHANGED and not seen
