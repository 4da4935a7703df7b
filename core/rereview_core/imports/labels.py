"""The marks that open a finding, such as `2.`, `WR-01:`, `[P1]` or `Blocker:`, and its fields."""

import re
from functools import lru_cache
from typing import NamedTuple

# In order of precedence: "non-blocking" outranks the "blocking" inside it.
_SEVERITIES = {
    "minor": r"non[- ]?(?:block(?:ing|ers?)|critical)|(?:not|none) (?:a )?block(?:ing|er)?|minor"
    r"|low|optional|suggest(?:ions?|ed)|advisor(?:y|ies)|cosmetic|nice[- ]to[- ]have|p2|sev-?3"
    r"|recommended|style|polish|could[- ]fix|consider|mineure?s?|menor(?:es)?|baj[ao]|baix[ao]"
    r"|建议|轻微|低|낮음|軽微",
    "blocker": r"block(?:ing|ers?)?|critical|must[- _]fix|fix now|fatal|p0|sev-?[01]|critiques?"
    r"|cr[ií]tic[ao]s?|kritisch\w*|критич\w+|严重|致命|重大|치명적?",
    "major": r"major|high|medium|med|moderate|important|should[- _]fix|warn(?:ings?)?|p1|sev-?2"
    r"|majeure?s?|alt[ao]|m[eé]di[ao]|importantes?|一般|重要|警告|高|中|높음|중간",
    "note": r"nits?|nitpicks?|info|informational|trivial|p3|p4|sev-?4",
}
GRADE = "|".join(_SEVERITIES.values())
NOUN = (
    r"issue|finding|problem|defect|bug|concern|gap|blocker|regression|violation|risk|deficiency"
    r"|comment|warning|suggestion|observation|question|nit"
    r"|problema|problème|hallazgo|achado|befund|проблема|замечание|问题|問題|指摘|문제|이슈"
)
_GRADES = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _SEVERITIES.items()) + r")\b"
)
_SIGNS = {
    "🔴": "blocker",
    "🚨": "blocker",
    "⛔": "blocker",
    "🟠": "major",
    "🟡": "minor",
    "🔵": "note",
}
_END = r"(?: ?[:：—–|·]| --? |\.(?: |$)|$)"
_ASIDE = r"(?: ?[(\[][^)\]]{0,80}[)\]])?"
_PART = re.compile(
    r"(?P<number>\(?#?\d{1,3}(?:\.\d{1,2}){0,2}[.):]|#\d{1,3}|\d{1,2}\.\d{1,2})(?: |$)"
    r"|(?P<tag>\[[^\]]{1,40}\](?!\()|\([^)]{1,40}\))"
    rf"|(?i:(?:(?:{GRADE}|new|remaining) )*(?:{NOUN}|{GRADE})"
    rf"[ -]#?(?P<counted>[a-z]{{0,3}}-?\d{{1,3}}(?:\.\d|[a-z])?|[a-h](?= ?[:(—–])){_ASIDE}{_END})"
    rf"|(?i:(?P<graded>(?:(?:severity|priority):? |new |remaining |very )?(?:{GRADE})"
    rf"(?:(?:[/-]|,? )(?:{GRADE}|{NOUN}|severity|priority|security))*){_ASIDE}{_END})"
    rf"|(?=[A-Z]{{3,}} `?[\w./-]+\.\w+[:` ]|\w+ `?[\w./-]+\.\w+:\d)(?i:{GRADE}) "
    rf"|(?i:(?P<named>(?:potential |possible |new )?(?!risk)(?:{NOUN}|todo)){_ASIDE} ?:)"
    r"|(?P<greptile>logic|syntax):"
    rf"|(?P<code>[A-Z]{{1,6}}(?:-[A-Z]{{1,4}})?[-.]?\d{{1,3}}(?:[-.]\d{{1,2}}|[a-z]|-[A-Z])?)"
    rf"(?:{_ASIDE}{_END}| (?=[`\[(A-Z]|(?:{GRADE}){_END}))"
)
_CODE = re.compile(r"[A-Z]{1,6}-?\d{1,3}")
# Numbered like findings, but they are requirements, tasks or standards.
_NO_FINDING = re.compile(r"(?:AC|FR|NFR|SC|WP|T|TC|PR|US|REQ|V|UTF|SHA|ES|ADR|RFC)-?\d|[CD]-0\d\d")
_ORNAMENT = re.compile(r"(?:[^\w\[(`#]|\[[ xX]\]|_(?=\W))+")
_FIELD = re.compile(
    r"[^\w`]{0,6}(\w[\w '’/-]{0,30}?)(?: ?\([^)]{0,60}\))?\** ?[:：]\**(?: +|$)(.*)"
)
# Marks sit at the start of a passage, so looking no further keeps every search short.
REACH = 400


