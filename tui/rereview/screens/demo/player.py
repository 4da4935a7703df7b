"""The demo: a list of scenarios, and the player that steps through one."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from rereview.scenarios.playing import Performance
from rereview.scenarios.script import Scenario, all_scenarios
from rereview.scenarios.stage import Stage
from rereview.scenarios.steps import Step
from rereview.screens.base.page import Page
from rereview.widgets.base.bars import TitleBar, WarningBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import line
from rereview.widgets.base.sides import Side
from rereview.widgets.demo.player_text import progress, reviewer_side, worker_side
from rereview_core.errors import RereviewError

_INTRODUCTION = (
    "Each scenario runs the real product in a scratch repository, and touches nothing of yours. "
    "Step through it, and take over in the desk wherever you like."
)


class DemoScreen(Page):
    """With `first`, that scenario starts at once; leaving it comes back here."""

    SCOPES = ("demo", *Page.SCOPES)
    DEFAULT_CSS = """
    DemoScreen #choice { height: 1fr; align: center middle; }
    DemoScreen #introduction { max-width: 84; padding: 0 2 1 2; }
    DemoScreen #scenarios {
        max-width: 84; height: auto; max-height: 75%; background: $background;
        border: round $primary; border-title-color: $text-primary;
    }
    """

    def __init__(self, first: Scenario | None = None) -> None:
        super().__init__()
        self._first = first
        self._all = all_scenarios()
        self._title = TitleBar()
        self._rows: RowList[Scenario] = RowList(self._draw, id="scenarios")

    def compose(self) -> ComposeResult:
        yield self._title
        yield Vertical(Static(line(_INTRODUCTION), id="introduction"), self._rows, id="choice")
        yield KeyBar()

    def on_mount(self) -> None:
        self._title.show(line("rereview demo", "bold"))
        self._rows.border_title = "Scenarios"
        self._rows.show(self._all, lambda scenario: scenario == self._first)
        if self._first:
            self.call_after_refresh(self.action_play)

    def on_row_list_chosen(self) -> None:
        self.action_play()

    @binding("enter", "Play the scenario", "play")
    def action_play(self) -> None:
        if self.is_active and (scenario := self._rows.current):
            self.app.push_screen(PlayerScreen(scenario))

    @binding("j", "Next scenario", call=("down", 1))
    @binding("k", "Previous scenario", call=("up", -1))
    def _move(self, distance: int) -> None:
        self._rows.move(distance)

    def _draw(self, scenario: Scenario, width: int) -> Content:
        left = line(f"{self._all.index(scenario) + 1:>2}  ", "$text-muted") + line(scenario.title)
        gap = width - left.cell_length - len(scenario.name) - 1
        return left + line(" " * gap + scenario.name, "$text-muted") if gap > 1 else left


class PlayerScreen(Page):
    SCOPES = ("player", *Page.SCOPES)
    DEFAULT_CSS = """
    PlayerScreen #narration { min-height: 3; padding: 1 2; background: $primary 12%; }
    PlayerScreen.low #narration { min-height: 2; padding: 0 1; }
    """

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self._scenario = scenario
        self._performance = Performance(scenario)
        self._steps: list[Step] = []
        self._complete = self._taking_over = False
        # It may be ahead of the steps that have been acted out so far.
        self._wanted = 0
        self._title, self._warnings = TitleBar(), WarningBar()
        self._narration = Static(line("Setting up…", "$text-muted"), id="narration")
        self._reviewer, self._worker = Side(), Side()

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._narration
        yield Horizontal(self._reviewer, self._worker)
        yield self._warnings
        yield KeyBar()

    def on_mount(self) -> None:
        self._title.show(line(self._scenario.title, "bold"))
        self._worker.focus()
        self.perform(self._performance.next_step, self._add, self._break_off)

    def on_unmount(self) -> None:
        self._performance.close()

    def on_resize(self) -> None:
        self.set_class(self.size.height < 30, "low")
        self.call_after_refresh(self._draw)

    def action_back(self) -> None:
        # First, so that the screen below wakes up in the user's own environment.
        if not self.is_first_page:
            self._performance.close()
        super().action_back()

    @binding("right,l,space", "Go one step on", "next")
    def action_later(self) -> None:
        self._go(self._wanted + 1)

    @binding("left,h", "Go one step back", "previous")
    def action_earlier(self) -> None:
        self._go(self._at - 1)

    @binding(
        "enter",
        "Take over in the real desk, on a copy of this step",
        "take over",
        when="_has_review",
    )
    def action_take_over(self) -> None:
        if self._has_review and not self._taking_over:
            self._taking_over = True
            self.shell.tell("Making a copy of this step for you…")
            work = partial(self._performance.stage_after, self._at + 1)
            self.perform(work, self._open_desk, self._break_off)

    @binding("tab", "Scroll the other side", "side")
    def action_switch_pane(self) -> None:
        self.focus_next()

    @binding("g,home", "Go to the first step", call=("first", 0))
    @binding("G,end", "Go to the last step", call=("last", 1_000))
    def _go(self, step: int) -> None:
        self._wanted = max(0, min(step, len(self._steps) - 1) if self._complete else step)
        self._draw()

    @property
    def _has_review(self) -> bool:
        return bool(self._steps and self._steps[self._at].review)

    @property
    def _at(self) -> int:
        return max(0, min(self._wanted, len(self._steps) - 1))

    def _add(self, step: Step | None) -> None:
        if step is None:
            self._complete, self._wanted = True, self._at
        else:
            self._steps.append(step)
            self.perform(self._performance.next_step, self._add, self._break_off)
        if step and self._wanted >= len(self._steps) - 1:
            self._draw()
        else:
            self._draw_title()

    def _break_off(self, error: RereviewError) -> None:
        self._taking_over = False
        self.refused(error)

    def _open_desk(self, stage: Stage | None) -> None:
        self._taking_over = False
        self.app.clear_notifications()
        if stage and self.is_active:
            self.open("desk", stage.reviewer, stage.name)

    def _draw_title(self) -> None:
        place = line(f"  {self._at + 1}/{len(self._steps) if self._complete else '…'}")
        self._title.show(
            line(self._scenario.title, "bold"), progress(self._steps, self._at) + place
        )

    def _draw(self) -> None:
        if not self._steps:
            return
        so_far = self._steps[: self._at + 1]
        step, width = so_far[-1], self._worker.text_width
        self._draw_title()
        self._narration.update(line(step.narration, "bold"))
        self._reviewer.show(line("Reviewer"), reviewer_side(step, width))
        self._worker.show(line("Worker"), worker_side(so_far, width))
        self._warnings.show(step.warnings)
        self.update_hints()
