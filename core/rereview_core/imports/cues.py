"""The words that decide what structure leaves open: what a heading heads, and what is settled."""

import re
from functools import lru_cache
from typing import Literal

from rereview_core.imports.labels import GRADE, NOUN, REACH, field_of, is_filler, label_of
from rereview_core.imports.places import opens_with_place
from rereview_core.imports.repeats import UNSPACED

Role = Literal[
    "findings", "advice", "steps", "remarks", "account", "praise", "earlier", "legend", "unknown"
]
Status = Literal["fixed", "withdrawn", "passed", "not fixed", "partly fixed", "open", "failed", ""]

_GONE = r"(?:resolved|fixed|addressed|closed|remediated|corrected)"
_NOT_GONE = r"(?:\bnot |n't |\bun)(?:yet |fully |been )?(?:resolved|fixed|addressed)\b"
# The first row that matches a heading's topic decides. `$` marks a word that must be its last: in
# English that is what a phrase is about, so "Context manager leaks" is not about context.
_ROLES: tuple[tuple[Role, str], ...] = (
    ("legend", r"legend|(?:severity|priority) (?:scale|levels|key|guide|definitions?)"),
    (
        "findings",
        rf"{_NOT_GONE}|(?:be|partially|partly) {_GONE}|^new (?:\w+ )?(?:{NOUN})s?\b(?! check)"
        r"|^(?:still|remaining|outstanding) (?!actions|steps)|could be (?:better|improved)"
        r"|needs? (?:work|attention|improve\w+|fixing|changes)|^carried (?:over|forward)"
        r"|^missing (?:\w+ )?(?:tests|coverage|requirements|components)"
        rf"|^(?:\w+ )?(?:{NOUN})s (?:and )?(?:recommendations|status)$"
        r"|(?:for|of|needing|to) improve|why (?:\w+ ){0,3}(?:reject|block)|focus areas"
        r"|outside (?:the )?diff|non-? ?blocking (?!note|observ)",
    ),
    (
        "earlier",
        rf"^{_GONE}\b|(?<!is )(?<!never )\b{_GONE}(?: (?:in|since|by|during) .*)?$|resolutions?$"
        r"|\b(?:prior|previous(?:ly)?|earlier|original|last)\b.*\b(?:findings?|issues?|review|round"
        r"|comments|feedback|items|blockers?|concerns|cycle|iteration)\b|fix(?:es)? verif"
        r"|^do not|^what (?:is|was) not|acceptable$|(?:and|verified) clean$"
        r"|fix(?:es)? (?:applied|made)|false positives?|non-? ?issues?|dismissed|not an? (?:finding"
        r"|issue|defect)|out of scope|declined|^rejected|^accepted"
        r"|^no (?:\w+ )?(?:issues|findings|regressions|action)|已修复|已解决",
    ),
    (
        "praise",
        r"\b(?:strengths?|strong|positives?|praise|good|great|well|liked?|right|solid|sound|pros"
        r"|highlights?|kudos|approved|correct(?:ly)?|passe[sd]|passing|works|working|excellent"
        r"|wins|to keep|bom|bien|положительн\w+"
        r"|points? (?:forts?|positifs?)|olumlu|positiv[oe]s|fortalezas|fuertes|fortes|stärken|плюсы"
        r"|хорошо|сильные)\b|优点|亮点|做得好|良い|良かった|잘한|잘된|장점|좋은",
    ),
    (
        "account",
        r"^(?:option \w\b|summary|overview|verif|checks|files?\b|what (?:i|we|was|this|changed)"
        r"|how to test|changes$|artifacts|untested|not (?:\w+ed|run)\b)"
        r"|\b(?:summary|overview|overall|verdict|conclusions?|decision|context|scope|background"
        r"|checklists?|checks?|checked|criteria|gates?|evidence|results?|tl dr|verification"
        r"|verified|validation|walkthrough|scores?|rating|grade|metrics|statistics|stats|status"
        r"|references|method(?:ology)?|reviewed|changed|run|performed|commands|commits|diagram"
        r"|info|(?:review )?limitations|intent|metadata|matrix|compliance|sign off|approval|revisad[oa]s|bottom line|final thoughts|appendix"
        r"|details|sources"
        r"|(?:overall|final|risk) assessment|^assessment|^(?:final |overall )?recommendation"
        r"|autofix|root cause|reproduction|comparison|introduction|description|purpose|contents"
        r"|resources|résumé|resum[eo]n?|conclus\w+|fazit|zusammenfassung|итоги?|обзор.*|заключение"
        r"|вывод\w*)$|总结|范围|已确认|概述|概要|结论|総評|まとめ|요약|총평|결론",
    ),
    (
        "advice",
        r"\b(?:recommendations|follow ups?|future work|enhancements|^conditions)$|^рекомендации",
    ),
    (
        "steps",
        r"\b(?:actions?|action (?:items|plan)|steps?|to ?dos?|roadmap|priorities"
        r"|^priority|(?<=\w )conditions|plan|order|sequence|timeline|edits|remediations?|(?<!must )(?<!should )fix(?:es)?"
        r"|(?:required|requested) changes?|changes? (?:required|requested|needed)|required)$"
        r"|^(?:to|how to|what to|before) |修改建议",
    ),
    (
        "remarks",
        r"\b(?:notes?|observations?|questions?|considerations?|remarks|thoughts|fyi|assumptions)$",
    ),
    (
        "findings",
        rf"\b(?:(?:{NOUN}|improvement|error|failure|flaw|smell|residual|nitpick)s?|weaknesses"
        r"|vulnerabilities|inconsistencies|opportunities|debt|polish|cleanups?|feedback|cons|wrong"
        r"|missing|broken|failure modes|défauts|probl[eè]m\w+|hallazgos|mejoras|melhorias|замечания|ошибки)$"
        r"|проблемы|melhorar|问题|建议|改进|指摘|問題|改善|문제|개선|이슈",
    ),
)
_TOPIC_END = re.compile(r" --? |[—–(\[:：,]| (?:of|for|by|from|in|on|with|that|to|since|vs) ")
_ALL_SETTLED = re.compile(
    rf"(?:(?:{NOUN}|item)s)\b.* (?:are|were|been) (?:all |now |\w+ly )?{_GONE}\W*$"
    r"|\([^)]*\bno (?:findings?|action|issues?)\b[^)]*\)\W*$"
)
_FIELDS = {
    "place": r"(?:affected )?(?:files?|locations?|where|lines?|path|file/line)"
    r"|archivo|arquivo|fichier|datei|файл|位置|文件|場所|ファイル|위치|파일",
    "finding": r"issue|problema?|problème|finding|concern|проблема|问题|問題|문제",
    "fault": r"title|description|impact|risk|(?:root )?cause|evidence|details?"
    r"|why(?: .*(?:matter|problem|wrong|bad|block).*)?|what(?:.{1,5}(?:wrong|happens|breaks))?"
    r"|observ(?:ed|ation)|actual|current.*|scenario|expected|repro\w*",
    "fix": r"(?:\w+ )?(?:fix|change|action|remediation|solution)(?: \w+)?|how to \w+|remedy"
    r"|recommend\w+|suggestion|proposed|required|sugerencia|sugestão|solución|solução"
    r"|решение|(?:修复)?建议|修复|修正案?|제안",
    "severity": r"severity|priority|severidade?|严重程?度|重要度|심각도",
    "status": r"status|result|resolution|state|disposition|outcome",
    "other": r"category|type|confidence|effort|example|rationale|reason|verif\w+|proof|option \w",
}
_TICK = "[✅✓✔☑]"
# A status stands apart: at the start or the end, in brackets, or after a dash or "is".
_BEFORE = rf"(?:^|[—–:(\[→|.] ?| --? |{_TICK}\W*|\b(?:is|are|was|were|been|now) (?=now|fully))"
_AFTER = rf"(?= ?(?:$|[.:,;)\]—–(|]|{_TICK}|--? |(?:in|by|via|with|at|as|where)\b))"
_STATUSES: tuple[tuple[Status, str], ...] = (
    (
        "partly fixed",
        rf"(?i:\b(?:partly|partially) {_GONE}|\b{_GONE}\b[^.]{{0,60}}\b(?:but|except)\b"
        rf"|\b{_GONE} only)",
    ),
    ("not fixed", rf"(?i:{_NOT_GONE}|\bstill (?:open|present)|\bremains? open)"),
    (
        "open",
        rf"(?<![\w-])OPEN\b|(?i:{_BEFORE}(?:open|reopened|regressed|deferred|partial){_AFTER})",
    ),
    ("failed", r"(?<![\w-])(?:FAIL(?:ED|S)?|NOT MET|UNMET)(?![\w-])|[❌✗✘]"),
    (
        "fixed",
        r"^\W*(?:\[[xX]\]|~~)|(?<!be )\b(?:FIXED|RESOLVED|ADDRESSED)\b(?! [a-z]+ [a-z])|已修复"
        rf"|(?i:{_BEFORE}(?:(?:fully|now|all|verified|confirmed) )*(?:{_GONE}|done|mitigated){_AFTER}"
        rf"|^(?:\w+,? ){{0,4}}\w+[ -]?\d+ (?:(?:is|are|was|were|has been) )?(?:now )?{_GONE})",
    ),
    (
        "withdrawn",
        rf"(?i:{_BEFORE}(?:retracted|withdrawn|waived|dismissed|false positive|intentional"
        r"|by design"
        rf"|acknowledged|accept(?:ed|able)|won't fix|n/a|not an? (?:\w+ )?(?:defect|issue|bug))"
        rf"{_AFTER}"
        r"|\bno (?:action|changes?) (?:is )?(?:needed|required))",
    ),
    (
        "passed",
        rf"(?<![\w-])(?:PASS(?:ED|ES)?|OK|LGTM|MET)\b(?! [a-z])|(?<![a-z] ){_TICK}|{_TICK}\W*$"
        r"|(?i:(?:^|[—–:|.] ?)(?:confirmed|verified|correct|accurate|pass(?:ed)?|ok"
        r"|none(?: found)?)"
        r"(?:[.!]|$| ?\|))",
    ),
)
_NOTHING = re.compile(
    r"(?:none(?: \w+| (?:found|that|beyond|other|except|apart) [^.]*)?|n/a|nothing(?: \w+){0,3}|lgtm"
    r"|[无否]|.{0,12}(?:没有|未)发现.*|なし|없음|no (?:[\w-]+,? (?:or )?){0,4}"
    rf"(?:(?:{NOUN}|change|item)s?|vulnerabilities)\b(?:[\w ]{{0,40}}))(?:$|[.!,;:。]| [—–-]"
    r"| \([^)]*\)\W*$)"
)
_ASKS = re.compile(
    r"\b(?:should|must|please|consider|recommend(?:ed)?|suggest(?:ed)?|needs?|ought|instead"
    r"|worth (?:a|an|\w+ing)|(?:could|can) be \w+ed|would (?:be|benefit|help)|could (?:use|benefit)"
    r"|prefer|ideally|why not|(?:can|could|would) (?:you|we))\b|\?(?: |$)"
    r"|(?:^|[.:;—] )(?:add|remove|drop|delete|rename|use|move|fix|update|replace|switch|make"
    r"|document|avoid|extract|ensure|validate|handle|don't|either|strengthen|tighten|clarify)\s"
)
_COMPLAINS = re.compile(
    r"\b(?:missing|lacks?|lacking|fails?|broken|breaks|violat\w+|wrong|however|but|never|cannot"
    r"|(?:does|do|is|are|will|was)(?: not|n't)|can't|won't|ignore[sd]|crash\w*|leak\w*|bugs?|race"
    r"|in(?:correct|consisten|complete|secure|efficient|sufficient|valid)\w*|silently|hard-?coded"
    r"|un(?:used|safe|clear|handled|bounded|checked|tested|necessar|needed|reachable|validated)\w*"
    r"|duplicat\w+|redundant|stale|outdated|dead|typo|misspel\w+|misleading|confusing|vague"
    r"|needless|fragile|brittle|slow|too \w+|twice|vulnerab\w+|injection|overflow\w*|hangs?"
    r"|corrupts|no (?:\w+ )?(?:tests?|validation|handling|checks?|timeout|limit)|for each"
    r"|on (?:each|every))\b|⚠"
)
_DENIES = re.compile(r"\b(?:no|zero|prevents?|avoids?|fixe[sd]|handles|against) (?:\w+ ){0,2}$")
_PRAISES = re.compile(
    r"\b(?:good|great|nice(?:ly)?|excellent|solid|clean(?:ly)?|well|correct(?:ly)?|proper(?:ly)?"
    r"|appropriate(?:ly)?|comprehensive|thorough|fine|sound|no longer|thanks?|lgtm|passes"
    r"|tests pass|now)\b"
)
_ASSURES = re.compile(
    r"^(?:none\W*$|all|every|yes|confirmed|verified|checked|i (?:did not|didn't|ran|checked))\b"
    r"|(?<!not )\b(?:matches|satisfied|verified|confirmed|unchanged|all correct|passed)\b"
    r"|^no (?:[\w.-]+ ){0,3}(?:violations|regressions|changes)\b|\bno [^,]+, no\b|: yes\b"
)
_INSISTS = re.compile(
    r"\b(?:must|has to|needs? to) be (?:fixed|addressed)|\bbefore (?:\w+ ){0,3}merg"
)


