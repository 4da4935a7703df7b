"""The words by which reviewers say what a passage is.

The patterns stay strings, which `re` compiles on first use: a short review needs few of them.
"""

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
    r"|suggestions?|advisor(?:y|ies)|cosmetic|nice[- ]to[- ]have|p2|recommended|follow-ups?",
    "blocker": r"block(?:ing|ers?)?|critical|must[- ]fix|fatal|p0",
    "major": r"major|high|medium|med|moderate|important|should[- ]fix|warnings?|p1",
    "note": r"nits?|nitpicks?|notes?|info|informational|fyi|questions?|observations?|trivial|p3|p4",
}
_GRADE = "|".join(_SEVERITY.values())
_NOUN = (
    r"issue|finding|problem|defect|bug|concern|gap|blocker|regression|violation|failure"
    r"|deficiency|inconsistency|comment"
)
_QUALIFIER = (
    rf"(?:(?:{_GRADE}|new|remaining|confirmed|the|final|required|additional|secondary) ){{0,3}}"
)
_GRADES = r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _SEVERITY.items()) + r")\b"
# Such as "2. [P1] Blocking issue 3 (new) —", of which any part may be missing.
_OPENING = (
    r"(?i)(?P<number>\(?\d{1,3}[.)] +)?"
    rf"(?P<tag>[\[(](?:severity:? )?(?:{_GRADE})\b[^\])]{{0,60}}[\])][ :—–-]*)?"
    rf"(?:(?P<name>{_QUALIFIER}(?:{_NOUN}|{_GRADE}))"
    r"(?P<count>[ -]#?(?:[a-z]{0,2}-?\d{1,2}[a-z]?|[a-h](?= ?[:(—–])))?"
    r"(?: ?[(\[][^)\]]{0,80}[)\]])?(?: ?(?::|—|–|- )|(?(count)(?:\. |\.?$)|(?!)))"
    r"|(?P<code>[bf]-?\d{1,2}|[cmnhirl]-?\d)(?: ?[(\[][^)\]]{0,80}[)\]])?(?: ?[:—–]|\. | - "
    r"| (?=[`\[]))"
    r")? *"
)
_GONE = r"resolved|fixed|closed|addressed|withdrawn|waived|cleared|remediated"
_DONE = rf"{_GONE}|verified|confirmed"
_TICK = "[✅✓✔☑]"
_DISMISSED = (
    r"\bno (?:action|changes?) (?:is )?(?:needed|required|requested)"
    r"|\bnot an? (?:\w+ ){0,2}(?:defect|issue)"
)
_CLOSED = (
    rf"(?:[—–:(\[→] ?| - )(?:(?:fully|now|all|verified|confirmed) )?(?:{_DONE}|acceptable|accepted)"
    r"(?= ?(?:$|[.:,;)\]—–(✅✓]|- |in\b|by\b))"
    rf"|^(?:{_DONE})(?: ?[:—–\]]| - )|\b(?:{_NOUN})s?(?: \d+)? (?:is|are|was"
    rf"|were) (?:now )?(?:{_DONE})"
    rf"|{_DISMISSED}"
)
# Of a defect, "confirmed" or a tick may as well mean that it was reproduced.
_MENDED = (
    rf"^(?:{_TICK}|\[[xX]\]|~~)|(?<!LY )\b(?:FIXED|RESOLVED|ADDRESSED)\b(?! [a-z]+ [a-z])"
    rf"|(?i:(?:[—–:(\[→] ?| - |[,.] (?=now )|{_TICK}\W*"
    rf"|\b(?:{_NOUN})s?(?: \d+)? (?:is|are|was|were) )"
    rf"(?:(?:fully|now|all|verified|confirmed) )?(?:{_GONE}|acceptable|accepted)"
    rf"(?= ?(?:$|[.:,;)\]—–(]|{_TICK}|- |in\b|by\b))|{_DISMISSED})"
)
_UNMENDED = (
    rf"(?:\bnot|n't|\bpartly|\bpartially) (?:yet |fully )?(?:{_GONE})\b"
    rf"|\b(?:{_GONE})\b[^.]{{0,60}}\b(?:but|except|only)\b"
)
_PASSED = (
    r"(?<![\w-])(?<!NOT )(?<!PARTLY )(?<!PARTIALLY )"
    r"(?:PASS(?:ED|ES)?|N/A|LGTM|FIXED|RESOLVED|CLOSED|ADDRESSED|CORRECT|ACCEPT(?:ED|ABLE))\b"
    r"(?= ?(?:$|[^\w ]|in\b|by\b| [—–(-]))|^\[[xX]\]|^~~"
    # In the middle of a sentence, a tick is what the sentence is about.
    rf"|(?<![a-z] ){_TICK}|{_TICK}(?!\ufe0f? [a-z]+ [a-z])"
)
_FAILED = (
    r"(?<![\w-])(?:FAIL(?:ED|S)?|NOT (?:MET|FIXED|RESOLVED|ADDRESSED)|UNMET|STILL OPEN)(?![\w-])"
    r"|[❌✗✘]"
)
_NOTHING = (
    r"(?:none(?: found| identified| noted)?|n/a|nothing(?: blocking| to \w+)?"
    r"|no (?:[\w-]+ ){0,3}(?:issues?|findings?|blockers?|concerns?|problems?)(?: \w+)?)(?:$"
    r"|[.!,;]| [—–(-])"
)
_SETTLED = (
    rf"^(?:option|alternative) \w\b"
    rf"|\b(?:(?<!\bbe )(?<!\bnot )(?<!\byet )(?:{_DONE})(?! (?:{_NOUN})\b)|resolution|positives?"
    rf"|strengths?|praise|non-issues?|out[- ]of[- ]scope"
    r"|pass(?:es|ed|ing)?|do not (?:touch|change|fix)|not (?:required?|at issue|checked)"
    r"|what is not|could not|everything else|pre-existing"
    r"|no (?:\w+ )?(?:regressions?|issues|blockers))\b"
)
_EARLIER = r"\b(?:prior|previous|earlier|cycle[- ]\d|round[- ]\d|adjudicat\w+)"
_ASIDE = (
    r"\b(?:verif\w+|validat\w+|good|correct|well|works|sound|solid|clean|green|right|liked?"
    r"|summary|overview|overall|verdict|conclusion|decision|assessment|context|scope|background"
    r"|checklists?|checks?|checked|criteria|gates?|evidence|results?|anti-patterns?|proof|tl;dr"
    r"|downstream|dependents?|dependency|rebase|repro\w*|tests? run|commands?|matrix|walkthrough)\b"
)
_SUMMING_UP = r"(?:summary|overview|overall|verdict|conclusion|tl;dr|(?:code )?review)\b"
_NOT_A_LIST = r"summary|\bchecks?\b|matrix|verdict|\b(?:dependen\w+|rebase|downstream)"
_GROUP = (
    rf"\b(?:(?:{_NOUN})s?|inconsistencies|{_GRADE}|fail(?:s|ed|ing)|wrong|broken|missing"
    rf"|improvements?|(?:be|^(?:still )?not(?: yet)?) (?:fixed|addressed|resolved)"
    r"|recommendations|why (?:\w+ ){0,3}(?:reject|block)\w*|reasons? for|rejection reasons?)\b"
)
_REMEDY = (
    r"(?<!must.)(?<!should.)\b(?:fix(?:es|ing)?|remediations?|remedy|corrections?|repairs?|actions?"
    r"|next steps?|to ?do|(?:required|requested|needed) changes?"
    r"|changes? (?:required|requested|needed)"
    r"|(?:must|to) (?:change|do)|resubmi\w+|required(?:$| for| before| to))\b"
)
_PLURAL = (
    rf"\b(?:(?:{_NOUN}|change|action|item|nit|note|observation|suggestion|reason|correction)s"
    rf"|fixes)\b"
)
_REMARK = r"\b(?:notes?|observations?|info|informational|fyi|awareness|context|to flag)\b"
_ASKS = (
    r"\b(?:should|must(?! not be (?:read|taken))|please|consider|recommend(?:ed)?|suggest(?:ed)?"
    r"|needs? to"
    r"|worth (?:a|an|\w+ing)|(?:could|can) be (?:\w+ed)"
    r"|would be (?:better|cleaner|nicer?|clearer|good)"
    r"|prefer|ideally|optionally|why not|(?:can|could|would) (?:you|we))\b"
    r"|(?:^|[.:;—] )(?:add|remove|drop|delete|rename|use|move|fix|update|replace|switch|make"
    r"|document)\s"
)
_WISH = r"\b(?:please|consider|nit|(?:can|could) you|(?:but|except|though)\b[^.]{0,200}\bshould)\b"
_COMPLAINT = (
    r"\b(?:block(?:er|ing|s)|must|missing|fails?|broken|violates?|incorrect|wrong|however|but"
    r"|does not|doesn't|never|ignore[sd]|crash\w*|leak\w*|bug)\b"
)
_INSISTS = (
    r"\b(?:must|has to|have to|needs? to) be (?:fixed|addressed)|\bbefore (?:\w+ ){0,3}merg"
    r"|\b(?:cannot|can't|won't) (?:be )?(?:approve|merge)"
)
_FIELD = (
    r"(?:(?:required|suggested|recommended|proposed|minimal) )?"
    r"(?:fix|how to|remed|repair|recommendation|why|impact|root cause|cause|evidence|repro|file"
    r"|location"
    r"|where|expected|actual|observed|option|severity|priority|status|verif|required|proof|example)"
    r"\w*(?: (?:fix|required|this \w+|it \w+|on \w+|result|\w))?(?: ?\([^)]{0,80}\))?(?: ?[:—]"
    r"| by )"
)
_CHORE = r"(?:confirm|verify|re-?run|run|re-?submit|keep|no other|do not|then)\b"
_LIST_NAME = rf"^(?:why|what|reasons?)\b|\b(?:(?:{_NOUN})s?|{_GRADE}|fix|remed\w+|required)\b"
_ORDINAL = r"(?:first|second|third|fourth|fifth|finally|lastly|also|separately)(?:ly)?[,:] "
_CODE = r"`[^`]*`"
_ORNAMENT = r"^[^\w\[(`]+"
_BREAK = r" - |[—–(]|: "
_PART = r"^(?:part \w{1,3} ?[—–:-]|\d{1,3}[.)]) *"
_MARKS = {"🔴": "blocker", "🚨": "blocker", "🟠": "major", "🟡": "minor", "🔵": "note"}


