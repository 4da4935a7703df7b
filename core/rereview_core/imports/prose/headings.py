"""What a heading says of the passages under it, and what a field's name says of its line."""

import re
from functools import lru_cache
from typing import Literal

from rereview_core.imports.cues import GONE, NOT_GONE, complains, plain, status_of
from rereview_core.imports.labels import GRADE, NOUN, field_of, is_filler, label_of
from rereview_core.imports.places import opens_with_place
from rereview_core.imports.repeats import UNSPACED

# Advice is wanted beside the findings; steps are how to fix them. An account only tells.
Role = Literal[
    "findings", "advice", "steps", "remarks", "account", "praise", "earlier", "legend", "unknown"
]

# These look at a heading's whole phrase, and go first.
_BY_PHRASE: dict[Role, str] = {
    # Greptile says here what keeps it from full marks.
    "remarks": r"^confidence score [1-3] 5|^general feedback",
    "legend": r"legend|(?:severity|priority|rating) (?:scale|levels|key|guide|definitions?)",
    "findings": rf"{NOT_GONE}|(?:be|partially|partly) {GONE}"
    rf"|^new (?:\w+ )?(?:{NOUN})s?\b(?! check)|^carried (?:over|forward)|^decisions? needed"
    r"|^(?:still|remaining|outstanding) (?!actions|steps)|could be (?:better|improved)"
    r"|needs? (?:work|attention|improve\w+|fixing|changes)|(?:for|of|needing|to) improve"
    r"|^missing (?:\w+ )?(?:tests|coverage|requirements|components)"
    rf"|^(?:\w+ )?(?:{NOUN})s (?:and )?(?:recommendations|status)$"
    r"|why (?:\w+ ){0,3}(?:reject|block)|focus areas|outside (?:the )?diff"
    r"|non-? ?blocking (?!note|observ)",
    "earlier": rf"^{GONE}(?: \w+)?(?: (?:(?:{NOUN}|item)s|in|since|from|by|during)\b|$)"
    rf"|(?<!is )(?<!never )\b{GONE}(?: (?:in|since|by|during) .*)?$"
    r"|\b(?:prior|previous(?:ly)?|earlier|original|last)\b.*\b(?:findings?|issues?|review|round"
    r"|comments|feedback|items|blockers?|concerns|cycle|iteration)\b|resolutions?$"
    r"|fix(?:es)? (?:verif|applied|made)|^do not|^what (?:is|was) not|acceptable$"
    r"|(?:and|verified) clean$|false positives?|non-? ?issues?|dismissed|out of scope|declined"
    r"|not an? (?:finding|issue|defect)|^rejected|^accepted"
    r"|^no (?:\w+ )?(?:issues|findings|regressions|action)|已修复|已解决",
}
# These look at its topic, and the first that matches decides. `$` marks a word that must be the
# last: in English that is what a phrase is about, so "Context manager leaks" is not about context.
_BY_TOPIC: dict[Role, str] = {
    "praise": r"\b(?:strengths?|strong|positives?|praise|good|great|well|liked?|right|solid|sound"
    r"|pros|highlights?|kudos|approved|correct(?:ly)?|passe[sd]|passing|works|working|excellent"
    r"|wins|to keep|fine)\b",
    "account": r"^(?:option \w\b|summary|overview|verif|checks|files?\b|how to test|changes$"
    r"|what (?:i|we|was|this|changed)|artifacts|untested|not (?:\w+ed|run)\b)"
    r"|\b(?:summary|overview|overall|verdict|conclusions?|decision|context|scope|background"
    r"|checklists?|checks?|checked|criteria|gates?|evidence|results?|tl dr|verification"
    r"|verified|validation|walkthrough|scores?|rating|grade|metrics|statistics|stats|status"
    r"|references|method(?:ology)?|reviewed|changed|run|performed|commands|commits|diagram"
    r"|info|(?:^|review )limitations|intent|metadata|matrix|compliance|sign off|approval"
    r"|bottom line|final thoughts|appendix|(?<=\w )details|sources|autofix|root cause|reproduction"
    r"|(?:overall|final|risk) assessment|^assessment|^(?:final |overall )?recommendation"
    r"|comparison|introduction|description|purpose|contents|resources)$",
    "advice": r"\b(?:recommendations|follow ups?|future work|enhancements|^conditions)$",
    "steps": r"\b(?:actions?|action (?:items|plan)|steps?|to ?dos?|roadmap|priorities|^priority"
    r"|conditions|plan|order|sequence|timeline|edits|remediations?|required"
    r"|(?<!must )(?<!should )fix(?:es)?|(?:required|requested) changes?"
    r"|changes? (?:required|requested|needed))$|^(?:to|how to|what to|before) ",
    "remarks": r"\b(?:notes?|observations?|questions?|considerations?|remarks|thoughts|fyi"
    r"|assumptions)$",
    "findings": rf"\b(?:(?:{NOUN}|improvement|error|failure|flaw|smell|limitation|residual"
    r"|nitpick)s?|weaknesses|vulnerabilities|inconsistencies|opportunities|debt|polish|cleanups?"
    r"|feedback|cons|wrong|missing|broken|failure modes|^new)$"
    rf"|^(?:{GRADE}) priority|^(?:issues|findings)\b",
}
# Other languages put a phrase's head elsewhere, so these may stand anywhere in it.
_TRANSLATED: dict[Role, str] = {
    "praise": r"\b(?:bom|bien|bene|gut|goed|positi[fv](?:s|[oe]s|i|e\w*)?|olumlu|fortalezas|fuertes"
    r"|forts|fortes|forza|stärken|sterke|mocne|zalety|положительн\w+|плюсы|хорошо|сильные)\b"
    r"|优点|亮点|做得好|良い|良かった|잘한|잘된|장점|좋은",
    "account": r"\b(?:revisad[oa]s|résumé|resum[eo]n?|riepilogo|conclus(?:ie|ión|ão|ione)|fazit"
    r"|zusammenfassung|samenvatting|podsumowanie|итоги?|обзор|заключение|вывод\w*)\b"
    r"|总结|摘要|范围|上下文|已确认|概述|概要|结论|総評|まとめ|요약|총평|결론",
    "advice": r"\b(?:recomenda[cç]|recommanda|raccomanda|empfehlung|suge[rs]|рекомендации)"
    r"|推奨|권장",
    "steps": "修改建议",
    "findings": r"\b(?:défauts|problè\w+|problem[aie]\w*|corriger|améliora|hallazgos|errores|mejora"
    r"|melhor|miglior|mängel|verbe(?:sser|ter)|uwagi|замечания|ошибки|проблемы|недостатки)"
    r"|问题|建议|改进|缺点|不足|指摘|問題|改善|懸念|문제|개선|이슈",
}
_UNLISTED = re.compile(
    rf"(?<!be )(?<!not )\b{GONE}|(?:notes?|observations?|actions?|action items)$|^recommended fix"
)
_TOPIC_END = re.compile(r" --? |[—–(\[:：,]| (?:of|for|by|from|in|on|with|that|to|since|vs) ")
_ALL_SETTLED = re.compile(
    rf"(?:(?:{NOUN}|item)s)\b.* (?:are|were|been) (?:all |now |\w+ly )?{GONE}\W*$"
    r"|\([^)]*\bno (?:findings?|action|issues?)\b[^)]*\)\W*$"
    rf"|[(,] ?(?:all|both) {GONE}\)"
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
    if re.fullmatch(r"p[0-4]", topic) and not label_of(heading).rest:
        return "findings"
    if word_count(topic) > 6:
        return "unknown"
    graded = f"{phrase if is_filler(phrase) else topic} {heading[:4]}"
    is_graded = re.search(rf"\b(?:{GRADE})\b|[🔴🟠🟡🔵]", graded)
    if is_graded and is_filler(topic) and not _UNLISTED.search(phrase):
        return "findings"
    phrase = phrase if len(phrase.split()) < 9 else topic
    roles = [role for role, pattern in _BY_PHRASE.items() if re.search(pattern, phrase)]
    roles += [role for role, pattern in _BY_TOPIC.items() if re.search(pattern, topic)]
    roles += [role for role, pattern in _TRANSLATED.items() if re.search(pattern, topic)]
    is_claim = complains(topic) or len(topic.split()) > 5
    return next((role for role in roles if not (is_claim and role == "praise")), "unknown")


def is_name(heading: str) -> bool:
    """Says only what kind of thing follows, as "Minor issues" does, and not what is wrong."""
    return bool(plain(heading)) and is_filler(heading) and not label_of(heading).code


def is_plural(heading: str) -> bool:
    nouns = re.findall(
        rf"\b(?:{NOUN}|(?<!must )(?<!should )fix|change|action|remediation)(e?s)?\b", plain(heading)
    )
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
