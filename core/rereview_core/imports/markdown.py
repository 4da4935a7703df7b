"""Splitting a review written in free Markdown into findings."""

import re

from rereview_core.imports import cues
from rereview_core.imports.demands import gist, loose_demands, own_sentences
from rereview_core.imports.model import Candidate, title_of, uncluttered
from rereview_core.imports.outline import Block, Section, front_matter_length, marked_lines, outline
from rereview_core.imports.passages import STATED, WEAKER, Passage, passages
from rereview_core.imports.places import place_in, place_within, without_leading_place
from rereview_core.imports.verdict import implied_verdict, stated_verdict
from rereview_core.review.severity import DEFAULT_SEVERITY, blocks_approval

_FIELD = r"^[ \t>*-]{0,12}(?:NAME)\**:\**[ \t]*"
_SEVERITY_FIELD = re.compile(_FIELD.replace("NAME", "severity|priority") + "(.*)", re.I | re.M)
_STATUS_FIELD = re.compile(_FIELD.replace("NAME", "status") + "(.*)", re.I | re.M)
_REPRO_FIELD = re.compile(
    _FIELD.replace("NAME", "repro|reproduce|reproduction") + r"`([^`\n]+)`\.?$", re.I | re.M
)
_BRACKETED = re.compile(r"[(\[][^()\[\]]{1,40}[)\]]")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?:\.|(?<=\?))(?: |$)")
_METADATA = re.compile(r"\**[\w ()-]{1,24}\**:\**\s")
_MARKER = re.compile(r"\s*(?:#{1,6} |[-*+] |\d{1,3}[.)] )?(?:\[ \] )?")


def split_markdown(text: str, *, requests_changes: bool | None = None) -> list[Candidate]:
    """The findings in a review; `requests_changes` is its verdict, or None to judge by its words.

    With True, text that is not blank always gives at least one finding.
    """
    lines = text.split("\n")
    skip = front_matter_length(lines)
    root = outline(uncluttered(text).split("\n"), skip)
    every = passages(root)
    verdict = stated_verdict(root) if requests_changes is None else requests_changes
    found = _candidates(every, STATED, lines, approved=verdict is False)
    is_explained = any(blocks_approval(candidate.severity) for candidate in found)
    if verdict is None and not is_explained:
        verdict = implied_verdict(root, lines[:skip])
    if verdict is False:
        return _in_order(found + _afterthoughts(root, lines, _lines_in(found)))
    if not is_explained:
        weaker = (_candidates(every, strength, lines) for strength in WEAKER)
        found += next(filter(None, weaker), [])
    if found:
        found += _demands(root, lines, found)
    elif text.strip() and (requests_changes or _has_words(root)):
        found = [_whole(root, lines)]
    return _in_order(found)


def candidate_from(text: str, source_line: int, severity: str) -> Candidate:
    """One finding made of all of `text`; `severity` holds unless the text gives its own."""
    prose = [line for _, line, is_code in marked_lines(text.split("\n")) if not is_code]
    lead = next((line for line in prose if line.strip()), text)
    lead = _MARKER.sub("", lead, count=1)
    return _made(lead, text.strip("\n"), source_line, _own_severity(lead, text) or severity)


def _in_order(found: list[Candidate]) -> list[Candidate]:
    """A text that was saved twice over says each thing once."""
    first = {(c.title, c.body, c.anchor): c for c in sorted(found, key=lambda c: -c.source_line)}
    return sorted(first.values(), key=lambda candidate: candidate.source_line)


def _candidates(
    every: list[Passage], strength: int, lines: list[str], approved: bool = False
) -> list[Candidate]:
    made = (_candidate(p, lines, approved) for p in every if p.strength == strength)
    return [candidate for candidate in made if candidate]


def _candidate(passage: Passage, lines: list[str], approved: bool) -> Candidate | None:
    body = "\n".join(lines[passage.first - 1 : passage.last]).rstrip()
    status = _STATUS_FIELD.search(body)
    if status and cues.is_settled(f"status: {status[1]}"):
        return None
    label = cues.opening(cues.plain(passage.lead))[0]
    own = _own_severity(passage.lead, body)
    is_graded = own is not None and not cues.is_remark(label) and cues.is_labelled(passage.lead)
    is_lesser = (own or passage.severity) in ("minor", "note")
    is_remark = passage.is_remark or cues.is_remark(label) or (approved and not is_lesser)
    if is_remark and not is_graded and not cues.asks(body):
        return None
    severity = own or passage.severity or DEFAULT_SEVERITY
    if approved and severity == "blocker":
        # An approval speaks of a blocker only to say that it is gone.
        return None
    if severity == "major" and (approved or passage.severity in ("minor", "note")):
        severity = "minor"
    elif severity == "major" and passage.severity == "blocker":
        severity = "blocker"
    candidate = _made(passage.lead, body, passage.first, severity)
    return (
        candidate._replace(anchor=place_within(passage.path, body)) if passage.path else candidate
    )


