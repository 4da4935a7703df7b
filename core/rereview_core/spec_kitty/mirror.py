"""Bringing a review up to date with its work package, by adding events that repeat the rows.

Each event names its row. A row that the review has already is never read into it again, so
what was stored stays as it is, whatever becomes of the files or of the way they are split.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json, canonical_json
from rereview_core.imports import kept
from rereview_core.log import drafts
from rereview_core.log.drafts import NewFinding, NewReview
from rereview_core.log.events import FORMAT, MIRROR, Draft, Event, read_event
from rereview_core.log.fold import Fold
from rereview_core.review.model import APPROVED, CHANGES_REQUESTED, Finding, Submission, Version
from rereview_core.review.state import Review
from rereview_core.spec_kitty.packages import Package, PackageStep
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.spec_kitty.stamps import stamp_in, stamp_of
from rereview_core.spec_kitty.traces import Trace

_REJECTED_AGAIN = "Spec Kitty rejected the work again with the same record."
_PASSED = "It was passed in Spec Kitty, which records no decision on single findings."


class HandIn(NamedTuple):
    # None if git no longer has it, or never had.
    work: Submission | None = None
    # Why it is only a guess, or cannot be read.
    doubt: str = ""


class Sources(NamedTuple):
    """What only files and git can tell."""

    trace: Callable[[StatusRow], Trace]
    work: Callable[[StatusRow], HandIn]
    anchored: Callable[[Version | None, Sequence[NewFinding]], list[NewFinding]]


class Outset(NamedTuple):
    # None if the package has no brief, or no longer has one.
    brief: str | None
    branch: str | None
    base: str


def catch_up(folding: Fold, package: Package, outset: Outset, sources: Sources) -> None:
    review, mirror = folding.review, _Mirror(folding, sources)
    mirror.take_brief(package, outset)
    known = {event.data.get("row") for event in review.events if event.mirrored}
    unanswered = package.unanswered
    for step in package.steps:
        if step.row.id not in known:
            mirror.take(step)
        elif step in unanswered:
            mirror.take_late_text(step.row)
    review.title = package.title or review.title
    review.branch = outset.branch or review.branch
    review.lane = package.lane or last_known_lane(review)


def mirrored_event(draft: Draft, review: Review, actor: str, time: int) -> Event:
    """Its id owes nothing to who reads or when, so it is the same on every reading."""
    parents = tuple(sorted(review.ancestry.heads))
    told = {"format": FORMAT, "kind": draft.kind, "review": review.id, "parents": parents}
    by = {"actor": actor, "time": time, "signer": MIRROR}
    body = canonical_json({**told, **by, "data": draft.data, "blobs": [], "distrusted": []})
    return read_event(body, b"")


def own_passages(review: Review) -> list[Event]:
    """The verdicts and moves that were made here."""
    return [e for e in review.events if e.kind in ("verdict", "move") and not e.mirrored]


def last_known_lane(review: Review) -> str:
    """For when the log cannot be reached."""
    lanes = [
        event.data["lane"] for event in review.events if event.mirrored and "row" in event.data
    ]
    return str(lanes[-1]) if lanes else "blocked"


class _Mirror:
    def __init__(self, folding: Fold, sources: Sources) -> None:
        self._folding, self._review, self._sources = folding, folding.review, sources
        self._ours = {stamp_of(event.id): event for event in own_passages(folding.review)}

    def take_brief(self, package: Package, outset: Outset) -> None:
        review, times = self._review, [row.time for row in package.rows] or [0]
        if not review.events:
            text = outset.brief or f"{package.name} has no brief in its tasks folder."
            new_review = NewReview(
                package.name, package.title, text, outset.base, None, outset.branch
            )
            self._add(drafts.opening(new_review), MIRROR, min(times))
            return
        mirrored = review.mirrored_ids
        last = [brief for brief in review.briefs.values() if brief.id in mirrored][-1]
        if outset.brief and outset.brief != last.text:
            now = review.brief
            self._add(
                drafts.revision(review, outset.brief, now.plan, now.rules), MIRROR, max(times)
            )

    def take(self, step: PackageStep) -> None:
        row = step.row
        work, doubt = self._sources.work(row) if step.kind == "submission" else HandIn()
        found = self._sources.trace(row) if step.kind == "rejection" else None
        if work:
            draft = self._submission(row, work)
        elif ours := self._written_back(row, found):
            summary = f"Spec Kitty took the move from {row.from_lane} to {row.to_lane}"
            draft = Draft("writeback", {"summary": summary, "of": ours.id, "pointer": row.ref})
        elif found:
            draft = self._rejection(row, found)
        else:
            draft = self._passage(step)
        lanes = {} if draft.kind == "writeback" else {"lanes": list(step.lanes)}
        data = {**draft.data, **lanes, "row": row.id, "lane": step.lanes[1]}
        data |= {"doubt": doubt} if doubt else {}
        self._add(draft._replace(data=data), row.judge, row.time)

    def take_late_text(self, row: StatusRow) -> None:
        """A record that has changed, or turned up, since its row was stored."""
        review, found = self._review, self._sources.trace(row)
        held = [cycle.message for cycle in review.cycles]
        held += [str(event.data.get("text")) for event in review.events_of(kept.KIND)]
        if found.from_file and found.text not in held and not self._written_back(row, found):
            summary = f"read new text in {found.source}"
            self._add(kept.keeping(summary, found.text, ""), row.judge, row.time)
            self._raise(row, found.text, by_title=True)

    def _add(self, draft: Draft, actor: str, time: int) -> None:
        self._folding.add(mirrored_event(draft, self._review, actor, time))

    def _add_in_place(self, draft: Draft, row: StatusRow) -> None:
        """Only rows change the lane."""
        data: Json = {key: [] if key == "lanes" else value for key, value in draft.data.items()}
        self._add(draft._replace(data=data), row.judge, row.time)

    def _written_back(self, row: StatusRow, found: Trace | None) -> Event | None:
        stamp = stamp_in(row.reason) or (stamp_in(found.text) if found else None)
        return self._ours.get(stamp or "")

    def _submission(self, row: StatusRow, work: Submission) -> Draft:
        """A worker that submitted to us as well keeps the claims that it made there."""
        review = self._review
        latest = review.latest_version
        judged = latest and any(review.saw(verdict.id, latest.id) for verdict in review.verdicts)
        claims = latest.claims if latest and not judged else {}
        return drafts.submission(review, work, row.actor, claims)

    def _rejection(self, row: StatusRow, found: Trace) -> Draft:
        review = self._review
        if found.text:
            # Another clone's write-back repeats each open finding, with more said under it.
            self._raise(row, found.text, by_title=stamp_in(found.text) is not None)
        cycle = {
            "number": review.last_numbers.get("c", 0) + 1,
            "message": found.text,
            "record": found.text,
            "findings": [finding.id for finding in review.open_findings],
        }
        return self._verdict(CHANGES_REQUESTED, {"cycle": cycle, "review_ref": row.ref})

    def _raise(self, row: StatusRow, text: str, *, by_title: bool) -> None:
        from rereview_core.imports.markdown import split_markdown  # Slow to import.

        review, version = self._review, self._review.latest_version
        origin = {"spec_kitty_row": row.id}
        remarks = [
            NewFinding(
                found.title, found.body, found.severity, found.anchor, found.repro, "", origin
            )
            for found in split_markdown(text, requests_changes=True)
        ]
        # A record that is rejected again repeats findings that an approval may have closed since.
        again = (cycle.findings for cycle in review.cycles if cycle.message == text)
        earlier = [*review.open_findings, *(review.findings[key] for ids in again for key in ids)]
        for remark in self._sources.anchored(version, remarks):
            same = (f for f in earlier if f.title == remark.title)
            if known := next((f for f in same if by_title or f.body == remark.body), None):
                self._add_in_place(drafts.repetition(known, version, remark), row)
                if not known.open and _events_of(known) <= review.mirrored_ids:
                    self._decide(row, known, "reopened", _REJECTED_AGAIN)
            else:
                self._add_in_place(drafts.raising(review, version, remark), row)

    def _passage(self, step: PackageStep) -> Draft:
        plain: Json = {"cycle": None, "review_ref": None}
        if step.kind in ("approval", "override"):
            self._close_untouched(step.row)
        if step.kind == "approval":
            return self._verdict(APPROVED, plain)
        why = {"forced": step.kind == "override", "reason": step.row.reason}
        return Draft("move", {**plain, **why, "review_result": None})

    def _verdict(self, verdict: str, passage: Json) -> Draft:
        version = self._review.latest_version
        on = {"version": version.id if version else None, "brief": self._review.brief.id}
        grounds: Json = {"assessments": [], "self_review": "", "review_result": None}
        return Draft("verdict", {**passage, **on, **grounds, "verdict": verdict})

    def _close_untouched(self, row: StatusRow) -> None:
        """An unsigned row closes only what such rows opened, and nobody here has spoken of."""
        mirrored = self._review.mirrored_ids
        for finding in self._review.open_findings:
            if _events_of(finding) <= mirrored:
                self._decide(row, finding, "waived", _PASSED)

    def _decide(self, row: StatusRow, finding: Finding, transition: str, note: str) -> None:
        version = self._review.latest_version
        said = {"transition": transition, "assessor": row.judge, "note": note, "evidence": []}
        unused: Json = {"by": None, "by_severity": None, "self_review": "", "lanes": []}
        on = {"finding": finding.id, "version": version and version.id}
        self._add_in_place(Draft("assessment", {**said, **unused, **on}), row)


def _events_of(finding: Finding) -> set[str]:
    said = [*(a.id for a in finding.assessments), *(a.id for a in finding.amendments)]
    return {finding.id, finding.opened_in, *said}
