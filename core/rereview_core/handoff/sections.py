"""The sections of a prompt, each with the owed pieces that it holds."""

from collections.abc import Iterable, Iterator, Mapping

from rereview_core.handoff import instructions
from rereview_core.handoff.budget import Part
from rereview_core.handoff.delivery import pending_cycles
from rereview_core.handoff.entries import failures, finding_entry, history
from rereview_core.handoff.instructions import Request
from rereview_core.handoff.owed import (
    Piece,
    came_without,
    cycle_name,
    due_to,
    let_pass,
    owed_to,
    unheld_requirements,
)
from rereview_core.handoff.records import quoted, says_more
from rereview_core.imports.kept import imported_texts
from rereview_core.lanes import REVIEWER_LANES, SETTLED_LANES
from rereview_core.review.anchors import Placed
from rereview_core.review.model import Cycle, Finding
from rereview_core.review.revisions import brief_changes
from rereview_core.review.severity import severity_rank
from rereview_core.review.state import Review
from rereview_core.review.transitions import DECLINING
from rereview_core.text import fenced, first_few, visible, visible_line

BRIEF, PLAN, RULES = "the brief", "the plan", "the rules"
BRIEF_CHANGE, REQUIREMENTS = "the change to the brief", "the requirements"
_CONVERSATION, _DECLINED = "the conversation", "what was waived or withdrawn"


def text_of(review: Review, cycle: Cycle) -> str:
    """The name of the section with a rejection's message."""
    return f"the text of {cycle_name(review, cycle)}"