def plain(text: str, reach: int = REACH) -> str:
    """In lower case, without emphasis, leading signs and the names of code, which are no cues."""
    words = re.sub(r"`[^`]*`", "`", text[:reach]).replace("*", "").replace("’", "'")
    return re.sub(r"^(?:[^\w`(\[]|_)+", "", words).lower().strip()


def word_count(text: str) -> int:
    """Chinese and Japanese have no spaces, and about two characters to a word."""
    spaced, characters = re.subn(f"[{UNSPACED}]", " ", text)
    return len(spaced.split()) + characters // 2


@lru_cache(maxsize=4096)
def role_of(heading: str) -> Role:
    whole = re.sub(r"^(?:(?:part|section|step) \w{1,3}\W+|[\d§.() ]+)", "", plain(heading))
    topic = " ".join(re.findall(r"[\w`]+", _TOPIC_END.split(whole)[0]))
    phrase = " ".join(re.findall(r"[\w`-]+", whole.partition("(")[0]))
    if _ALL_SETTLED.search(whole) or (is_filler(topic) and status_of(heading) == "fixed"):
        return "earlier"
    if word_count(topic) > 6:
        return "unknown"
    if re.search(rf"\b(?:{GRADE})\b|[🔴🟠🟡🔵]", f"{topic} {heading[:4]}") and is_filler(topic):
        is_listed = not re.search(
            rf"(?<!be )(?<!not )\b{_GONE}|(?:notes?|observations?|actions?|action items)$"
            r"|^recommended fix",
            phrase,
        )
        if is_listed:
            return "findings"
    for at, (role, pattern) in enumerate(_ROLES):
        is_claim = role == "praise" and (complains(topic) or len(topic.split()) > 5)
        if (
            re.search(pattern, phrase if at < 3 and len(phrase.split()) < 9 else topic)
            and not is_claim
        ):
            return role
    return (
        "findings"
        if re.search(rf"^(?:{GRADE}) priority|^(?:issues|findings)\b", topic)
        else "unknown"
    )


