"""The words by which reviewers say what a passage is."""

from __future__ import annotations

import re
from typing import Literal

# finding: one thing wanted. group: a list of them. remedy: steps, which stand for findings only
# where none is stated. aside: asks for nothing. settled: nor does anything under it.
Role = Literal["finding", "group", "remedy", "aside", "settled", "unknown"]

# Cues sit at the start of a passage, so looking no further keeps every search short.
_REACH = 300

# In order of precedence: "non-blocking" outranks the "blocking" inside it.
_SEVERITY = {
    "minor": r"non[- ]?block(?:ing|ers?)|(?:not|none) (?:a )?block(?:ing|er)?|minor|low|optional"
    r"|suggestions?|advisor(?:y|ies)|cosmetic|nice[- ]to[- ]have|p3|recommended|follow-ups?",
    "blocker": r"block(?:ing|ers?)?|critical|must[- ]fix|fatal|p0",
    "major": r"major|high|medium|med|moderate|important|should[- ]fix|warnings?|p1|p2",
    "note": r"nits?|nitpicks?|notes?|info|informational|fyi|questions?|observations?|trivial|p4",
}
_GRADE = "|".join(_SEVERITY.values())
_NOUN = (
    r"issue|finding|problem|defect|bug|concern|gap|blocker|regression|violation|failure"
    r"|deficiency|inconsistency|comment"
)
_QUALIFIER = rf"(?:(?:{_GRADE}|new|remaining|the|final|required|additional|secondary) ){{0,3}}"
_GRADES = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _SEVERITY.items()) + r")\b"
)
# Such as "2. [P1] Blocking issue 3 (new) —", of which any part may be missing.
_OPENING = re.compile(
    r"(?P<number>\(?\d{1,3}[.)] +)?"
    rf"(?P<tag>[\[(](?:severity:? )?(?:{_GRADE})\b[^\])]{{0,60}}[\])][ :—–-]*)?"
    rf"(?:(?P<name>{_QUALIFIER}(?:{_NOUN}|{_GRADE}))"
    r"(?P<count>[ -]#?(?:[a-z]{0,2}-?\d{1,2}[a-z]?|[a-h](?= ?[:(—–])))?"
    r"(?: ?[(\[][^)\]]{0,80}[)\]])?(?: ?(?::|—|–|- )|(?(count)(?:\. |\.?$)|(?!)))"
    r"|(?P<code>[bf]-?\d{1,2}|[cmnhirl]-?\d)(?: ?[(\[][^)\]]{0,80}[)\]])?(?: ?[:—–]|\. | - "
    r"| (?=[`\[]))"
    r")? *",
    re.IGNORECASE,
)
_DONE = r"resolved|fixed|closed|addressed|withdrawn|waived|cleared|remediated|verified|confirmed"
_CLOSED = re.compile(
    rf"(?:[—–:(\[→] ?| - )(?:(?:fully|now|all|verified|confirmed) )?(?:{_DONE}|acceptable|accepted)"
    r"(?= ?(?:$|[.:,;)\]—–(✅✓]|- |in\b|by\b))"
    rf"|^(?:{_DONE})(?: ?[:—–\]]| - )|\b(?:{_NOUN})s?(?: \d+)? (?:is|are|was"
    rf"|were) (?:now )?(?:{_DONE})"
    r"|\bno (?:action|changes?) (?:is )?(?:needed|required|requested)"
    r"|\bnot an? (?:\w+ ){0,2}(?:defect|issue)"
)
_PASSED = re.compile(
    r"(?<![\w-])(?<!NOT )(?<!PARTLY )(?<!PARTIALLY )"
    r"(?:PASS(?:ED|ES)?|N/A|LGTM|FIXED|RESOLVED|CLOSED|ADDRESSED|CORRECT|ACCEPT(?:ED|ABLE))\b"
    r"(?= ?(?:$|[^\w ]|in\b|by\b| [—–(-]))|[✅✓✔☑]|^\[[xX]\]|^~~"
)
_FAILED = re.compile(
    r"(?<![\w-])(?:FAIL(?:ED|S)?|NOT (?:MET|FIXED|RESOLVED|ADDRESSED)|UNMET|STILL OPEN)(?![\w-])"
    r"|[❌✗✘]"
)
_NOTHING = re.compile(
    r"(?:none(?: found| identified| noted)?|n/a|nothing(?: blocking| to \w+)?"
    r"|no (?:[\w-]+ ){0,3}(?:issues?|findings?|blockers?|concerns?|problems?)(?: \w+)?)(?:$"
    r"|[.!,;]| [—–(-])"
)
_SETTLED = re.compile(
    rf"^(?:option|alternative) \w\b|\b(?:(?:{_DONE})(?! (?:{_NOUN})\b)|resolution|positives?"
    rf"|strengths?|praise|non-issues?|out[- ]of[- ]scope"
    r"|pass(?:es|ed|ing)?|do not (?:touch|change|fix)|not (?:required?|at issue|checked)"
    r"|what is not|could not|everything else|pre-existing"
    r"|no (?:\w+ )?(?:regressions?|issues|blockers))\b"
)
_EARLIER = re.compile(r"\b(?:prior|previous|earlier|cycle[- ]\d|round[- ]\d|adjudicat\w+)")
_ASIDE = re.compile(
    r"\b(?:verif\w+|validat\w+|good|correct|well|works|sound|solid|clean|green|right|like"
    r"|summary|overview|overall|verdict|conclusion|decision|assessment|context|scope|background"
    r"|checklists?|checks?|checked|criteria|gates?|evidence|results?|anti-patterns?|proof|tl;dr"
    r"|downstream|dependents?|dependency|rebase|repro\w*|tests? run|commands?|matrix|walkthrough)\b"
)
_NOT_A_LIST = re.compile(r"summary|\bchecks?\b|matrix|verdict|\b(?:dependen\w+|rebase|downstream)")
_GROUP = re.compile(
    rf"\b(?:(?:{_NOUN})s?|inconsistencies|{_GRADE}|fail(?:s|ed|ing)|wrong|broken|missing"
    rf"|improvements?"
    r"|recommendations|why (?:\w+ ){0,3}(?:reject|block)\w*|reasons? for|rejection reasons?)\b"
)
_REMEDY = re.compile(
    r"(?<!must.)(?<!should.)\b(?:fix(?:es|ing)?|remediations?|remedy|corrections?|repairs?|actions?"
    r"|next steps?|to ?do|(?:required|requested|needed) changes?"
    r"|changes? (?:required|requested|needed)"
    r"|(?:must|to) (?:change|do)|resubmi\w+|required(?:$| for| before| to))\b"
)
_PLURAL = re.compile(
    rf"\b(?:(?:{_NOUN}|change|action|item|nit|note|observation|suggestion|reason|correction)s"
    rf"|fixes)\b"
)
_REMARK = re.compile(r"\b(?:notes?|observations?|info|informational|fyi|awareness|context)\b")
_ASKS = re.compile(
    r"\b(?:should|must(?! not be (?:read|taken))|please|consider|recommend(?:ed)?|suggest(?:ed)?"
    r"|needs? to"
    r"|worth (?:a|an|\w+ing)|(?:could|can) be (?:\w+ed)"
    r"|would be (?:better|cleaner|nicer?|clearer|good)"
    r"|prefer|ideally|optionally|why not|(?:can|could|would) (?:you|we))\b"
    r"|(?:^|[.:;—] )(?:add|remove|drop|delete|rename|use|move|fix|update|replace|switch|make"
    r"|document)\s"
)
_WISH = re.compile(
    r"\b(?:please|consider|nit|(?:can|could) you|(?:but|except|though)\b[^.]{0,200}\bshould)\b"
)
_COMPLAINT = re.compile(
    r"\b(?:block(?:er|ing|s)|must|missing|fails?|broken|violates?|incorrect|wrong|however|but"
    r"|does not|doesn't|never|crash\w*|leak\w*|bug)\b"
)
_FIELD = re.compile(
    r"(?:(?:required|suggested|recommended|proposed|minimal) )?"
    r"(?:fix|how to|remed|repair|recommendation|why|impact|root cause|cause|evidence|repro|file"
    r"|location"
    r"|where|expected|actual|observed|option|severity|priority|status|verif|required|proof|example)"
    r"[^:.]{0,40}(?:[:.—]|$)"
)
_CHORE = re.compile(r"(?:confirm|verify|re-?run|run|re-?submit|keep|no other|do not|then)\b")
_CODE = re.compile(r"`[^`]*`")
_ORNAMENT = re.compile(r"^[^\w\[(`]+")
_BREAK = re.compile(r" - |[—–(]|: ")
_PART = re.compile(r"^(?:part \w{1,3} ?[—–:-]|\d{1,3}[.)]) *")
_MARKS = {"🔴": "blocker", "🚨": "blocker", "🟠": "major", "🟡": "minor", "🔵": "note"}