class Layout:
    """One prompt, before any budget."""

    def __init__(self, review: Review, request: Request, placed: Mapping[str, Placed] | None):
        self._review, self._request, self._placed = review, request, placed
        self._previous = review.last_handoff(request.worker)
        self._cut = self._previous.left_out if self._previous else ()
        self._owed = owed_to(review, request.worker)
        findings = review.open_feedback
        if request.continuing and review.lane in REVIEWER_LANES:
            findings = self._without_drafts(findings)
        self.findings = sorted(findings, key=lambda finding: severity_rank(finding.severity))
        self._on: dict[str, list[Piece]] = {}
        for piece in self._owed:
            self._on.setdefault(piece.finding.id if piece.finding else piece.kind, []).append(piece)

    def _without_drafts(self, findings: list[Finding]) -> list[Finding]:
        """A reply does not bring the rest of a review that is still being written."""
        due = due_to(self._review, self._request.worker)
        sent = {piece.finding.id for piece in due if piece.finding}
        sent.update(key for cycle in self._review.cycles for key in cycle.findings)
        self._owed = [p for p in self._owed if p in due or (p.finding and p.finding.id in sent)]
        return [finding for finding in findings if finding.id in sent]

    @property
    def owed_of_brief(self) -> set[str]:
        """The names of those sections of the brief that the worker does not hold."""
        previous = self._previous
        whole = {BRIEF, PLAN, RULES} if previous is None else set(previous.left_out)
        if previous and previous.brief is None:
            whole.add(BRIEF)
        if previous is None or unheld_requirements(self._review, previous):
            whole.add(REQUIREMENTS)
        return {BRIEF_CHANGE, *whole & {BRIEF, PLAN, RULES, REQUIREMENTS}}

    def parts(self) -> list[Part]:
        review, request, version = self._review, self._request, self._review.latest_version
        missed = (
            any(
                version and came_without(review, version, piece) and not let_pass(review, piece)
                for piece in self._owed
            )
            or self._lacked_something()
        )
        body = [
            *(self._entry(finding, 1) for finding in self.findings),
            *self._messages(),
            Part(_CONVERSATION, self._conversation(), 2, _ids(self._on.get("reply", ()))),
            *self._others(),
            Part("the failing checks", request.appendix, 4),
            self._declined(),
            Part(BRIEF_CHANGE, self._brief_change(), 3),
            *self._brief(),
            Part("what the earlier worker left", instructions.takeover(review, request.worker), -1),
            Part("", instructions.where(review, request)),
            Part("", instructions.closing(review, request, self.findings)),
        ]
        # A rejection with no words of its own is told by the opening, and so is a bounce.
        placed = {piece for part in body if part.text.strip() for piece in part.pieces}
        wordless = _ids(p for p in self._owed if p.id not in placed and p.finding is None)
        opening = instructions.opening(review, request, self.findings, missed)
        if news := self._news():
            opening = (
                opening.replace("\n\n", f"\n\n{news}\n\n", 1)
                if "\n\n" in opening
                else f"{opening}\n\n{news}"
            )
            body.sort(key=lambda part: not part.pieces)
        parts = [
            Part("what changed since the last handoff", request.lead, -1),
            Part("", opening, 0, wordless),
            *body,
        ]
        return [p._replace(text=visible(p.text.strip())) for p in parts if p.text.strip()]

    def _news(self) -> str:
        """For a wait that ends without a verdict: what ended it."""
        owed, settled = self._owed, self._review.lane in SETTLED_LANES
        verdict = settled or any(piece.kind in ("rejection", "bounce") for piece in owed)
        if verdict or self._cut or not (owed and self._request.continuing):
            return ""
        names = first_few(list(dict.fromkeys(piece.name for piece in owed)))
        return visible_line(f"New since your last prompt, and first below: {names}.")

    def _lacked_something(self) -> bool:
        review, previous = self._review, self._previous
        lacked = previous and (previous.left_out or unheld_requirements(review, previous))
        return bool(lacked or (previous and self._brief_change()))

    def _entry(self, finding: Finding, rank: int) -> Part:
        placed = (self._placed or {}).get(finding.id)
        text = finding_entry(self._review, finding, placed, self._request.outputs)
        pieces = _ids(self._on.get(finding.id, ()))
        # A bounce is told by the findings that fail, so each of them must be given.
        if "bounce" in self._on and failures(self._review, finding):
            pieces = pieces or (finding.id,)
        return Part(finding.id, text, rank, pieces)

    def _others(self) -> Iterator[Part]:
        """Findings that are no open feedback, but have failed a check or have words owed."""
        review, shown = self._review, {finding.id for finding in self.findings}
        for finding in review.findings.values():
            pieces = self._on.get(finding.id, [])
            if finding.id in shown or (finding.open and not finding.only_asked_for):
                continue
            if failures(review, finding):
                yield self._entry(finding, 1)
            elif any(piece.kind in ("finding", "amendment") for piece in pieces):
                yield self._entry(finding, 4)
            elif self._is_only_declined(finding):
                continue
            elif pieces or finding.id in self._cut:
                heading = f"## On {finding.label} ({finding.state}): {visible_line(finding.title)}"
                yield Part(finding.id, f"{heading}\n\n{history(review, finding)}", 4, _ids(pieces))

    def _messages(self) -> Iterator[Part]:
        """The latest rejection's message, and each other text that is owed or was cut."""
        review, owed = self._review, {piece.id for piece in self._owed}
        latest = pending_cycles(review)[-1:]
        texts = [
            (
                c.id,
                text_of(review, c),
                f"What {c.actor} wrote in {cycle_name(review, c)}",
                c.message,
            )
            for c in review.cycles
        ]
        texts += [
            (
                v.id,
                f"the message of round {v.number}",
                f"What {v.actor} wrote on approving",
                v.message,
            )
            for v in review.counted_verdicts
        ]
        texts += [
            (key, f"imported review {number}", "An imported review, in full", text)
            for number, (key, text) in enumerate(imported_texts(review).items(), 1)
        ]
        for key, name, heading, text in texts:
            wanted = key in owed or name in self._cut or any(key == cycle.id for cycle in latest)
            if wanted and says_more(text, self.findings):
                section = f"## {visible_line(heading)}\n\n{quoted(text)}"
                yield Part(name, section, 2, (key,) * (key in owed))

    def _conversation(self) -> str:
        known = self._request.continuing and not ("reply" in self._on or _CONVERSATION in self._cut)
        said = "" if known else history(self._review, None)
        return said and f"## The conversation\n\n{said}"

    def _is_only_declined(self, finding: Finding) -> bool:
        """All that is owed on it fits in its row among the waived and withdrawn."""
        made, owed = finding.closing, _ids(self._on.get(finding.id, ()))
        return bool(
            made
            and made.transition in DECLINING
            and owed == (made.id,)
            and "\n" not in made.note
            and not made.despite
        )

    def _declined(self) -> Part:
        rows, pieces = [], list[str]()
        everything = not self._request.continuing or _DECLINED in self._cut
        for f in self._review.findings.values():
            new = self._is_only_declined(f)
            if (made := f.closing) and made.transition in DECLINING and (new or everything):
                by = f"{made.transition} by {made.assessor}"
                rows.append(visible_line(f"- {f.label} ({by}): {f.title}. {made.note}"))
                pieces += [made.id] * new
        text = "\n".join(["## Waived or withdrawn: leave these alone\n", *rows]) if rows else ""
        return Part(_DECLINED, text, 5, tuple(pieces))

    def _brief_change(self) -> str:
        review, version = self._review, self._review.latest_version
        before = (self._previous and self._previous.brief) or (version and version.brief)
        if not before or before.content == review.brief.content:
            return ""
        heading = f"## The brief changed ({before.label} to {review.brief.label})"
        return f"{heading}\n\n{fenced(brief_changes(before, review.brief), 'diff')}"

    def _brief(self) -> list[Part]:
        review, request, brief = self._review, self._request, self._review.brief
        if request.continuing and review.lane in SETTLED_LANES:
            return []
        asked = [
            f"- {f.label}: {visible_line(f.title)}\n{quoted(f.body, '  ')}".strip()
            for f in review.requirements
            if f.only_asked_for
        ]
        heading = "## Requirements\n\nThe reviewer decides on each. Claim each by its label.\n"
        required = Part(REQUIREMENTS, "\n".join([heading, *asked]) if asked else "", 3)
        whole = (
            self._placed is None or request.with_brief or self.owed_of_brief & {BRIEF, PLAN, RULES}
        )
        if not (whole or not (self.findings or request.continuing)):
            again = f"`rereview show {review.name} --brief` prints the whole brief again."
            return [required, Part("", again)]
        return [
            Part(BRIEF, _document(f"Brief ({brief.label})", brief.text), 6),
            required,
            Part(PLAN, _document("Plan", brief.plan), 7),
            Part(RULES, _document("Review rules", brief.rules), 8),
        ]


def _ids(pieces: Iterable[Piece]) -> tuple[str, ...]:
    return tuple(piece.id for piece in pieces)


def _document(heading: str, text: str) -> str:
    return text.strip() and f"## {heading}\n\n{fenced(text, 'markdown')}"