def _made(lead: str, body: str, source_line: int, severity: str) -> Candidate:
    prose = "\n".join(line for _, line, code in marked_lines(body.split("\n")) if not code)
    repro = _REPRO_FIELD.search(prose)
    rest = _MARKER.sub("", prose.partition("\n")[2].lstrip(), count=1)
    title = (
        _title(lead)
        or _title(rest.partition("\n\n")[0].replace("\n", " "))
        or title_of(lead or body)
    )
    place = place_in(prose) or place_in(body)
    return Candidate(title, body, severity, place, source_line, repro[1] if repro else "")


def _own_severity(lead: str, body: str) -> str | None:
    """Only marks count: "the high-water mark is too low" says nothing of severity."""
    if (field := _SEVERITY_FIELD.search(body)) and (stated := cues.severity_in(field[1][:40])):
        return stated
    words = cues.plain(lead)
    if lead.startswith("|"):
        marks = [cell for cell in words.split("|") if len(cell.split()) <= 2]
    else:
        first = cues.opening(words)[0]
        marks = [
            first,
            cues.opening(words[len(first) :])[0],
            *_BRACKETED.findall(words.partition(". ")[0] if len(words) > 150 else words),
        ]
    return cues.severity_in(lead.lstrip("* ")[:1] + " " + " ".join(marks).replace("`", ""))


def _title(lead: str) -> str:
    if lead.startswith("|"):
        lead = max(lead.split("|"), key=lambda cell: len(cell.split()))
    bold, closed, _ = lead[2:].partition("**") if lead.startswith("**") else ("", "", "")
    for text in (bold if closed and len(bold.split()) > 3 else "", lead):
        words = cues.unadorned(text.removeprefix("[ ] "))
        for _ in range(2):
            words = words[cues.opening(words).end() :]
        words = _SENTENCE_END.split(without_leading_place(words), maxsplit=1)[0].strip(" :")
        if words:
            return title_of(words)
    return ""


def _has_words(root: Section) -> bool:
    return any(block.text or block.kind == "code" for block in root.all_blocks())


def _lines_in(found: list[Candidate]) -> set[int]:
    return {c.source_line + at for c in found for at in range(c.body.count("\n") + 1)}


def _from_block(block: Block, lines: list[str], severity: str) -> Candidate:
    body = "\n".join(lines[block.first - 1 : block.last])
    return _made(gist(block), body, block.first, severity)


def _demands(root: Section, lines: list[str], found: list[Candidate]) -> list[Candidate]:
    """What the prose around the findings asks for by itself."""
    is_explained = any(blocks_approval(candidate.severity) for candidate in found)
    demands = loose_demands(root, _lines_in(found), is_explained)
    return [_from_block(block, lines, severity) for block, severity in demands]


def _afterthoughts(root: Section, lines: list[str], taken: set[int]) -> list[Candidate]:
    """As in "Looks good, but please close the file": a short approval that still asks."""
    prose = [block for block in root.all_blocks() if block.text]
    if root.children or len(prose) > 12:
        return []
    wishes = [block for block in prose if block.first not in taken and cues.wishes(block.text)]
    if taken:
        wishes = [block for block in wishes if any(map(cues.wishes, own_sentences(block)))]
    return [_from_block(block, lines, "minor") for block in wishes]


def _whole(root: Section, lines: list[str]) -> Candidate:
    """A request that cannot be split. It starts at the first paragraph that finds fault."""
    blocks = [block for block in root.all_blocks() if block.text]
    prose = [
        b
        for b in blocks
        if b.kind != "heading" and not (_METADATA.match(b.text) and len(b.text) < 100)
    ]
    faults = [b for b in prose if cues.complains(b.text) or cues.asks(b.text)]
    body = "\n".join(lines[root.heading.first :]).strip() or "\n".join(lines).strip()
    if opener := next(iter(faults or prose or blocks), None):
        start = next(
            n for n, line in enumerate(lines, 1) if n > root.heading.first and line.strip()
        )
        whole = _made(gist(opener), body, opener.first, DEFAULT_SEVERITY)
        return whole._replace(lead_in=opener.first - start)
    first = next(number for number, line in enumerate(lines, 1) if line.strip())
    return _made("", body, first, DEFAULT_SEVERITY)
