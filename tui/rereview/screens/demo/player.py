"""The list of scenarios, and the player that shows one step by step."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from rereview.scenarios.frames import Frame
from rereview.scenarios.playing import Performance
from rereview.scenarios.script import Scenario, all_scenarios
from rereview.scenarios.stage import WORKER, Stage
from rereview.scenarios.steps import Step
from rereview.screens.base.page import Page
from rereview.screens.demo.reel import Reel
from rereview.widgets.base.bars import TitleBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import line, stacked
from rereview.widgets.base.sides import Side
from rereview.widgets.demo.picture import Picture
from rereview.widgets.demo.player_text import (
    keys_pressed,
    progress,
    sentence,
    transcript,
    worker_side,
)
from rereview_core.errors import RereviewError

_INTRODUCTION = (
    "Each scenario plays the real app in a scratch repository, and touches nothing of yours. "
    "Watch it or step through it, and take over wherever you like. Start with the first."
)
# The width from which the app still has 80 columns beside the terminals.
_SIDE_BY_SIDE = 122
_SMALLEST = (80, 19)
_LAST_FRAME = 1_000
_SECONDS_A_FRAME = 1.1
_LEAST_REST = 3.5
_CHARACTERS_A_SECOND = 16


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
    """The story's words come from a quick run by commands, and its pictures from a run by keys."""

    SCOPES = ("player", *Page.SCOPES)
    DEFAULT_CSS = """
    PlayerScreen #narration {
        height: 3; padding: 0 2; background: $primary 22%; content-align: left middle;
    }
    PlayerScreen #sides { height: 1fr; }
    PlayerScreen #app {
        width: 1fr; border: heavy $foreground 40%; border-title-color: $text-primary;
    }
    PlayerScreen #terminals { width: 30%; min-width: 40; }
    PlayerScreen #typed { height: auto; max-height: 50%; }
    PlayerScreen #pressed { height: 1; padding: 0 1; }
    PlayerScreen #lesson { height: auto; padding: 0 2; background: $success 22%; }
    PlayerScreen.narrow #app { border: none; }
    PlayerScreen.narrow #terminals { width: 1fr; }
    PlayerScreen.narrow #lesson, PlayerScreen.low #narration { padding: 0 1; }
    PlayerScreen.low #narration { height: 2; }
    """

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self._scenario = scenario
        self._performance = Performance(scenario)
        self._steps: list[Step] = []
        self._complete = self._taking_over = False
        # It may be ahead of the steps that have been acted out so far.
        self._wanted = 0
        self._reel = Reel(self, scenario, self._performance.scratch, self._frames_came)
        self._frame, self._rolling, self._automatic = 0, True, True
        # In a narrow terminal: the user has asked for the side that the frame does not show.
        self._flipped = False
        self._next_move: Timer | None = None
        self._title, self._picture = TitleBar(), Picture()
        self._narration = Static(line("Setting up…", "$text-muted"), id="narration")
        self._app_side = Vertical(self._picture, id="app")
        self._worker, self._typed = Side(), Side()
        self._terminals = Vertical(self._worker, self._typed, id="terminals")
        self._pressed, self._lesson = Static(id="pressed"), Static(id="lesson")

    def compose(self) -> ComposeResult:
        self._typed.id, self._typed.display, self._lesson.display = "typed", False, False
        yield from (self._title, self._narration)
        yield Horizontal(self._app_side, self._terminals, id="sides")
        yield from (self._pressed, self._lesson, KeyBar())

    def on_mount(self) -> None:
        self._title.show(line(self._scenario.title, "bold"))
        self._worker.focus()
        self.perform(self._performance.next_step, self._add, self._break_off)
        self.app.theme_changed_signal.subscribe(self, lambda _: self._fit())
        self._fit()

    def on_unmount(self) -> None:
        self._close()

    def on_resize(self) -> None:
        self._fit()

    def on_screen_resume(self) -> None:
        self._draw()

    def action_back(self) -> None:
        # First, so that the screen below wakes up in the user's own environment.
        if not self.is_first_page:
            self._close()
        super().action_back()

    @binding("right,l,space", "Go one step on", "next")
    def action_later(self) -> None:
        if not self._is_last:
            self._go(self._wanted + 1, rolling=True)

    @binding("left,h", "Go one step back", "previous")
    def action_earlier(self) -> None:
        self._go(self._at - 1)

    @binding("p", "Play by itself, or pause", "play/pause")
    def action_autoplay(self) -> None:
        if self._is_last and not self._rolling:
            self._go(0, rolling=True, automatic=True)
        else:
            self._automatic = self._rolling = not self._automatic
            self._draw()

    @binding("full_stop", "Go to the next moment of this step", call=("next_frame", 1))
    @binding("comma", "Go to the moment before", call=("previous_frame", -1))
    def _nudge(self, distance: int) -> None:
        self._automatic = self._rolling = self._flipped = False
        self._frame = max(0, min(self._frame, len(self._frames) - 1) + distance)
        self._draw()

    @binding(
        "enter",
        "Take over in the real desk, on a copy of this step",
        "take over",
        when="_has_review",
    )
    def action_take_over(self) -> None:
        if self._has_review and not self._taking_over:
            self._taking_over, self._automatic = True, False
            self.shell.tell("Making a copy of this step for you…")
            work = partial(self._performance.stage_after, self._at + 1)
            self.perform(work, self._open_desk, self._break_off)

    @binding("tab", "Show or scroll the other side", "other side")
    def action_switch_pane(self) -> None:
        if self.has_class("narrow"):
            self._automatic, self._rolling, self._flipped = False, False, not self._flipped
            self._draw()
        else:
            self.focus_next()

    @binding("g,home", "Go to the first step", call=("first", 0))
    @binding("G,end", "Go to the last step", call=("last", 1_000))
    def _go(self, step: int, *, rolling: bool = False, automatic: bool = False) -> None:
        """Unless it is `rolling`, the step is shown as it ends."""
        self._wanted = max(0, min(step, len(self._steps) - 1) if self._complete else step)
        self._frame = 0 if rolling else _LAST_FRAME
        self._rolling, self._automatic, self._flipped = rolling, automatic, False
        self._draw()

    @property
    def _has_review(self) -> bool:
        return bool(self._steps and self._steps[self._at].review)

    @property
    def _at(self) -> int:
        return max(0, min(self._wanted, len(self._steps) - 1))

    @property
    def _is_last(self) -> bool:
        return self._complete and self._at == len(self._steps) - 1

    @property
    def _frames(self) -> Sequence[Frame]:
        return self._reel.frames_of(self._at)

    def _close(self) -> None:
        self._reel.close()
        self._performance.close()

    def _fit(self) -> None:
        """The app is filmed at the size that it has here, so its own layout applies."""
        width, height = self.app.size
        narrow, low = width < _SIDE_BY_SIDE, height < 30
        self.set_class(narrow, "narrow")
        self.set_class(low, "low")
        border = 0 if narrow else 2
        width -= border + (0 if narrow else max(40, width * 3 // 10))
        height -= border + (5 if low else 6)
        theme = "dark" if self.app.current_theme.dark else "light"
        self._reel.make_for((max(width, _SMALLEST[0]), max(height, _SMALLEST[1])), theme)
        self.call_after_refresh(self._draw)

    def _add(self, step: Step | None) -> None:
        if step is None:
            self._complete, self._wanted = True, self._at
        else:
            self._steps.append(step)
            self.perform(self._performance.next_step, self._add, self._break_off)
        if self._wanted >= len(self._steps) - 1:
            self._draw()
        else:
            self._draw_title()

    def _frames_came(self, step: int) -> None:
        if step == self._at:
            self._draw()

    def _break_off(self, error: RereviewError) -> None:
        self._taking_over = False
        self.refused(error)

    def _open_desk(self, stage: Stage | None) -> None:
        self._taking_over = False
        self.app.clear_notifications()
        if stage and self.is_active:
            self.open("desk", stage.reviewer, stage.name)

    def _plan_next_move(self) -> None:
        if self._next_move:
            self._next_move.stop()
        frames = self._frames
        if not frames or not self.is_active:
            return
        if self._frame < len(frames) - 1 and self._rolling:
            self._next_move = self.set_timer(_SECONDS_A_FRAME, self._roll)
        elif self._frame >= len(frames) - 1 and self._automatic and not self._is_last:
            # The narration has been there to read while the frames went by.
            reading = len(self._steps[self._at].narration) / _CHARACTERS_A_SECOND
            rest = max(_LEAST_REST, reading - (len(frames) - 1) * _SECONDS_A_FRAME)
            self._next_move = self.set_timer(rest, self._play_on)

    def _roll(self) -> None:
        self._frame += 1
        self._draw()

    def _play_on(self) -> None:
        if self.is_active:
            self._go(self._at + 1, rolling=True, automatic=True)

    def _draw_title(self) -> None:
        state = "playing" if self._automatic and not self._is_last else ""
        place = line(f"  {self._at + 1}/{len(self._steps) if self._complete else '…'}")
        right = progress(self._steps, self._at) + place
        title = line(self._scenario.title, "bold")
        if not self.has_class("narrow"):
            right = line(f"{state}  ", "$text-muted") + right
        elif title.cell_length + right.cell_length + 4 > self.size.width:
            right = place
        self._title.show(title, right)

    def _draw(self) -> None:
        if not self._steps or self.closing.is_set():
            return
        step, frames = self._steps[self._at], self._frames
        self._reel.want(self._at + 1)
        frame = frames[min(self._frame, len(frames) - 1)] if frames else None
        ended = bool(frames) and self._frame >= len(frames) - 1
        self._rolling = self._rolling and not ended
        self._draw_title()
        self._narration.update(sentence(step.narration, "bold"))
        self._draw_sides(step, frame)
        self._lesson.display = ended and self._is_last and bool(self._scenario.lesson)
        self._lesson.update(sentence(self._scenario.lesson, "bold"))
        self._pressed.display = not self._lesson.display
        if frame:
            self._pressed.update(keys_pressed(frame.strokes, self.size.width - 2))
        else:
            self._pressed.update(line("The app is on its way to this step…", "$text-muted"))
        self.update_hints()
        self._plan_next_move()

    def _draw_sides(self, step: Step, frame: Frame | None) -> None:
        narrow, lines = self.has_class("narrow"), frame.lines if frame else ()
        in_terminal = bool(frame and frame.in_terminal) != self._flipped
        self._app_side.display = not (narrow and in_terminal)
        self._terminals.display = not narrow or in_terminal
        self._picture.show(frame.rows if frame else ())
        self._app_side.border_title = f"You, in the app: {frame.screen}" if frame else ""
        width = (self.size.width if narrow else max(40, self.size.width * 3 // 10)) - 5
        said = worker_side(self._steps[: self._at], lines, width)
        if narrow and step.warnings and not any(told.kind == "prompt" for told in lines):
            red = (line(str(warning), "bold $text-error") for warning in step.warnings)
            said = stacked([*red, said], gap=1)  # The app, which shows them, is out of sight.
        self._worker.show(line(f"The coding agent, {WORKER}"), said)
        typed = [told for told in lines if told.side == "reviewer"]
        self._typed.display = bool(typed)
        self._typed.show(line("You, in a terminal"), transcript(typed, width))
        if self._terminals.display and self.focused not in (self._worker, self._typed):
            self._worker.focus()