def unadorned(text: str) -> str:
    """The start of a passage without its emphasis and leading ornaments."""
    return _ORNAMENT.sub("", text[: _REACH * 2].replace("**", "")).strip()


def plain(text: str) -> str:
    """As `unadorned`, in lower case and without the names of code, which are no cues."""
    return _CODE.sub("`", unadorned(text))[:_REACH].replace("*", "").lower()


def opening(text: str) -> re.Match[str]:
    match = _OPENING.match(text)
    assert match, "every part of the pattern is optional"
    return match


def is_labelled(text: str) -> bool:
    """Opens like `Issue 2:`, `F3.` or `[P1]`: a mark that prose does not use by chance."""
    found = opening(plain(text))
    return bool(found["tag"] or found["count"] or found["code"])


def is_named(text: str) -> bool:
    """Opens like `Blocker:` or `nit:`, and goes on to say what."""
    words = plain(text)
    found = opening(words)
    rest = words[found.end() :]
    return bool(found["name"] and rest and not _NOTHING.match(rest))


def is_field(text: str) -> bool:
    """Opens like `Fix:` or `Location:`, which continues the finding above."""
    return bool(_FIELD.match(plain(text)))


def is_chore(text: str) -> bool:
    """A step that follows any fix, such as running the tests again."""
    return bool(_CHORE.match(plain(text)))


