"""A review's timeline, with what a worker held beside what was true."""

from functools import partial
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from rereview.actions.handoff.stepping import retrace_review
from rereview.screens.base.page import Page
from rereview.widgets.base.bars import NoticeBar, TitleBar, WarningBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.row_list import FAR, RowList
from rereview.widgets.base.safe import block, line, stacked
from rereview.widgets.base.sides import Side
from rereview.widgets.handoff.stepper_text import LEGEND, STATES, Moment, comparison, draw_moment
from rereview.workspace.context import Workspace
from rereview_core.handoff.delivery import standing_warnings
from rereview_core.handoff.drift.log import workers_of
from rereview_core.handoff.drift.stepping import Aspect, Retrace
from rereview_core.handoff.warnings import FallThrough
from rereview_core.names import same_person
from rereview_core.review.timeline import credited, timeline

_SIDE_BY_SIDE = 130


class _Traced(NamedTuple):
    retrace: Retrace
    moments: list[Moment]
    # Both are the present's.
    warnings: list[FallThrough]
    notices: list[str]


class _View(NamedTuple):
    moment: Moment
    rows: list[Aspect]
    warnings: list[FallThrough]


def _trace(workspace: Workspace, name: str, worker: str | None) -> _Traced:
    retrace, warnings, notices = retrace_review(workspace, name, worker)
    told = [(credited(retrace.review, event), said) for event, said in timeline(retrace.review)]
    told.append(("", "now, with the checkout as it stands"))
    moments = [
        Moment(step, retrace.states[step], *words, retrace.stops.get(step, ""))
        for step, words in enumerate(told)
    ]
    return _Traced(retrace, moments, warnings, notices)


def _view(traced: _Traced, moment: Moment) -> _View:
    present = moment is traced.moments[-1]
    review = traced.retrace.review_at(moment.step)
    warnings = traced.warnings if present else standing_warnings(review)
    return _View(moment, traced.retrace.rows(review, present=present), warnings)


class StepperScreen(Page):
    SCOPES = ("stepper", *Page.SCOPES)
    DEFAULT_CSS = """
    StepperScreen #timeline {
        width: 40%; background: $background;
        border: round $foreground 25%; border-title-color: $text-muted;
    }
    StepperScreen.narrow > Horizontal { layout: vertical; }
    StepperScreen.narrow #timeline { width: 1fr; height: 35%; min-height: 7; }
    """

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self._review = name
        self._worker: str | None = None
        self._traced: _Traced | None = None
        self._shown: _View | None = None
        self._title, self._side = TitleBar(), Side()
        self._warnings, self._notices = WarningBar(), NoticeBar()
        self._rows: RowList[Moment] = RowList(draw_moment, id="timeline")
        self._rows.can_focus = False

    def compose(self) -> ComposeResult:
        yield self._title
        yield Horizontal(self._rows, self._side)
        yield self._notices
        yield self._warnings
        yield KeyBar()

    def on_mount(self) -> None:
        self._rows.border_title = "Timeline"
        self._rows.border_subtitle = LEGEND
        self._title.show(line(self._review, "bold"))
        self.follow_store(self.workspace, self.workspace.store.position())

    def on_screen_resume(self) -> None:
        self.store_changed()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _SIDE_BY_SIDE, "narrow")
        self.call_after_refresh(self._draw)

    def on_row_list_moved(self) -> None:
        if self._traced and (moment := self._rows.current):
            self.perform(partial(_view, self._traced, moment), self._show, latest="view")

    def on_row_list_chosen(self) -> None:
        self.action_desk()

    def store_changed(self) -> None:
        work = partial(_trace, self.workspace, self._review, self._worker)
        self.perform(work, self._take, latest="trace")

    @property
    def _has_other_worker(self) -> bool:
        return bool(self._traced and workers_of(self._traced.retrace.review)[1:])

    @binding("left,h", "Go one event back", "earlier", call=("earlier", -1))
    @binding("right,l", "Go one event on", "later", call=("later", 1))
    @binding("g,home", "Go to the first event", call=("first", -FAR))
    @binding("G,end", "Go to the present", call=("last", FAR))
    def _move(self, distance: int) -> None:
        self._rows.move(distance)

    @binding("d", "Jump to where the worker acted on stale state or was left with it", "stale")
    def action_divergence(self) -> None:
        if not self._traced or not (here := self._rows.current):
            return
        steps = sorted(self._traced.retrace.stops)
        if not steps:
            self.shell.tell(self._traced.retrace.all_clear)
            return
        following = steps.index(here.step) + 1 if here.step in steps else 0
        self._rows.move(steps[following % len(steps)] - here.step)

    @binding("w", "Look from the next worker's side", "worker", when="_has_other_worker")
    def action_worker(self) -> None:
        if not self._traced or not self._has_other_worker:
            self.shell.tell("No other worker has had a handoff.")
            return
        retrace = self._traced.retrace
        workers = workers_of(retrace.review)
        at = next((n for n, name in enumerate(workers) if same_person(name, retrace.worker)), -1)
        self._worker = workers[(at + 1) % len(workers)]
        self.store_changed()

    @binding("enter", "Open the desk as it stood at this step", "desk")
    def action_desk(self) -> None:
        if self._traced and (here := self._rows.current):
            past = self._traced.retrace.review.events
            event = past[here.step].id if here.step < len(past) else None
            self.open("desk", self.workspace, self._review, at_event=event)

    def _take(self, traced: _Traced) -> None:
        here, before = self._rows.current, self._traced
        # Whoever is at the present stays there as events come in.
        stays = here and before and here is not before.moments[-1]
        step = here.step if here and stays else len(traced.moments) - 1
        self._traced = traced
        self._rows.show(traced.moments, lambda moment: moment.step == step)
        self.update_hints()
        self.on_row_list_moved()

    def _show(self, view: _View) -> None:
        self._shown = view
        self._draw()

    def _draw(self) -> None:
        if not self._traced or not self._shown:
            return
        (moment, rows, warnings), traced = self._shown, self._traced
        present = moment.step == len(traced.moments) - 1
        mark, style, words = STATES[moment.state]
        state = line(f"{mark} {traced.retrace.worker} {words}".strip(), style)
        place = line(f"step {moment.step + 1} of {len(traced.moments)}", "$text-muted")
        self._title.show(line(f"{self._review}  ", "bold") + state, place)
        parts = [comparison(rows, self._side.text_width, present=present)]
        if not present and not self.has_class("narrow"):
            parts.insert(0, line(f"{moment.actor} ", "$text-muted") + block(moment.summary))
        if moment.stop:
            parts.insert(0, block(moment.stop, "bold $text-error"))
        elif present and not traced.retrace.stops:
            parts.insert(0, block(traced.retrace.all_clear, "$text-muted"))
        self._side.show(line("Now" if present else f"Step {moment.step + 1}"), stacked(parts, 1))
        self._warnings.show(warnings)
        self._notices.show(traced.notices if present else ())
