"""What people wrote on GitHub, as the text of findings."""

import re

from rereview_core.canonical import Json
from rereview_core.github.markers import finding_in, part_in, unmarked
from rereview_core.github.replies import Comment, Post
from rereview_core.imports import cues
from rereview_core.imports.markdown import candidate_from, split_markdown
from rereview_core.imports.model import Candidate
from rereview_core.imports.places import place_in
from rereview_core.log.rules import MAX_TITLE
from rereview_core.review.model import Finding
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.text import fenced

FORMAT = "github"
FROM_GITHUB = "from GitHub"
DELETED = "deleted"
# The headings of what a published review tells after its new findings.
EARLIER, REQUIREMENTS, WEAK, REPLIES = _STANDING = (
    "**Earlier findings**",
    "**Requirements**",
    "**Weak evidence**",
    "**Replies**",
)

_HEADING = r"\*\*F\w+ \((?:blocker|major|minor|note|question)\):\*\* "
_REQUESTS_CHANGES = {"CHANGES_REQUESTED": True, "APPROVED": False}
# Fewer words than this, with no fault in them, are a mere "looks good".
_WORTH_A_NOTE = 8
_MAX_QUOTED_LINES = 40


def origin_of(source: Comment | Post) -> Json:
    kind = "thread" if isinstance(source, Comment) else "review"
    return {"format": FORMAT, kind: source.id, "author": source.author, "url": source.url}


def is_from_github(finding: Finding) -> bool:
    return finding.origin.get("format") == FORMAT


def thread_candidate(comment: Comment) -> Candidate:
    """A thread is one finding, whatever it says: GitHub resolves it as one."""
    text = unmarked(comment.body)
    if finding_in(comment.body)[0] and (published := _published_finding(text)):
        return published
    found = candidate_from(text, 1, DEFAULT_SEVERITY)
    if re.match("`{3,}suggestion", text):
        found = found._replace(title="Apply the suggested change")
    title = found.title if found.title.strip() else f"A comment by {comment.author}"
    return found._replace(title=title, body="" if text == title else text)


def review_candidates(review: Post) -> list[Candidate]:
    """A comment that seems to find no fault becomes a note, in case the seeming is wrong."""
    text = unmarked(review.body)
    if part_in(review.body):
        return _published_elsewhere(text)
    found = split_markdown(text, requests_changes=_REQUESTS_CHANGES.get(review.state))
    if (
        review.state not in _REQUESTS_CHANGES
        and len(found) == 1
        and _finds_no_fault(found[0], text)
    ):
        found = []
    if not found and review.state != "APPROVED" and len(text.split()) >= _WORTH_A_NOTE:
        found = [candidate_from(text, 1, "note")._replace(severity="note")]
    return [c if c.title.strip() else c._replace(title="A review on GitHub") for c in found]


def _finds_no_fault(found: Candidate, text: str) -> bool:
    """As a bot's summary of the change, which the splitter takes whole for lack of anything."""
    is_whole = text.endswith(found.body) and found.severity == DEFAULT_SEVERITY and not found.anchor
    is_summary = re.match(r"(?i)#+ .{0,30}\b(overview|summary|walkthrough)\b", text) is not None
    return is_whole and is_summary and not (cues.complains(text) or cues.asks(text))


def _published_elsewhere(text: str) -> list[Candidate]:
    """By rereview, from a log that this clone lacks. The verdict and the tally are no findings."""
    text = re.sub(r"\A\*Round \d+, part .*\n\n", "", text)
    headings = "|".join(map(re.escape, _STANDING))
    text, *lists = re.split(rf"\n(?=(?:{headings})\n)", text)
    lead, *entries = re.split(rf"(?m)^(?={_HEADING})", text)
    found = [_published_finding(entry.strip()) for entry in entries]
    for rows in (one for one in lists if one.startswith(REQUIREMENTS)):
        unmet = re.findall(r"(?m)^- F\w+ (.*?): \*\*unmet\*\* \((.*)\)$", rows)
        found += [Candidate(f"Not met: {t}"[:MAX_TITLE], why, "major", None, 1) for t, why in unmet]
    lead = _unquoted(
        re.sub(r"\A\*\*Changes requested\*\* by .*|(?s:\A\*\*Approved\*\*.*)", "", lead)
    )
    return [*(split_markdown(lead) if lead else ()), *filter(None, found)]


def _published_finding(text: str) -> Candidate | None:
    match = re.match(rf"({_HEADING})(\S.*?)(?: \(`([^`\n]+)`\))?(?:\n|\Z)", text)
    if match is None:
        return None
    severity = next((word for word in SEVERITIES if word in match[1]), DEFAULT_SEVERITY)
    place = place_in(f"`{match[3]}`") if match[3] else None
    return Candidate(match[2][:MAX_TITLE], _unquoted(text[match.end() :]), severity, place, 1)


def _unquoted(text: str) -> str:
    is_quoted = all(line.startswith(">") for line in text.strip().split("\n"))
    return (re.sub(r"(?m)^> ?", "", text) if is_quoted else text).strip()


def addition(author: str, deed: str, text: str) -> str:
    """A paragraph to append to a finding's body."""
    return f"**{author} {deed} on GitHub:**\n\n{text}"


def joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))


def where_it_was(comment: Comment) -> str:
    """For a comment whose lines no version has."""
    lines = f"{comment.first}-{comment.last}" if comment.first < comment.last else comment.last
    side = ", before the change," if comment.on_old_side else ""
    place = f"`{comment.path}:{lines}`" if comment.last else f"`{comment.path}`"
    said = f"Said of {place}{side} at commit {comment.commit[:10] or 'unknown'}"
    # GitHub cuts the hunk off after the last line that was commented on.
    signs = " -" if comment.on_old_side else " +"
    rows = [row for row in comment.hunk.split("\n") if row and row[0] in signs]
    count = min(comment.last - comment.first + 1, _MAX_QUOTED_LINES)
    quoted = "\n".join(rows[-count:]) if comment.last else ""
    return f"{said}:\n\n{fenced(quoted, 'diff')}" if quoted else f"{said}."