class Label(NamedTuple):
    """`rest` is what the passage goes on to say."""

    rest: str
    number: str = ""
    # Such as `F2`, `WR-01`, or `2` for "Issue 2".
    code: str = ""
    severity: str | None = None
    # It is called an issue, a bug or the like.
    is_named: bool = False

    @property
    def is_stated(self) -> bool:
        """The marks are those of one finding, not of a list such as "Minor: 2 issues"."""
        is_marked = bool(self.code or self.severity or self.is_named)
        return is_marked and (bool(self.code) or not is_filler(self.rest))


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label:
    rest = text[: REACH * 2].replace("**", "")
    label = Label("", severity=next((_SIGNS[sign] for sign in rest[:8] if sign in _SIGNS), None))
    for _ in range(5):
        rest = rest[ornament.end() :] if (ornament := _ORNAMENT.match(rest)) else rest
        if not (part := _PART.match(rest)):
            break
        tag = (part["tag"] or "")[1:-1]
        code = part["code"] or (tag if _CODE.fullmatch(tag) else "")
        severity = severity_in(part[0].replace("_", " "))
        if _NO_FINDING.match(code) or (tag and not (severity or code) and rest[0] == "("):
            break
        is_grade = re.fullmatch(GRADE, code.lower())
        label = Label(
            "",
            label.number or (part["number"] or "").strip("(#.): "),
            label.code or part["counted"] or ("" if is_grade else code),
            severity or label.severity,
            label.is_named
            or bool(
                part["named"]
                or part["greptile"]
                or part["counted"]
                or re.fullmatch(NOUN, tag.lower())
            ),
        )
        rest = rest[part.end() :]
    return label._replace(rest=rest.strip())


def is_filler(text: str) -> bool:
    """Whether it only names or counts a kind of finding, as "Minor issues (should fix)" does."""
    words = re.sub(r"\([^)]*\)|[\W\d_]+", " ", _URGING.sub("", text[:REACH].lower()))
    return not _FILLER.sub("", words).strip()


_URGING = re.compile(
    r"(?:^|[—–:-] )(?:(?:must|should) (?:be )?(?:fix|address|resolv)|fix (?:before|soon|this"
    r"|when)).{0,30}$"
)
_FILLER = re.compile(
    rf"\b(?:{GRADE}|(?:{NOUN}|item|change|improvement|note)s?|fix(?:es)?|must|should|be|fixed|to"
    r"|have"
    r"|address(?:ed)?|before|merg\w+|release|production|priority|severity|level|found|identified"
    r"|and"
    r"|or|non|new|other|open|remaining|additional|key|main|specific|detailed|potential|required|the"
    r"|none|total|action|immediate\w*|soon|now|in|this|pr|only|if|any|by|nice|could|very|short|long|term|future)\b"
)


def field_of(text: str) -> tuple[str, str] | None:
    """The name, in lower case, and the value of a line such as `**Fix:** …`."""
    field = _FIELD.match(text[:REACH])
    return (field[1].strip().lower(), field[2]) if field and field[1].count(" ") < 4 else None


def severity_in(text: str) -> str | None:
    """For a heading, a mark or a field: in a sentence, "high" says nothing of severity."""
    words = re.sub(r"`[^`]*`", "", text[:REACH]).lower()
    found = {match.lastgroup for match in _GRADES.finditer(words)}
    named = (severity for severity in _SEVERITIES if severity in found)
    return next(named, None) or next((_SIGNS[sign] for sign in words if sign in _SIGNS), None)
