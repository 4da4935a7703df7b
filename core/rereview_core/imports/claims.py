"""What a later review says of earlier findings: that one is fixed, or that it is worse."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rereview_core.imports import cues
from rereview_core.imports.labels import REACH, label_of
from rereview_core.imports.model import Candidate, Claim, title_of
from rereview_core.imports.prose.candidates import candidate_of
from rereview_core.imports.prose.outline import Block
from rereview_core.imports.prose.passages import Passage
from rereview_core.imports.repeats import share, stems
from rereview_core.log.drafts import NewFinding
from rereview_core.review.model import Finding
from rereview_core.review.severity import DEFAULT_SEVERITY, gravest

_STATUSES = {"open": "not fixed"} | {
    s: s for s in ("fixed", "partly fixed", "not fixed", "withdrawn")
}
_OURS = re.compile(
    r"\W*((?:F\d{1,4}[a-z]?\b(?:,? (?:and )?(?=F\d))?)+)\W*(?:is |are |was |were |has been )?(.*)"
)
_SENTENCE_END = re.compile(r"(?<=[.!;]) | (?=F\d+[: ] ?(?:is |not |fixed))")
_LINE_NUMBERS = re.compile(r"(?i)(?:(?<=[a-z`]):|\blines?\W{1,4}|\bL)\d+(?:(?:[-–:]| to )L?\d+)*")
GRAVER = "Reported again as"
_SAME_TITLE = 0.7
_MOST_COMPARED = 500


def claims_in(every: Iterable[Passage], lines: Sequence[str]) -> Iterator[Claim]:
    for passage in every:
        entry, block = passage.entry, passage.entry.block
        is_settled = passage.setting.role == "earlier" and entry.status in ("", "passed")
        status = "fixed" if is_settled and entry.status else _STATUSES.get(entry.status)
        named, is_prose = list(_named_in(block)), block.kind == "paragraph"
        if status and len(named) < 2 and (entry.label.code or not (named or is_prose)):
            yield Claim(entry.label.code, status, candidate_of(passage, lines, block.last))
        else:
            yield from named


def _named_in(block: Block) -> Iterator[Claim]:
    """Sentences that start with our labels, such as "F1 and F4 are resolved"."""
    for sentence in _SENTENCE_END.split(block.text[:3000]):
        if (ours := _OURS.match(sentence)) and (said := _STATUSES.get(cues.status_of(ours[2]))):
            words = Candidate(title_of(sentence), sentence, DEFAULT_SEVERITY, None, block.first)
            yield from (Claim(label, said, words) for label in re.findall(r"F\w+", ours[1]))


def claimed(claims: Iterable[Claim], findings: Sequence[Finding]) -> dict[Finding, Claim]:
    """The finding that each claim is about, where that is plain.

    A reviewer's own label for an imported finding goes before ours, which it may never have seen.
    """
    by_code = {finding.label: finding for finding in findings}
    by_code |= {
        code: f
        for f in findings
        if (code := label_of(f.body.partition("\n")[0].lstrip("#-* ")).code)
    }
    titles = {finding: stems(finding.title) for finding in findings[-_MOST_COMPARED:]}
    found: dict[Finding, Claim] = {}
    for claim in claims:
        words = stems(re.split(r" [—–-]+ ", claim.passage.title)[0])
        alike = [f for f, title in titles.items() if share(words, title) >= _SAME_TITLE]
        if finding := alike[0] if len(alike) == 1 else by_code.get(claim.code):
            found.setdefault(finding, claim)
    return found


def still_open(claims: Mapping[Finding, Claim]) -> dict[int, Finding]:
    """By line of the source, the open findings that a passage says are not yet fixed."""
    unfixed = ("not fixed", "partly fixed")
    return {c.passage.source_line: f for f, c in claims.items() if f.open and c.status in unfixed}


def as_remark(claim: Claim) -> NewFinding:
    """To record as a repeat, which every release reads."""
    return NewFinding(claim.passage.title, claim.passage.body, origin={"claim": claim.status})


def news_of(finding: Finding, repeat: Candidate) -> str:
    """What a repeat adds to its finding, in words for the worker; empty if nothing."""
    told = [str(earlier.origin.get("news", "")) for earlier in finding.repeats]
    known = "\n".join([finding.title, finding.body, finding.repro, *told])
    parts = []
    if gravest(repeat.severity, finding.severity) != finding.severity:
        parts.append(f"{GRAVER} {repeat.severity}; it was raised as {finding.severity}.")
    said = f"{repeat.title}\n{repeat.body}"
    is_tools = finding.origin.get("scan") is True
    if _words(said) - _words(known) or not (is_tools or _only_restates(said, known)):
        parts += [repeat.title] * (repeat.title not in repeat.body + finding.title) + [repeat.body]
    if repeat.repro and repeat.repro not in known + repeat.body:
        parts.append(f"Reproduce with: `{repeat.repro}`")
    return "\n\n".join(part for part in parts if part and part not in known)


def _only_restates(said: str, known: str) -> bool:
    """Sentence by sentence, since a person's new number or new order of words means something."""
    told = f" {' '.join(_sentences(known))} "
    return all(f" {sentence} " in told for sentence in _sentences(said))


def _sentences(text: str) -> Iterator[str]:
    """Their words and numbers, but for labels and line numbers, which move."""
    for line in text.split("\n"):
        unplaced = _LINE_NUMBERS.sub(" ", line.replace("**", ""))
        unlabelled = label_of(unplaced[:REACH]).rest + unplaced[REACH:]
        for sentence in re.split(r"[.!?;:] ", unlabelled):
            if words := re.findall(r"[^\W_]+", sentence.casefold()):
                yield " ".join(words)


def _words(text: str) -> set[str]:
    """No numbers: in a tool's output they are lines, times and addresses."""
    return set(re.findall(r"[^\W\d_]{2,}", text.casefold()))
