"""The reviewer's corrections to a split, before it is recorded."""

from collections.abc import Container, Sequence

from rereview_core.errors import BadInput
from rereview_core.imports.model import Candidate
from rereview_core.imports.prose.candidates import candidate_from
from rereview_core.imports.prose.outline import outline
from rereview_core.review.severity import DEFAULT_SEVERITY, gravest


def passage_at(source: Sequence[str], line: int, taken: Container[int]) -> Candidate:
    """A finding from text that was left out: the paragraph, item or section that starts there."""
    if not (1 <= line <= len(source) and source[line - 1].strip()):
        raise BadInput("bad-split", f"Line {line} holds no text. Choose one that does.")
    end = next((number for number in range(line, len(source) + 1) if number in taken), None)
    root = outline(list(source[: end - 1] if end else source), line - 1)
    last = root.children[0].last if root.children else line
    return candidate_from("\n".join(source[line - 1 : last]), line, DEFAULT_SEVERITY)


def split_at(candidate: Candidate, index: int) -> tuple[Candidate, Candidate]:
    """Two findings, the second starting at line `index` of the body, counted from 0."""
    lines = candidate.body.split("\n")
    upper, lower = "\n".join(lines[:index]), "\n".join(lines[index:])
    if index <= 0 or not (upper.strip() and lower.strip()):
        raise BadInput(
            "bad-split", "A split needs text on both sides. Choose a later line of the finding."
        )
    top = candidate.source_line - candidate.lead_in
    start = top + index + len(lower) - len(lower.lstrip("\n"))
    second = candidate_from(lower, start, candidate.severity)
    first = candidate_from(upper, candidate.source_line, candidate.severity)
    # The place stays with the half that names it, or with the first if neither does.
    anchor = first.anchor if candidate.anchor == second.anchor else candidate.anchor
    repro = "" if candidate.repro == second.repro else candidate.repro
    if index <= candidate.lead_in:
        # The title came from the lower half.
        return first._replace(source_line=top), second
    return candidate._replace(body=upper.rstrip(), anchor=anchor, repro=repro), second


def merge(candidates: Sequence[Candidate]) -> Candidate:
    """One finding under the first title, with every text, and the gravest severity."""
    first, *rest = candidates
    anchor = next((c.anchor for c in candidates if c.anchor and c.anchor.first), first.anchor)
    parts = [_with_place(first, anchor != first.anchor), *(_in_full(c) for c in rest)]
    return first._replace(
        body="\n\n".join(filter(None, parts)),
        severity=gravest(*(candidate.severity for candidate in candidates)),
        anchor=anchor,
        repro=next((candidate.repro for candidate in candidates if candidate.repro), ""),
    )


def _in_full(candidate: Candidate) -> str:
    says_title = candidate.title.rstrip("…") in " ".join(candidate.body.replace("**", "").split())
    parts = ["" if says_title else candidate.title, _with_place(candidate, True)]
    return "\n\n".join(filter(None, parts))


def _with_place(candidate: Candidate, is_needed: bool) -> str:
    anchor = candidate.anchor
    if is_needed and anchor and anchor.path.rpartition("/")[2] not in candidate.body:
        return f"{candidate.body}\n\nAt {anchor}.".strip()
    return candidate.body
