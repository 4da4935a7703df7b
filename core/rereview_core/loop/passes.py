"""A pass in the log: when it may no longer be recorded, what it repeats, and what is kept of it."""

from collections.abc import Mapping, Sequence

from rereview_core.errors import NotFound, Refused
from rereview_core.imports.model import Candidate
from rereview_core.imports.repeats import known_finding, match_repeats
from rereview_core.log.attachments import TranscriptBody
from rereview_core.log.drafts import NewFinding
from rereview_core.log.events import Draft
from rereview_core.log.kinds import kind_of
from rereview_core.loop.checks import LoopCheck
from rereview_core.loop.ending import Ending
from rereview_core.review.anchors import Placed
from rereview_core.review.model import Finding, Version
from rereview_core.review.severity import gravest
from rereview_core.review.state import Review
from rereview_core.review.transitions import DECLINING
from rereview_core.text import counted

KIND = "loop"


def check_not_overtaken(review: Review, seen: Review) -> None:
    """A reviewer's answer is not put over anything that was said while it worked."""
    known = {event.id for event in seen.events}
    for event in review.events:
        passable = (kind := kind_of(event)) and kind.passable
        if event.id not in known and not passable and event.kind != "handoff":
            raise Refused(
                "overtaken",
                f"{event.actor} changed the review during the pass ({event.kind}), so the "
                "reviewer's answer was not recorded. Finish the round, or run the loop again.",
            )


def repeated_findings(
    review: Review, remarks: Sequence[NewFinding], placed: Mapping[str, Placed]
) -> list[Finding | None]:
    """For each remark, the finding that it surely repeats.

    Only one that is open or was declined: a defect must not hide behind a finding called fixed,
    nor a grave one behind a lighter.
    """
    known = [
        known_finding(finding, placed[finding.id].location if finding.id in placed else None)
        for finding in review.findings.values()
        if finding.state in ("open", *DECLINING)
    ]
    candidates = [Candidate(r.title, r.body, r.severity, r.anchor, 0) for r in remarks]
    found: list[Finding | None] = []
    for remark, match in zip(remarks, match_repeats(candidates, known), strict=True):
        earlier = review.finding(match.label) if match and match.certain else None
        graver = earlier and gravest(earlier.severity, remark.severity) != earlier.severity
        found.append(None if graver else earlier)
    return found


def transcript_draft(
    version: Version,
    fate: str,
    blobs: tuple[str, str],
    checks: Sequence[LoopCheck],
    left_out: Sequence[str],
) -> Draft:
    """One exchange with the reviewer. `blobs` hold its prompt and all that it printed."""
    cut = f"; its diff left out {counted(len(left_out), 'file')}" if left_out else ""
    data = {
        "summary": f"the loop's reviewer, on {version.label}: {fate}{cut}",
        "version": version.id,
        "prompt": blobs[0],
        "reply": blobs[1],
        "left_out": list(left_out),
        "checks": [{"name": c.name, "state": c.state, "log": c.evidence.output} for c in checks],
    }
    logs = (check.evidence.output for check in checks if check.evidence.output)
    return Draft(KIND, data, tuple(dict.fromkeys((*blobs, *logs))))


def last_transcript(review: Review) -> tuple[str, str]:
    """The blobs of the last prompt and reply."""
    for _, body in reversed(list(review.bodies_of(KIND, TranscriptBody))):
        return body["prompt"], body["reply"]
    raise NotFound("no-transcript", f"No loop has asked a reviewer about {review.name} yet.")


def ending_draft(ending: Ending) -> Draft:
    """Without the message, which may quote a command's output and so hold secrets."""
    why = "" if ending.reason == ending.outcome else f" ({ending.reason})"
    summary = f"the loop ended {ending.outcome}{why}"
    return Draft(KIND, {"summary": summary, "outcome": ending.outcome, "reason": ending.reason})
