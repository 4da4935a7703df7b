"""What `finding import` prints, before and after recording."""

from collections.abc import Iterator

from rereview.actions.imports.preview import Item, Preview
from rereview.actions.imports.recording import Imported, tally
from rereview.commands.base.reply import Span
from rereview.results.imports import still_absent
from rereview_core.text import listed, visible_line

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
    return [Span(f"{heading}\n", "bold"), *rows, *notes]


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


def _notes(preview: Preview, imported: Imported | None) -> Iterator[str]:
    if preview.left_out:
        wider = " --all-lines takes the whole scan." if preview.outside else ""
        yield f"Left out: {preview.left_out_in_words()}.{wider}"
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
        elif not item.repeats and imported:
            new = imported.findings[item].label
            close = f"withdrawn --note 'Repeats {label}'" if closing else f"superseded --by {label}"
            yield f"If {new} does repeat {label}: {assess} {new} {close} --assessor NAME"
        elif not item.repeats:
            yield f"If {number} does repeat {label}, add --repeat {number}={label}."
