"""What `finding import` prints, before and after recording."""

from collections.abc import Iterator

from rereview.actions.imports.preview import DROPPED, OUTSIDE, Item, Preview
from rereview.actions.imports.recording import Imported, tally
from rereview.commands.base.reply import Span
from rereview.results.imports import still_absent
from rereview_core.imports.claims import GRAVER
from rereview_core.imports.model import AROUND
from rereview_core.text import counted, listed, visible_line

_MOST_RESULTS = 50
_STYLES = {"blocker": "bold red", "major": "red", "minor": "yellow", "note": "dim"}


def import_text(preview: Preview, imported: Imported | None) -> list[Span]:
    items = preview.items
    verb = "Imported" if imported else "Would import"
    heading = visible_line(f"{verb} {tally(items)} from {preview.origin}.")
    rows = [
        span
        for number, item in enumerate(items, 1)
        for span in _row(preview, number, item, imported)
    ]
    notes = (Span(f"{visible_line(note)}\n") for note in _notes(preview, imported))
    return [Span(f"{heading}\n", "bold"), *rows, *_set_aside(preview, imported), *notes]


def _row(preview: Preview, number: int, item: Item, imported: Imported | None) -> list[Span]:
    candidate = item.candidate
    name = str(number)
    if imported:
        name = "-" if item.dropped else imported.findings[item].label
    facts = [
        str(candidate.anchor or ""),
        "" if imported else f"source line {candidate.source_line}",
    ]
    below = visible_line(" · ".join(filter(None, [*facts, preview.fate(item)])))
    return [
        Span(f"{name:>5}  "),
        Span(f"{candidate.severity:<9}", _STYLES[candidate.severity]),
        Span(f"{visible_line(candidate.title)}\n"),
        Span(f"{'':16}{below}\n" if below else "", "dim"),
    ]


def _set_aside(preview: Preview, imported: Imported | None) -> Iterator[Span]:
    """A dry run lists all of it. Afterwards a count will do, as the worker gets the whole text."""
    passages = [passage for passage in preview.set_aside if passage.why not in (AROUND, DROPPED)]
    if not passages or (imported and not preview.is_prose):
        return
    if imported:
        count = counted(len(passages), "other passage")
        yield Span(f"Set aside: {count}, which --dry-run lists. The worker gets the whole text.\n")
        return
    yield Span("Set aside, by source line. --raise LINE makes one a finding.\n", "bold")
    for passage in passages if preview.is_prose else passages[:_MOST_RESULTS]:
        yield Span(f"{passage.line:>5}  {visible_line(preview.words_of(passage))}\n")
        yield Span(f"{'':7}{passage.why}\n", "dim")


def _notes(preview: Preview, imported: Imported | None) -> Iterator[str]:
    if preview.left_out:
        wider = " --all-lines takes the whole scan." if OUTSIDE in preview.left_out else ""
        yield f"Left out: {preview.left_out_in_words()}.{wider}"
    for label, claim in preview.claims.items():
        yield f"It says that {label} is {claim.status}. That is noted there, and decides nothing."
    yield from _repeat_notes(preview, imported)
    if imported and imported.fixed:
        yield f"Fixed, on this scan's evidence: {listed(f.label for f in imported.fixed)}."
    if absent := still_absent(preview, imported):
        yield (
            f"No longer reported, and still open: {listed(absent)}. To close them on this scan's "
            "evidence, import it with --fixed absent --assessor NAME."
        )


def _repeat_notes(preview: Preview, imported: Imported | None) -> Iterator[str]:
    assess = f"rereview assess {preview.review.name}"
    for number, item in enumerate(preview.items, 1):
        if item.dropped or not (label := item.repeats or item.resembles):
            continue
        closing = preview.by_label[label].closing
        if item.repeats and closing and closing.transition == "fixed":
            yield f"{label} was closed as fixed. If it is back: {assess} {label} reopened."
        elif item.repeats and preview.news(item).startswith(GRAVER):
            amend = f"rereview finding amend {preview.review.name} {label}"
            yield f"To make {label} graver too: {amend} --severity {item.candidate.severity}"
        elif not item.repeats and imported:
            new = imported.findings[item].label
            close = f"withdrawn --note 'Repeats {label}'" if closing else f"superseded --by {label}"
            yield f"If {new} does repeat {label}: {assess} {new} {close} --assessor NAME"
        elif not item.repeats:
            yield f"If {number} does repeat {label}, add --repeat {number}={label}."