def unadorned(text: str) -> str:
    """The start of a passage without its emphasis and leading ornaments."""
    return re.sub(_ORNAMENT, "", text[: _REACH * 2].replace("**", "")).strip()


def plain(text: str) -> str:
    """As `unadorned`, in lower case and without the names of code, which are no cues."""
    return re.sub(_CODE, "`", unadorned(text))[:_REACH].replace("*", "").lower()


def opening(text: str) -> re.Match[str]:
    match = re.match(_OPENING, text)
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
    return bool(found["name"] and rest and not re.match(_NOTHING, rest))


def is_graded(text: str) -> bool:
    """Opens with a severity, such as `Blocker:` or `[P1]`, and is no mere remark."""
    label = opening(plain(text))[0]
    return bool(severity_in(label)) and not is_remark(label)


def is_field(text: str) -> bool:
    """Opens like `Fix:` or `Location:`, which continues the finding above."""
    return bool(re.match(_FIELD, plain(text)))


def is_chore(text: str) -> bool:
    """A step that follows any fix, such as running the tests again."""
    return bool(re.match(_CHORE, plain(text)))


def is_failed(text: str) -> bool:
    return bool(re.search(_FAILED, re.sub(_CODE, "", text[:_REACH])))


def is_settled(text: str) -> bool:
    """A passed check, a finding noted as closed, or a statement that there is nothing."""
    words, cased = plain(text), re.sub(_CODE, "", text[:_REACH]).replace("**", "").lstrip()
    if is_graded(text):
        says_so = re.search(_MENDED, cased)
    else:
        says_so = re.search(_PASSED, cased) or re.search(_CLOSED, words)
    is_nothing = re.match(_NOTHING, words) or re.fullmatch(_NOTHING, words[opening(words).end() :])
    return bool(says_so or is_nothing) and not (is_failed(text) or re.search(_UNMENDED, words))


