"""Making a finding of a passage of prose, and accounting for the lines that are in none."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import groupby

from rereview_core.imports.labels import field_of, is_filler, label_of
from rereview_core.imports.model import AROUND, Candidate, SetAside, title_of
from rereview_core.imports.places import place_in, place_within, without_leading_place
from rereview_core.imports.prose.entries import Entry
from rereview_core.imports.prose.headings import field_kind
from rereview_core.imports.prose.markup import prose_of
from rereview_core.imports.prose.outline import outline
from rereview_core.imports.prose.passages import Passage
from rereview_core.review.severity import DEFAULT_SEVERITY

_REPRO = re.compile(r"(?im)^[ \t>*-]{0,12}repro(?:duce|duction)?\**:\**[ \t]*`([^`\n]+)`\.?$")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?:\.|(?<=\?))(?: |$)")
_BOLD = re.compile(r"\*\*(.+?)\*\*")


def candidate_of(passage: Passage, lines: Sequence[str], last: int) -> Candidate:
    entry, setting = passage.entry, passage.setting
    body = "\n".join(lines[entry.block.first - 1 : last]).rstrip()
    is_remark = setting.role in ("remarks", "advice")
    severity = entry.severity or setting.severity or ("minor" if is_remark else DEFAULT_SEVERITY)
    candidate = _made(entry, body, entry.block.first, severity)
    is_here = not (candidate.anchor and candidate.anchor.first) or re.match(r"`\d", entry.lead)
    if setting.path and is_here:
        return candidate._replace(anchor=place_within(setting.path, entry.block.words))
    return candidate


def candidate_from(text: str, source_line: int, severity: str, lead: str = "") -> Candidate:
    """One finding made of all of `text`; `severity` holds unless the text gives its own."""
    root = outline(text.split("\n"))
    root.text = lead or next((block.text for block in root.walk() if block.text), "")
    entry = Entry(root)
    own = next((Entry(block).severity for block in root.children if block.text), None)
    return _made(entry, text.strip("\n"), source_line, own or entry.severity or severity)


def _made(entry: Entry, body: str, source_line: int, severity: str) -> Candidate:
    prose, below = prose_of(body), [block.text for block in entry.block.walk()][1:]
    told = [text for text in below if field_kind(text) in ("", "finding", "fault")]
    title = next(filter(None, map(_title, [entry.lead, *told[:4]])), "")
    columns = "\n".join(f"{name}: {cell}" for name, cell in entry.block.cells)
    place = place_in(entry.fields.get("place", columns))
    place = place if place and place.first else place_in(prose) or place_in(body)
    repro = _REPRO.search(prose)
    title = title or title_of(entry.lead.replace("**", "")) or title_of(body)
    return Candidate(title, body, severity, place, source_line, repro[1] if repro else "")


def _title(lead: str) -> str:
    """Empty if the words are only a label, a place or the name of a list."""
    if kind := field_kind(lead):
        lead = (field_of(lead) or ("", ""))[1] if kind in ("finding", "fault", "fix") else ""
    lead = without_leading_place(lead)
    bold = _BOLD.match(lead)
    for text in (bold[1] if bold and len(label_of(bold[1]).rest.split()) > 3 else "", lead):
        words = without_leading_place(label_of(text).rest)
        words = _SENTENCE_END.split(words, maxsplit=1)[0].strip(" :")
        is_place = re.match(r"\S+,? (?:lines? \S+)?(?: \(\[link|$)", f"{words} ") and place_in(
            words
        )
        if not (is_filler(words) or is_place):
            return title_of(words)
    return ""


def lines_of(candidate: Candidate, source: Sequence[str]) -> tuple[int, ...]:
    """The numbers of its body's lines; only its first, if the body is no cut of the source."""
    top, body = candidate.source_line - candidate.lead_in, candidate.body.split("\n")
    cut = "\n".join(source[top - 1 : top - 1 + len(body)]) if candidate.body else ""
    is_cut = bool(cut) and cut.strip() == candidate.body.strip()
    return tuple(range(top, top + len(body))) if is_cut else (candidate.source_line,)


def taken_lines(found: Iterable[Candidate], lines: Sequence[str]) -> set[int]:
    return {number for candidate in found for number in lines_of(candidate, lines)}


def set_aside(
    lines: Sequence[str], taken: Container[int], reasons: Iterable[SetAside] = ()
) -> tuple[SetAside, ...]:
    """Every line that says something and is not `taken`, in the passages of `reasons`."""
    owners = {number: one for one in reasons for number in range(one.line, one.end + 1)}
    left = [n for n, line in enumerate(lines, 1) if line.strip() or n in taken]
    runs = groupby(left, lambda number: number in taken or owners.get(number))
    spans = ((owner, list(run)) for owner, run in runs if owner is not True)
    return tuple(SetAside(run[0], run[-1], owner.why if owner else AROUND) for owner, run in spans)
