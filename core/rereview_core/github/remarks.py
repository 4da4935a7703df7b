"""What people wrote on GitHub, as the text of findings."""

from __future__ import annotations

import re

from rereview_core.canonical import Json
from rereview_core.github.markers import unmarked
from rereview_core.github.replies import Comment, Post
from rereview_core.imports.markdown import candidate_from, split_markdown
from rereview_core.imports.model import Candidate
from rereview_core.model import Finding
from rereview_core.severity import DEFAULT_SEVERITY
from rereview_core.text import fenced

FORMAT = "github"
DELETED = "deleted"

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
    found = candidate_from(text, 1, DEFAULT_SEVERITY)
    if re.match("`{3,}suggestion", text):
        found = found._replace(title="Apply the suggested change")
    title = found.title if found.title.strip() else f"A comment by {comment.author}"
    return found._replace(title=title, body="" if text == title else text)


def review_candidates(review: Post) -> list[Candidate]:
    """A comment that seems to find no fault becomes a note, in case the seeming is wrong."""
    text = unmarked(review.body)
    found = split_markdown(text, requests_changes=_REQUESTS_CHANGES.get(review.state))
    if not found and review.state != "APPROVED" and len(text.split()) >= _WORTH_A_NOTE:
        found = [candidate_from(text, 1, "note")._replace(severity="note")]
    return [c if c.title.strip() else c._replace(title="A review on GitHub") for c in found]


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
