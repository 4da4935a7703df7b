"""A verdict as GitHub reviews: which findings go on their lines, and what the body says."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.diffs.model import Diff
from rereview_core.github import wording
from rereview_core.github.comments import FORMAT, FROM_GITHUB, is_from_github, joined
from rereview_core.github.markers import Marker, marked_finding
from rereview_core.handoff.owed import pieces_of
from rereview_core.handoff.records import says_more
from rereview_core.imports.kept import KIND as IMPORT
from rereview_core.review.anchors import Anchor, Location
from rereview_core.review.model import Finding, Reply, Verdict
from rereview_core.review.severity import severity_rank
from rereview_core.review.state import Review
from rereview_core.review.transitions import REQUIREMENT

MAX_BODY = 65_536
# GitHub times out on a review with very many comments.
MAX_INLINE = 100
APPROVE, REQUEST_CHANGES, COMMENT = "APPROVE", "REQUEST_CHANGES", "COMMENT"

_ROOM = MAX_BODY - 200  # Less the marker and a part's heading.


class Inline(NamedTuple):
    finding: Finding
    anchor: Anchor
    body: str

    def as_json(self) -> Json:
        path, first, last = self.anchor
        start = {"start_line": first, "start_side": "RIGHT"} if first < last else {}
        return {"path": path, **start, "line": last, "side": "RIGHT", "body": self.body}


class Posting(NamedTuple):
    """`review` is the state just after the verdict; `places` go by finding id."""

    review: Review
    verdict: Verdict
    new: list[Finding]
    places: Mapping[str, Location]
    inline: list[Inline]
    event: str
    # None: the version is no commit of the pull request.
    commit: str | None
    replies: Sequence[Reply] = ()

    @property
    def bodies(self) -> list[str]:
        """One, unless the text is over GitHub's limit."""
        texts = _packed(list(_sections(self)))
        parts = [
            Marker(self.verdict.id, n, len(texts), bool(self.inline))
            for n in range(1, len(texts) + 1)
        ]
        return [
            f"{part.marker}\n{_continued(self.verdict, part)}{text}"
            for part, text in zip(parts, texts, strict=True)
        ]

    @property
    def said(self) -> list[str]:
        """The reviewers' words that GitHub then has: not our edits to findings that it had."""
        findings = self.review.findings.values()
        theirs = {a.id for f in findings for a in f.amendments if a.reason == FROM_GITHUB}
        theirs |= {r.id for f in findings for r in f.repeats if r.origin.get("format") == FORMAT}
        return [
            piece.id
            for piece in pieces_of(self.review)
            if piece.kind not in ("amendment", "repeat")
            or piece.finding in self.new
            or piece.id in theirs
        ]

    def request(self, number: int) -> Json:
        """Part 1 carries the verdict and the inline comments."""
        sent: Json = {"event": COMMENT, "body": self.bodies[number - 1]}
        if number == 1:
            sent |= {"event": self.event, "comments": [one.as_json() for one in self.inline]}
        return sent | ({"commit_id": self.commit} if self.commit and number == 1 else {})


def new_findings(review: Review, published: Collection[str]) -> list[Finding]:
    """The open ones that neither came from GitHub nor went there with a `published` verdict."""
    fresh = (
        finding
        for finding in review.open_findings
        if finding.kind != REQUIREMENT
        and not is_from_github(finding)
        and not any(review.saw(verdict, finding.opened_in) for verdict in published)
    )
    return sorted(fresh, key=lambda finding: severity_rank(finding.severity))


def new_replies(review: Review, published: Collection[str]) -> list[Reply]:
    return [r for r in review.replies if not any(review.saw(one, r.id) for one in published)]


def inline_comments(
    findings: Sequence[Finding], places: Mapping[str, Location], diff: Diff
) -> list[Inline]:
    """GitHub takes a comment only on lines that lie within one hunk of the diff."""
    comments = []
    for finding in findings:
        place = places.get(finding.id)
        if place and place.status != "gone" and _is_in_one_hunk(place.anchor, diff):
            text = wording.on_its_lines(finding, place)
            if len(text) <= _ROOM:
                comments.append(Inline(finding, place.anchor, marked_finding(finding.id, text)))
    return comments[:MAX_INLINE]


def after_refusal(posting: Posting, reason: str) -> tuple[Posting, str] | None:
    """What to send instead, and what to tell the user; None if nothing plainer would help."""
    reason = reason.lower()
    if "pending review" in reason:
        return None
    if posting.event != COMMENT and ("own pull request" in reason or "to approve" in reason):
        said = "GitHub lets this account give no verdict here, so it went as a comment."
        return posting._replace(event=COMMENT), said
    if posting.inline:
        said = "GitHub refused the inline comments, so those findings went in the body."
        return posting._replace(inline=[]), said
    # Without a commit GitHub takes the present head, which an approval must never slide to.
    if posting.commit and posting.event != APPROVE:
        said = "GitHub no longer takes reviews of that commit, so only the text names it."
        return posting._replace(commit=None), said
    return None


def _is_in_one_hunk(anchor: Anchor, diff: Diff) -> bool:
    file = diff.file(anchor.path)
    if not anchor.first or file is None or file.path != anchor.path:
        return False
    return any(
        hunk.new_start <= anchor.first and anchor.last < hunk.new_start + hunk.new_count
        for hunk in diff.hunks(file)
    )


def _sections(posting: Posting) -> Iterator[str]:
    review, verdict = posting.review, posting.verdict
    assert verdict.version is not None
    work = verdict.version.work
    commit = posting.commit or (work.head if work.source == "commit" else "")
    yield wording.headline(review, verdict, commit)
    if message := verdict.message or _own_message(review, verdict):
        yield wording.quoted(message)
    inline = {one.finding.id for one in posting.inline}
    for finding in posting.new:
        if finding.id not in inline:
            yield wording.in_the_body(finding, posting.places.get(finding.id))
    yield from wording.standing(review, verdict, posting.new, posting.replies)


def _own_message(review: Review, verdict: Verdict) -> str:
    """A rejection carries imported reviews in full; those from GitHub need not go back."""
    message = verdict.cycle.message if verdict.cycle else ""
    imports = (event.data for event in review.events_of(IMPORT))
    texts = [str(data.get("text")).strip() for data in imports if data.get("github")]
    rule = "\n\n---\n\n"
    message = f"{rule}{message}{rule}"
    for text in sorted(texts, key=len, reverse=True):
        message = message.replace(f"{rule}{text}{rule}", rule)
    message = message.removeprefix(rule).removesuffix(rule).strip()
    return message if says_more(message, review.open_findings) else ""


def _continued(verdict: Verdict, part: Marker) -> str:
    heading = f"*Round {verdict.number}, part {part.number} of {part.total}.*\n\n"
    return heading if part.total > 1 else ""


def _packed(sections: list[str]) -> list[str]:
    """Break between sections; within one that is too long, at the end of a line if it has one."""
    texts = [""]
    for section in sections:
        while section:
            cut = len(section)
            if cut > _ROOM:
                cut = section.rfind("\n", _ROOM // 2, _ROOM) + 1 or _ROOM
            if texts[-1] and len(texts[-1]) + 2 + cut > _ROOM:
                texts.append("")
            texts[-1], section = joined(texts[-1], section[:cut]), section[cut:]
    return texts
