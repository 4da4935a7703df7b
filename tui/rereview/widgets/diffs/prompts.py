"""The search line and the lists of places. Imported on first use, to keep start-up short."""

import asyncio
import re
from collections.abc import Callable, Collection, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList

from rereview.widgets.diffs.cells import steady
from rereview.widgets.diffs.search import Search
from rereview_core.diffs.model import Match
from rereview_core.diffs.prose import Heading
from rereview_core.review.anchors import Anchor
from rereview_core.text import counted

_LISTED = 200


class SearchPrompt(ModalScreen[str | None]):
    """One line over the foot of the pane. Being a screen, it keeps the app's keys out of it."""

    DEFAULT_CSS = """
    SearchPrompt { background: transparent; }
    SearchPrompt > Horizontal { height: 1; background: $panel; }
    SearchPrompt Label { color: $text-primary; text-style: bold; padding-left: 1; }
    SearchPrompt Input, SearchPrompt Input:focus { width: 1fr; background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel", show=False),
        Binding("enter", "submit", "Search", show=False, priority=True),
    ]

    def __init__(self, pane: Region, typed: Callable[[str], None], hint: str) -> None:
        super().__init__()
        self._hint = hint
        self._pane = pane
        self._typed = typed

    def compose(self) -> ComposeResult:
        line = Horizontal(Label("/"), Input(placeholder=self._hint, compact=True))
        line.styles.offset = (self._pane.x, self._pane.bottom - 1)
        line.styles.width = self._pane.width
        yield line

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self.is_active:
            self._typed(event.value)

    async def action_submit(self) -> None:
        """Runs before the next key is read, so that an `n` typed ahead is not part of the query."""
        field = self.query_one(Input)
        while field.message_queue_size and field.is_running:
            await asyncio.sleep(0.001)
        self.dismiss(field.value)


class PlacePicker(ModalScreen[Anchor | None]):
    """A list that typing narrows. Subclasses give `matching` and `draw`."""

    NOUN: ClassVar[str]
    DEFAULT_CSS = """
    PlacePicker { align: center top; }
    PlacePicker > Vertical {
        width: 110; max-width: 94%; height: 26; max-height: 85%; margin-top: 2;
        border: round $primary; background: $surface; padding: 0 1;
    }
    PlacePicker Input { margin-bottom: 1; }
    PlacePicker OptionList {
        height: 1fr; background: $surface; text-wrap: nowrap; text-overflow: ellipsis;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel", show=False),
        Binding("down,ctrl+n", "move(1)", "Next", show=False),
        Binding("up", "move(-1)", "Previous", show=False),
    ]

    def __init__(self, heading: str, hint: str) -> None:
        super().__init__()
        self._query = ""
        self._found: list[Anchor] = []
        self._options = OptionList(compact=True)
        self._options.can_focus = False
        self._box = Vertical(Input(placeholder=hint, compact=True), self._options)
        self._box.border_title = Content(heading)

    def matching(self, query: str) -> list[Anchor]:
        raise NotImplementedError

    def draw(self, place: Anchor) -> Content:
        raise NotImplementedError

    def start_at(self, listed: Sequence[Anchor]) -> int:
        return 0

    def compose(self) -> ComposeResult:
        yield self._box

    def on_mount(self) -> None:
        self.list_again()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._query = event.value
        self.list_again()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(self._found[event.option_index])

    def action_move(self, step: int) -> None:
        if self._found:
            self._options.highlighted = ((self._options.highlighted or 0) + step) % len(self._found)

    def list_again(self) -> None:
        found = self.matching(self._query)
        self._found = found[:_LISTED]
        self._options.set_options(map(self.draw, self._found))
        first = 0 if self._query else self.start_at(self._found)
        self._options.highlighted = first if found else None
        cut = f"first {_LISTED} of " if len(found) > _LISTED else ""
        self._box.border_subtitle = cut + counted(len(found), self.NOUN)


class FileFinder(PlacePicker):
    NOUN = "file"

    def __init__(self, changed: Sequence[str]) -> None:
        super().__init__("Go to file", "Part of a path")
        self._changed = frozenset(changed)
        self._paths = list(changed)

    def add_unchanged(self, paths: Sequence[str]) -> None:
        self._paths += [path for path in paths if path not in self._changed]
        self.call_later(self.list_again)

    def matching(self, query: str) -> list[Anchor]:
        return [*map(Anchor, ranked_paths(self._paths, query, self._changed))]

    def draw(self, place: Anchor) -> Content:
        note = "" if place.path in self._changed else "  not changed"
        return Content.assemble(steady(place.path), (note, "dim"))


class Outline(PlacePicker):
    NOUN = "heading"

    def __init__(self, here: Anchor | None) -> None:
        super().__init__("Outline", "Words of a heading")
        self._here = here
        self._headings: dict[Anchor, tuple[Heading, bool]] = {}
        self._several_files = False

    def take(self, headings: Sequence[tuple[str, Heading, bool]]) -> None:
        """Each with its file, and whether the text under it changed."""
        self._headings = {Anchor(path, h.line, h.line): (h, edited) for path, h, edited in headings}
        self._several_files = len({place.path for place in self._headings}) > 1
        self.call_later(self.list_again)

    def matching(self, query: str) -> list[Anchor]:
        return [at for at, (heading, _) in self._headings.items() if _holds(heading.text, query)]

    def start_at(self, listed: Sequence[Anchor]) -> int:
        path, line, _ = self._here or Anchor("")
        above = (
            at for at, place in enumerate(listed) if place.path == path and place.first <= line
        )
        return max(above, default=0)

    def draw(self, place: Anchor) -> Content:
        heading, edited = self._headings[place]
        return Content.assemble(
            (f"{heading.line:>5}  ", "dim"),
            "  " * (heading.level - 1) + steady(heading.text),
            ("  changed" * edited, "$text-warning"),
            (f"  {steady(place.path)}" * self._several_files, "dim"),
        )


class Matches(PlacePicker):
    """The lines of the version that hold a text; those of changed files first."""

    NOUN = "line"

    def __init__(
        self, search: Search, found: Sequence[Match], changed: Collection[str], cut: bool
    ) -> None:
        only = f", the first {len(found):,} lines only" if cut else ""
        heading = f"“{steady(search.query)}” in the whole version{only}"
        super().__init__(heading, "More words, or part of a path")
        self._pattern = search.pattern
        ordered = sorted(found, key=lambda match: match.path not in changed)
        self._lines = {Anchor(path, line, line): text.strip() for path, line, text in ordered}

    def matching(self, query: str) -> list[Anchor]:
        return [at for at, text in self._lines.items() if _holds(f"{at.path} {text}", query)]

    def draw(self, place: Anchor) -> Content:
        text = Content(steady(self._lines[place].expandtabs(1)))
        marked = text.highlight_regex(self._pattern, style="bold underline")
        return Content.assemble((f"{steady(str(place))}  ", "dim"), marked)


def _holds(text: str, query: str) -> bool:
    return all(word in text.casefold() for word in query.casefold().split())


def ranked_paths(paths: Sequence[str], query: str, changed: frozenset[str]) -> list[str]:
    """Paths that hold the query's letters in order: whole in the name, then whole, then apart."""
    wanted = "".join(query.lower().split())
    scattered = re.compile("".join(f"[^{re.escape(c)}]*+{re.escape(c)}" for c in wanted))

    def rank(path: str) -> tuple[bool, bool, bool]:
        lower = path.lower()
        return wanted not in lower.rpartition("/")[2], wanted not in lower, path not in changed

    return sorted((path for path in paths if scattered.match(path.lower())), key=rank)