def is_name(heading: str) -> bool:
    """Says only what kind of thing follows, as "Minor issues" does, and not what is wrong."""
    return bool(plain(heading)) and is_filler(heading) and not label_of(heading).code


def is_plural(heading: str) -> bool:
    nouns = re.findall(rf"\b(?:{NOUN}|fix|change|action|remediation)(e?s)?\b", plain(heading))
    return not nouns or any(nouns)


def may_head(line: str) -> bool:
    """Short, or ending in a colon, as a line above a list is."""
    words = line.replace("*", "").rstrip()
    return words.endswith(":") or (len(words.split()) <= 4 and not re.search(r"[.!?]$|: ", words))


def is_caption(line: str) -> bool:
    """A heading in plain text, such as "Findings" or "Nits:"."""
    is_short = len(line.split()) <= 3 and may_head(line) and line[:1].isupper()
    return is_short and role_of(line) != "unknown" and not field_kind(line)


def field_kind(text: str) -> str:
    """What a line such as `Location: …` or `Fix: …` tells of its finding; empty for other lines."""
    name, value = field_of(text) or ("", "")
    kind = next((kind for kind, names in _FIELDS.items() if re.fullmatch(names, name)), "")
    is_place = (not name.isascii() or " " not in value.strip()) and opens_with_place(value)
    return kind or ("place" if is_place else "")