def is_failed(text: str) -> bool:
    return bool(_FAILED.search(_CODE.sub("", text[:_REACH])))


def is_settled(text: str) -> bool:
    """A passed check, a finding noted as closed, or a statement that there is nothing."""
    words = plain(text)
    passed = _PASSED.search(_CODE.sub("", text[:_REACH]).replace("**", "").lstrip())
    return bool(passed or _CLOSED.search(words) or _NOTHING.match(words)) and not is_failed(text)


def is_remark(text: str) -> bool:
    """Offered for information: a finding only if it goes on to ask for something."""
    return bool(_REMARK.search(plain(text)))


def is_plural(text: str) -> bool:
    return bool(_PLURAL.search(plain(text)))


def asks(text: str) -> bool:
    return bool(_ASKS.search(_CODE.sub("`", text[: _REACH * 10]).replace("*", "").lower()))


def wishes(text: str) -> bool:
    """A plainer request than `asks` needs, for text that is otherwise an approval."""
    return bool(_WISH.search(text[: _REACH * 10].lower()))


def complains(text: str) -> bool:
    return bool(_COMPLAINT.search(text[: _REACH * 10].lower()))


def severity_in(text: str) -> str | None:
    found = {match.lastgroup for match in _GRADES.finditer(plain(text))}
    named = (severity for severity in _SEVERITY if severity in found)
    return next(named, None) or _MARKS.get(text.lstrip("* ")[:1])


def role_of(heading: str) -> Role:
    words = _PART.sub("", plain(heading))
    if is_labelled(heading) or is_named(heading) or is_named(words):
        return "settled" if is_settled(heading) else "finding"
    topic, *rest = _BREAK.split(words)
    if _SETTLED.search(topic) and "block" not in topic.partition(" ")[0] and not is_failed(heading):
        return "settled"
    if is_settled(heading) or (rest and _SETTLED.match(rest[0].strip())):
        return "settled"
    if _REMEDY.search(topic.strip()):
        return "remedy"
    if _GROUP.search(topic) and not (_NOT_A_LIST.search(topic) or _EARLIER.search(topic)):
        return "group"
    return "aside" if _ASIDE.search(topic) or _EARLIER.search(topic) else "unknown"
