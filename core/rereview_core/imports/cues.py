"""The words that decide what structure leaves open: what is settled, asked for or wrong."""

import re
from typing import Literal

from rereview_core.imports.labels import NOUN, REACH, field_of

Status = Literal["fixed", "withdrawn", "passed", "not fixed", "partly fixed", "open", "failed", ""]

GONE = r"(?:resolved|fixed|addressed|closed|remediated|corrected)"
NOT_GONE = r"(?:\bnot |n't |\bun)(?:yet |fully |been )?(?:resolved|fixed|addressed)\b"
_TICK = "[✅✓✔☑]"
# A status stands apart: at the start or the end, in brackets, or after a dash or "is".
_BEFORE = rf"(?:^\W*|[—–:(\[→|.] ?| --? |{_TICK}\W*|\b(?:is|are|was|were|been|now) (?=now|fully))"
_AFTER = rf"(?= ?(?:$|[.:,;)\]—–(|]|{_TICK}|--? |(?:in|by|via|with|at|as|where)\b))"
_STATUSES: tuple[tuple[Status, str], ...] = (
    (
        "partly fixed",
        rf"(?i:\b(?:partly|partially) {GONE}|\b{GONE}\b[^.]{{0,60}}\b(?:but|except)\b"
        rf"|\b{GONE} only)",
    ),
    ("not fixed", rf"(?i:{NOT_GONE}|\bstill (?:open|present)|\bremains? open)"),
    ("fixed", r"^\W*(?:\[[xX]\]|~~)"),
    (
        "open",
        rf"(?<![\w-])OPEN\b|(?i:{_BEFORE}(?:open|reopened|regressed|deferred|partial){_AFTER})",
    ),
    ("failed", r"(?<![\w-])(?:FAIL(?:ED|S)?|NOT MET|UNMET)(?![\w-])|[❌✗✘]"),
    (
        "fixed",
        r"(?<!be )\b(?:FIXED|RESOLVED|ADDRESSED)\b(?! [a-z]+ [a-z])"
        rf"|已修复|(?i:{_BEFORE}(?:(?:fully|now|all|verified|confirmed) )*"
        rf"(?:{GONE}|done|mitigated){_AFTER}"
        rf"|^(?:\w+,? ){{0,4}}\w+[ -]?\d+ (?:(?:is|are|was|were|has been) )?(?:now )?{GONE})",
    ),
    (
        "withdrawn",
        rf"(?i:{_BEFORE}(?:retracted|withdrawn|waived|dismissed|false positive|intentional"
        r"|by design|acknowledged|accept(?:ed|able)|won'?t ?fix|not applicable|n/a"
        rf"|not an? (?:\w+ )?(?:defect|issue|bug)){_AFTER}"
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
    r"(?:none(?: \w+| (?:found|that|beyond|other|except|apart) [^.]*)?|n/a|nothing(?: \w+){0,3}"
    r"|lgtm|[无否]|.{0,12}(?:没有|未)发现.*|なし|없음|no (?:[\w-]+,? (?:or )?){0,4}"
    rf"(?:(?:{NOUN}|change|item)s?|vulnerabilities)\b(?:[\w ]{{0,40}}))(?:$|[.!,;:。]| [—–-]"
    r"| \([^)]*\)\W*$)"
)
_ASKS = re.compile(
    r"\b(?:should|must|please|consider|recommend(?:ed)?|suggest(?:ed)?|ought|instead"
    r"|(?<!n't )(?<!not )(?<!no )needs?"
    r"|worth (?:a|an|\w+ing)|(?:could|can) be \w+ed|would (?:be|benefit|help)|could (?:use|benefit)"
    r"|prefer|ideally|why not|(?:can|could|would) (?:you|we))\b|\?(?: |$)"
    r"|(?:^|[.:;—] )(?:add|remove|drop|delete|rename|use|move|fix|update|replace|switch|make"
    r"|document|avoid|extract|ensure|validate|handle|don't|either|strengthen|tighten|clarify)\s"
    r"|[.;] \w+ (?:it|them)(?: \w+){0,3}\.?$"
)
_COMPLAINS = re.compile(
    r"\b(?:missing|lacks?|lacking|fails?(?!-| without| on the old| before)|broken|breaks|violat\w+"
    r"|wrong|however|but|never|cannot|(?:does|do|is|are|will|was)(?: not|n't)|can't|won't"
    r"|in(?:correct|consisten|complete|secure|efficient|sufficient)\w*|silently|hard-?coded"
    r"|un(?:used|safe|clear|handled|bounded|checked|tested|necessar|needed|reachable|validated)\w*"
    r"|duplicat\w+|redundant|stale|outdated|dead(?:lock\w*)?|typo|misspel\w+|misleading|confusing"
    r"|vague|needless|fragile|brittle|slow|too \w+|twice|vulnerab\w+|injection|overflow\w*|hangs?"
    r"|ignore[sd]|swallow\w+|crash\w*|leak\w*|bugs?|race|corrupts|off.by.one|magic"
    r"|no (?:\w+ )?(?:tests?|validation|handling|checks?|timeout|limit)"
    r"|for each|on (?:each|every))\b|⚠"
)
_DENIES = re.compile(r"\b(?:no|zero|prevents?|avoids?|fixe[sd]|handles|against) (?:\w+ ){0,2}$")
_PRAISES = re.compile(
    r"\b(?:good|great|nice(?:ly)?|excellent|solid|clean(?:ly)?|well|correct(?:ly)?|proper(?:ly)?"
    r"|appropriate(?:ly)?|comprehensive|thorough|fine|sound|no longer|thanks?|lgtm|passes"
    r"|tests pass|now)\b"
)
# Praise beyond doubt. A word of praise may also start a complaint: "Good requests are dropped".
_COMMENDS = re.compile(
    r"\b(?:is|are|looks?|seems?|remains?) (?:\w+ )?(?:good|great|solid|clean|correct|fine|sound"
    r"|appropriate|thorough|comprehensive)\b|\b(?:correctly|properly|cleanly|nicely|no longer)\b"
    r"|^(?:good|great|nice|excellent) (?:\w+ )?(?:use|job|work|catch|coverage|to see)\b"
    r"|\bwell-\w+"
)
_ASSURES = re.compile(
    r"^(?:none\W*$|yes|confirmed|verified|checked|i (?:did not|didn't|ran|checked))\b"
    r"|(?<!not )\b(?:matches|satisfied|verified|confirmed|unchanged|all correct|passed)\b"
    r"|\bas (?:required|expected|intended|specified|requested)\b|\bno longer\b|` now \w+s\b"
    r"|\b(?:was|were|been) (?:added|removed|updated)\b(?!.* but )"
    r"|^no (?:[\w.-]+ ){0,3}(?:violations|regressions|changes)\b|\bno [^,]+, no\b|: yes\b"
)
_INSISTS = re.compile(
    r"\b(?:must|has to|needs? to) be (?:fixed|addressed)|\bbefore (?:\w+ ){0,3}merg"
)


def plain(text: str, reach: int = REACH) -> str:
    """In lower case, without emphasis, leading signs and the names of code, which are no cues."""
    words = re.sub(r"`[^`]*`", "`", text[:reach]).replace("*", "").replace("’", "'")
    return re.sub(r"^(?:[^\w`(\[]|_)+", "", words).lower().strip()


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


def commends(text: str) -> bool:
    return bool(_COMMENDS.search(plain(text)))


def assures(text: str) -> bool:
    """Its first sentence says that something was looked at and is in order."""
    said = (field_of(text) or ("", text))[1]
    return bool(_ASSURES.search(re.split(r"[.;] ", plain(said))[0])) and not asks(text)


def insists(text: str) -> bool:
    """Says outright that the work cannot go in as it is."""
    return bool(_INSISTS.search(plain(text, REACH * 8)))
