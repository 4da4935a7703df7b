"""Colours the files in view, and then those just beyond it, one job at a time off the UI thread."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from itertools import islice

from rereview.widgets.diff.document import Place
from rereview.widgets.diff.section import Section
from rereview.widgets.diff.syntax import BLOCK, Source
from rereview.widgets.diff.view import DiffView
from rereview_core.diffs.rows import Code
from rereview_core.errors import RereviewError
from rereview_core.text import visible

_PAUSE = 0.02  # Lets a frame be drawn before work that nobody is waiting for.


class Colourist:
    def __init__(self, view: DiffView) -> None:
        self._view = view
        self._busy = False
        self._failed = False

    def wake(self) -> None:
        if not self._busy and self._view.port.slots:
            self._busy = True
            self._view.run_worker(self._work, group="diff-colours")  # type: ignore[arg-type]

    async def _work(self) -> None:
        try:
            await asyncio.sleep(_PAUSE)
            while job := next(self._jobs(), None):
                await self._colour(*job)
        finally:
            self._busy = False

    async def _colour(self, section: Section, source: Source, block: int) -> None:
        source.blocks.add(block)
        try:
            await asyncio.to_thread(source.colour, section.diff.contents, block)
        except RereviewError as error:
            if not self._failed:
                message = f"No syntax colours: {visible(error.message)}"
                self._view.notify(message, severity="warning", markup=False)
            self._failed = True
        section.revision += 1
        sections = self._view.document.sections
        if any(sections[slot.place.file] is section for slot in self._view.port.slots):
            self._view.refresh()

    def _jobs(self) -> Iterator[tuple[Section, Source, int]]:
        document = self._view.document
        for place in self._places():
            section, row = document.sections[place.file], document[place]
            if not isinstance(row, Code) or section.file.unreviewed:
                continue
            for line in row.lines:
                source, number = (section.new, line.new) if line.new else (section.old, line.old)
                if (block := (number - 1) // BLOCK) not in source.blocks:
                    yield section, source, block

    def _places(self) -> Iterator[Place]:
        document, port = self._view.document, self._view.port
        if not (slots := port.slots):
            return
        yield from (slot.place for slot in slots)
        yield from islice(document.walk(slots[-1].place, 1), 3 * port.height)
        yield from islice(document.walk(slots[0].place, -1), port.height)
        if slots[-1].place.file + 1 < len(document.sections):
            yield from islice(document.walk(Place(slots[-1].place.file + 1, 0), 1), port.height)