def is_remark(text: str) -> bool:
    """Offered for information: a finding only if it goes on to ask for something."""
    return bool(re.search(_REMARK, plain(text)))


def is_plural(text: str) -> bool:
    return bool(re.search(_PLURAL, plain(text)))


def names_a_list(heading: str) -> bool:
    """Says what kind of thing follows, as "Minor issues" does, and not what is wrong."""
    return bool(re.search(_LIST_NAME, plain(heading))) or is_plural(heading)


def sums_up(heading: str) -> bool:
    return bool(re.match(_SUMMING_UP, plain(heading)))


def counts_on(text: str) -> bool:
    """Opens like `Second, ...`."""
    return bool(re.match(_ORDINAL, plain(text)))


def asks(text: str) -> bool:
    return bool(re.search(_ASKS, re.sub(_CODE, "`", text[: _REACH * 10]).replace("*", "").lower()))


def wishes(text: str) -> bool:
    """A plainer request than `asks` needs, for text that is otherwise an approval."""
    return bool(re.search(_WISH, text[: _REACH * 10].lower()))


def complains(text: str) -> bool:
    return bool(re.search(_COMPLAINT, text[: _REACH * 10].lower()))


def insists(text: str) -> bool:
    """Says outright that the work cannot go in as it is."""
    return bool(re.search(_INSISTS, text[: _REACH * 10].lower()))


def severity_in(text: str) -> str | None:
    found = {match.lastgroup for match in re.finditer(_GRADES, plain(text))}
    named = (severity for severity in _SEVERITY if severity in found)
    return next(named, None) or _MARKS.get(text.lstrip("* ")[:1])


def role_of(heading: str) -> Role:
    words = re.sub(_PART, "", plain(heading))
    if is_labelled(heading) or is_named(heading) or is_named(words):
        return "settled" if is_settled(heading) else "finding"
    topic, *rest = re.split(_BREAK, words)
    if (
        re.search(_SETTLED, topic)
        and "block" not in topic.partition(" ")[0]
        and not is_failed(heading)
    ):
        return "settled"
    if is_settled(heading) or (rest and re.match(_SETTLED, rest[0].strip())):
        return "settled"
    if re.search(_REMEDY, topic.strip()):
        return "remedy"
    if re.search(_GROUP, topic) and not (
        re.search(_NOT_A_LIST, topic) or re.search(_EARLIER, topic)
    ):
        return "group"
    return "aside" if re.search(_ASIDE, topic) or re.search(_EARLIER, topic) else "unknown"
