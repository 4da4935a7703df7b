"""`demo`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, Span
from rereview.scenarios.markdown import readable_rows, without_marks
from rereview.scenarios.playing import played
from rereview.scenarios.sandbox import sandbox
from rereview.scenarios.script import Scenario, all_scenarios, find_scenario
from rereview.scenarios.steps import MARKS, Kind, Step
from rereview.workspace.trust.keys import state_home
from rereview_core.canonical import Json
from rereview_core.text import source_lines

_STYLES: dict[Kind, str] = {
    "command": "cyan",
    "prompt": "dim",
    "refusal": "yellow",
    "alarm": "bold red",
}


def declare_demo(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scenario", nargs="?", metavar="SCENARIO", help="its name or number (default: choose one)"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--list", action="store_true", help="name the scenarios")
    mode.add_argument(
        "--print", action="store_true", help="play it as text (with no SCENARIO, the first)"
    )
    parser.epilog = examples("rereview demo", "rereview demo resumed-worker --print")


def do_demo(args: Namespace) -> Reply:
    scenario = None if args.scenario is None else find_scenario(args.scenario)
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty() and not args.json
    if args.list or not (on_terminal or scenario or args.print):
        return _list()
    if args.print or not on_terminal:
        return _print(scenario or all_scenarios()[0])
    from rereview.screens.app import RereviewApp
    from rereview.screens.demo.player import DemoScreen

    # Even the layout that the app remembers goes to the sandbox.
    with sandbox():
        exit_code = RereviewApp(lambda: DemoScreen(scenario), state_home()).run_in_terminal()
    return Reply({}, "", exit_code=exit_code)


def _list() -> Reply:
    numbered = list(enumerate(all_scenarios(), 1))
    width = max(len(scenario.name) for _, scenario in numbered)
    rows = [f"{number:>2}  {s.name:<{width}}  {s.title}" for number, s in numbered]
    data = [{"number": number, "name": s.name, "title": s.title} for number, s in numbered]
    return Reply({"scenarios": data}, "\n".join(rows))


def _print(scenario: Scenario) -> Reply:
    with played(scenario) as (_, steps):
        told = [*map(_as_json, steps)]
    data = {
        "name": scenario.name,
        "title": scenario.title,
        "steps": told,
        "lesson": scenario.lesson,
    }
    lesson = Span(f"\n{without_marks(scenario.lesson)}\n", "bold green")
    return Reply(data, [Span(f"{scenario.title}\n", "bold"), *_told(steps), lesson])


def _as_json(step: Step) -> Json:
    return {
        "narration": step.narration,
        "lines": [line._asdict() for line in step.lines],
        "warnings": [warning.as_json() for warning in step.warnings],
        "refusals": step.refusals,
    }


def _told(steps: Sequence[Step]) -> Iterator[Span]:
    for number, step in enumerate(steps, 1):
        yield Span(f"\n{number}/{len(steps)}  {without_marks(step.narration)}\n\n", "bold")
        for side, kind, text in step.lines:
            who = side if kind in ("command", "deed") else ""
            rows = (
                [row for _, row in readable_rows(text)] if kind == "prompt" else source_lines(text)
            )
            for row in rows:
                yield Span(f"{who:>10} {MARKS[kind]} {row}".rstrip() + "\n", _STYLES.get(kind, ""))
                who = ""
        for warning in step.warnings:
            yield Span(f"  {warning}\n", "bold red")
