"""The words by which reviewers say what a passage is."""

from __future__ import annotations

import re
from typing import Literal

# finding: one thing wanted. group: a list of them. remedy: steps, which stand for findings only
# where none is stated. aside: asks for nothing. unknown: says nothing about itself.
Role = Literal["finding", "group", "remedy", "aside", "unknown"]

# Cues sit at the start of a passage, so looking no further keeps every search short.
_REACH = 240

_SEVERITY = (
    ("note", r"nits?|nitpicks?|notes?|info|informational|fyi|questions?|observations?|trivial|p4"),
    (
        "minor",
        r"non[- ]?block(?:ing|ers?)|not (?:a )?block(?:ing|er)|(?:do|does) not block|minor|low"
        r"|optional|suggestions?|advisory|advisories|cosmetic|nice[- ]to[- ]have|p3|secondary",
    ),
    ("blocker", r"block(?:ing|ers?)|critical|must[- ]fix|fatal|p0"),
    ("major", r"major|high|medium|moderate|important|should[- ]fix|required|p1|p2"),
)
_GRADE = "|".join(words for _, words in _SEVERITY)
_NOUN = (
    r"issue|finding|problem|defect|bug|concern|gap|blocker|regression|violation|nit|suggestion"
    r"|failure|deficiency|inconsistency"
)
_NUMBER = r"#?(?:[a-z]{0,2}-?\d{1,3}[a-z]?|[a-h](?=\s?[:.(—–-]))(?![\w/])"
_GRADES = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _SEVERITY) + r")\b"
)
_LABEL = re.compile(
    rf"(?:(?:{_GRADE}|new|remaining)[ -]){{0,2}}(?:{_NOUN}|{_GRADE})[ -]{_NUMBER}"
    r"|[bfmnhir]-?\d{1,2}(?= ?[:(\[—–]|\.? -|\. )"
)
_TAG = re.compile(
    rf"(?:\d{{1,3}}[.)] )?(?:[\[(](?:severity: )?(?:{_GRADE})\b[^\])]{{0,40}}[\])]"
    rf"|(?:(?:{_GRADE}|new|remaining|the|one) ){{0,3}}(?:{_NOUN}|{_GRADE})"
    r"(?: ?\([^)]{0,80}\))? ?(?::|—|–|- ))"
)
_CLOSED = re.compile(
    r"(?:^|[—–:(\[,→] ?|- |\b(?:is|are|now|was) )(?:fully |now |verified |confirmed )?"
    r"(?:resolved|fixed|closed|addressed|withdrawn|waived|cleared|remediated|done)"
    r"(?= ?(?:$|[.:,;)\]—–(✅✓]|- |in\b|by\b|and\b))"
)
_PASSED = re.compile(r"\b(?:PASS(?:ED|ES)?|N/A|OK|LGTM)\b|[✅✓✔☑]|^\[[xX]\]")
_FAILED = re.compile(r"\b(?:FAIL(?:ED|S)?|NOT MET|MISSING)\b|[❌✗✘]")
_NOTHING = re.compile(
    r"(?:none|n/a|nothing|no (?:[\w-]+ ){0,2}(?:issues?|findings?|blockers?|concerns?|problems?"
    r"|changes?|action))\b(?! of)"
)
_ASIDE = re.compile(
    r"\b(?:pass(?:es|ed|ing)?|verified|verifications?|validat(?:ed|ion)|confirmed|positives?|good"
    r"|correct|strengths?|praise|well|works?|sound|solid|approved?|accepted|clean|green|right"
    r"|summary|overview|verdict|conclusion|decision|recommendation|context|scope|background"
    r"|checklists?|checks?|criteria|gates?|evidence|results?|anti-patterns?|proof|tl;dr"
    r"|resolved|closed|closures?|fixed|addressed|prior|previous|pre-existing|disposition"
    r"|downstream|dependents?|dependency|rebase|reproduc\w+|do not|no action|not at issue)\b"
)
_GROUP = re.compile(
    rf"\b(?:(?:{_NOUN})s?|inconsistencies|comments|{_GRADE}|fail(?:s|ed|ing)|wrong|broken"
    r"|why (?:this is |it is )?(?:rejected|blocked)|reasons? for|rejection reasons?)\b"
)
_REMEDY = re.compile(
    r"\b(?:fix(?:es)?|remediations?|remedy|corrections?|repairs?|actions?|next steps?|to ?do"
    r"|(?:required|requested|needed) changes?|changes? (?:required|requested|needed)"
    r"|(?:must|to|needs? to) change|resubmi\w+|acceptance|required (?:for|before|to)|option \w)\b"
)
_REQUEST = re.compile(
    r"changes?[ _-](?:requested|required|needed)|request(?:ing|ed|s)?[ _-]changes|\breject(?:ed)?\b"
    r"|not approved?|(?:cannot|can't|do not|don't) (?:be )?(?:approve|merge)|needs? (?:work|changes)"
)
_APPROVAL = re.compile(
    r"\bapprov(?:ed?|ing)\b(?! (?:once|after|when|if))|\blgtm\b|looks? good|\bship it\b"
    r"|ready to merge|\bno (?:\w+ )?(?:issues|findings|problems|concerns)\b"
)
_CODE = re.compile(r"`[^`]*`")
_ORNAMENT = re.compile(r"^[^\w\[(`]+")
_BREAK = re.compile(r" [—–-] |[—–]|: ")


def plain(text: str) -> str:
    """The start of a passage in lower case, without emphasis, ornaments or the names of code."""
    bare = _CODE.sub("`", text[:_REACH]).replace("*", "").replace("__", "")
    return _ORNAMENT.sub("", bare).lower().strip()


def is_labelled(text: str) -> bool:
    """Opens like `Issue 2`, `Blocking finding 1` or `F3:`."""
    return bool(_LABEL.match(plain(text)))


def is_tagged(text: str) -> bool:
    """Opens like `[P1]`, `Blocker:` or `nit:`, and goes on to say what."""
    words = plain(text)
    tag = _TAG.match(words)
    return bool(tag and words[tag.end() :].strip(" :"))


def is_closed(text: str) -> bool:
    return bool(_CLOSED.search(plain(text)))


def is_failed_check(text: str) -> bool:
    return bool(_FAILED.search(text[:_REACH]))


def is_passed_check(text: str) -> bool:
    return bool(_PASSED.search(_CODE.sub("", text[:_REACH]))) and not is_failed_check(text)


def says_nothing(text: str) -> bool:
    return bool(_NOTHING.match(plain(text)))


def severity_in(text: str) -> str | None:
    found = {match.lastgroup for match in _GRADES.finditer(plain(text))}
    return next((name for name in ("minor", "blocker", "major", "note") if name in found), None)


def role_of(heading: str) -> Role:
    words = plain(heading)
    if is_labelled(heading) or is_tagged(heading):
        return "aside" if is_closed(heading) else "finding"
    topic = _BREAK.split(words.partition("(")[0])[0]
    if says_nothing(topic):
        return "aside"
    if _REMEDY.search(topic):
        return "remedy"
    if _GROUP.search(topic):
        return "aside" if is_closed(heading) or "prior" in topic or "verif" in topic else "group"
    return "aside" if _ASIDE.search(topic) or is_passed_check(heading) else "unknown"


def verdict_in(text: str) -> bool | None:
    """True if the text first asks for changes, False if it first approves, else None."""
    words = text.lower()
    request, approval = _REQUEST.search(words), _APPROVAL.search(words)
    if request and approval:
        return request.start() <= approval.start()
    return True if request else False if approval else None