def changes_subject(paragraph: str) -> bool:
    """Whether it cannot be a part of the finding above it."""
    name = (field_of(paragraph) or ("",))[0]
    is_closing = role_of(name) in ("account", "praise") and not field_kind(paragraph)
    return is_closing or bool(
        re.match(r"(?:overall|thanks|otherwise|in summary)\b", plain(paragraph))
    )


def status_of(text: str) -> Status:
    words = re.sub(r"`[^`]*`", "`", text[:REACH]).replace("**", "").strip()
    return next((status for status, pattern in _STATUSES if re.search(pattern, words)), "")


def says_nothing(text: str) -> bool:
    return bool(_NOTHING.match(plain(text)))


def asks(text: str) -> bool:
    return bool(_ASKS.search(plain(text, REACH * 8)))


def complains(text: str) -> bool:
    words = plain(text, REACH * 8)
    starts = (found.start() for found in _COMPLAINS.finditer(words))
    return any(not _DENIES.search(words, max(0, start - 30), start) for start in starts)


def praises(text: str) -> bool:
    """And does not go on with a "but"."""
    return bool(_PRAISES.search(re.split(r"\b(?:but|however|though)\b", plain(text))[-1]))


def assures(text: str) -> bool:
    """Its first sentence says that something was looked at and is in order."""
    said = (field_of(text) or ("", text))[1]
    return bool(_ASSURES.search(re.split(r"[.;] ", plain(said))[0])) and not asks(text)


def insists(text: str) -> bool:
    """Says outright that the work cannot go in as it is."""
    return bool(_INSISTS.search(plain(text, REACH * 8)))
