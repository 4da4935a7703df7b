"""Work done between keys, so that the next page is coloured and painted before it is asked for."""

import asyncio
from collections.abc import Iterator

from rereview.widgets.diffs.section import Section
from rereview.widgets.diffs.syntax import BLOCK, ColouredFile
from rereview.widgets.diffs.view import DiffView
from rereview_core.diffs.rows import Code
from rereview_core.errors import RereviewError
from rereview_core.text import visible

_PAUSE = 0.02  # Lets the frame that someone is waiting for go first.
_PAGES_COLOURED = 4
_LINES_AT_ONCE = 4

Job = tuple[Section, ColouredFile, int]


class Lookahead:
    def __init__(self, view: DiffView) -> None:
        self._view = view
        self._busy = False
        self._warned = False
        self._done: object = None

    def wake(self) -> None:
        if not self._busy and self._done != self._window():
            self._busy = True
            self._view.run_worker(self._work, group="diff-lookahead")  # type: ignore[arg-type]

    def _window(self) -> object:
        return self._view.revision, self._view.port.slots[:1], self._view.painter.column

    async def _work(self) -> None:
        try:
            while self._done != (window := self._window()):
                await asyncio.sleep(_PAUSE)
                await self._prepare(window)
        finally:
            self._busy = False

    async def _prepare(self, window: object) -> None:
        """Gives way as soon as the window moves, though not before one job is done."""
        view = self._view
        if view.port.slots:
            for job in list(dict.fromkeys(self._jobs())):
                await self._colour(*job)
                if window != self._window():
                    return
            for count, slot in enumerate(view.port.around(), 1):
                view.prepare(slot)
                if not count % _LINES_AT_ONCE:
                    await asyncio.sleep(0.001)
                    if window != self._window():
                        return
        self._done = window

    async def _colour(self, section: Section, source: ColouredFile, block: int) -> None:
        source.blocks.add(block)
        try:
            await asyncio.to_thread(source.colour, section.diff.contents, block)
        except RereviewError as error:
            if not self._warned:
                message = f"No syntax colours: {visible(error.message)}"
                self._view.notify(message, severity="warning", markup=False)
            self._warned = True
        section.revision += 1
        sections, slots = self._view.document.sections, self._view.port.slots
        if slots and section in sections[slots[0].place.file : slots[-1].place.file + 1]:
            self._view.refresh()

    def _jobs(self) -> Iterator[Job]:
        """From the top of the window down, then the start of the next file, then upward."""
        port, sections = self._view.port, self._view.document.sections
        file, row = top = port.slots[0].place
        left = port.height * _PAGES_COLOURED
        while left > 0 and file < len(sections):
            yield from _uncoloured(sections[file], slice(row, row + left))
            left -= len(sections[file].rows) - row
            file, row = file + 1, 0
        for section in sections[top.file + 1 : top.file + 2]:
            yield from _uncoloured(section, slice(port.height))
        yield from _uncoloured(sections[top.file], slice(max(0, top.row - port.height), top.row))
        if top.file and top.row < port.height:
            yield from _uncoloured(sections[top.file - 1], slice(-port.height, None))


def _uncoloured(section: Section, rows: slice) -> Iterator[Job]:
    if section.file.unreviewed:
        return
    code = [row for row in section.rows[rows] if isinstance(row, Code)]
    new = {(row.new.new - 1) // BLOCK for row in code if row.new}
    old = {(row.old.old - 1) // BLOCK for row in code if row.old and row.edit}
    for source, blocks in ((section.new, new), (section.old, old)):
        yield from ((section, source, block) for block in sorted(blocks - source.blocks))
