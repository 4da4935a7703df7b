"""A review sent as e-mail: comments between the quoted lines of a patch."""

import re

from rereview_core.imports import cues
from rereview_core.imports.model import Reading, SetAside, anchor_at
from rereview_core.imports.prose.candidates import candidate_from, set_aside, taken_lines
from rereview_core.review.anchors import Anchor
from rereview_core.review.severity import DEFAULT_SEVERITY

_QUOTED_PATCH = re.compile(r"^>[> ]*(?:@@ -\d|diff --git |\+\+\+ \S)", re.MULTILINE)
_QUOTED_CHANGE = re.compile(r"^> ?[+-](?:\t|  )", re.MULTILINE)
_NOTIFICATION = re.compile(
    r"^@\S+ (?:commented on|requested changes on) this pull request\.$", re.M
)
_FILE = re.compile(r"(?:\+\+\+ (?:b/)?|diff --git \S+ b/)(\S+)")
_HUNK = re.compile(r"@@ -\S+ \+(\d{1,9})")
_CUT = re.compile(r"\W*(?:\.\.\.|snip)\W*", re.IGNORECASE)
_FAREWELL = re.compile(
    r"--(?: |=20)?$|(?:thanks|thank you|(?:best |kind )?regards|cheers|best|br)\b[,.!]?(?: \w+)?$"
    r"|(?:reviewed|acked|tested|signed-off)-by:",
    re.IGNORECASE,
)


def matches(text: str) -> bool:
    """Markdown may quote a patch too, but under headings."""
    is_reply = _QUOTED_PATCH.search(text) or ("wrote:" in text and _QUOTED_CHANGE.search(text))
    is_markdown = re.search(r"^#{1,6} ", text, re.MULTILINE)
    return bool((is_reply and not is_markdown) or _NOTIFICATION.search(text))


def read(text: str) -> Reading:
    lines = text.split("\n")
    found, reasons = [], []
    for first, last, anchor, follows_quote in _comments(lines):
        body = "\n".join(lines[first - 1 : last])
        wants = cues.asks(body) or cues.complains(body)
        is_content = cues.praises(body) or re.match(r"(?i)(?:ok|ack|agreed|yes|done)\b", body)
        if (wants or not is_content) if follows_quote else cues.insists(body):
            candidate = candidate_from(body, first, DEFAULT_SEVERITY)
            found.append(candidate._replace(anchor=anchor or candidate.anchor))
        else:
            reasons.append(SetAside(first, last, "finds no fault"))
    return Reading(found, set_aside=set_aside(lines, taken_lines(found, lines), reasons))


def _comments(lines: list[str]) -> list[tuple[int, int, Anchor | None, bool]]:
    """Each run of the reviewer's own lines, with the last line of the patch that it follows."""
    comments: list[tuple[int, int, Anchor | None, bool]] = []
    # `line` is None where the count is lost, since a reply may leave out any part of a hunk.
    path, line = "", None
    is_open = in_fence = in_quote = has_quoted = has_left = False
    for number, text in enumerate(lines, 1):
        in_fence ^= is_open and text.startswith("```")
        # GitHub marks only the first line of what it quotes.
        in_quote = text.startswith((">", " ", "+", "-") if in_quote else ">") and not in_fence
        if in_quote:
            quoted = re.sub("^> ?", "", text)
            is_open, has_quoted, has_left = False, True, False
            if file := _FILE.match(quoted):
                path, line = file[1], None
            elif hunk := _HUNK.match(quoted):
                line = int(hunk[1]) - 1
            elif line is not None and not quoted.startswith("-"):
                line += 1
        elif _CUT.fullmatch(text):
            is_open, line = False, None
        elif _FAREWELL.match(text.strip()) or text.rstrip().endswith("wrote:"):
            has_left = True
        elif text.strip() and not has_left:
            anchor = anchor_at(path, line or 0)
            first, _, anchor, _ = comments.pop() if is_open else (number, 0, anchor, True)
            comments.append((first, number, anchor, has_quoted))
            is_open = True
    return comments
