"""`drift` and `resume`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from rereview.actions.conversation.waiting import waiting_worker
from rereview.actions.handoff.drift import find_drift, prepare_resume
from rereview.actions.log.ledger import load
from rereview.commands.base.common import reply_about, takes_review, takes_worker, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span
from rereview.commands.diffs.text import diff_spans
from rereview.commands.handoff.prompting import prompt_reply
from rereview.results.drift import drift_json, resume_json
from rereview_core.handoff.budget import AGENT_CHARS
from rereview_core.handoff.drift.model import Drift
from rereview_core.handoff.drift.prompt import by_urgency
from rereview_core.text import counted, source_lines, visible_line

_MAX_LINES_AN_ITEM = 40
_MAX_NEWS = 60


def declare_drift(parser: ArgumentParser) -> None:
    takes_review(parser)
    takes_worker(parser)
    parser.epilog = examples(
        "rereview drift upload-retry --worker agent    # exit 3: there is something to act on"
    )


def declare_resume(parser: ArgumentParser) -> None:
    takes_review(parser)
    takes_worker(parser)
    budget = f"print at most this; `wait` brings the rest (default: {AGENT_CHARS:,})"
    parser.add_argument("--max-chars", type=int, default=AGENT_CHARS, metavar="N", help=budget)
    parser.epilog = examples("rereview resume upload-retry --worker agent")


def do_drift(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    review = load(workspace, args.id)
    worker = waiting_worker(workspace, review, args.worker)
    found = find_drift(workspace, review, worker)
    data = drift_json(worker, found.items)
    reply = reply_about(workspace, review, data, list(_report(found.items)), found.notices)
    return reply._replace(exit_code=ATTENTION if data["must_act"] else DONE)


def do_resume(args: Namespace) -> Reply:
    measure = len if args.json else _with_stderr
    workspace = workspace_for(args)
    worker = waiting_worker(workspace, load(workspace, args.id), args.worker)
    delivery, found = prepare_resume(workspace, args.id, worker, args.max_chars, measure)
    notices = found.notices if delivery.checkout.state else []
    return prompt_reply(delivery, resume_json(delivery, found.items), notices)


def _with_stderr(prompt: str) -> int:
    """An agent's shell joins the two streams, and the warnings are in both."""
    return len(prompt) + sum(len(line) for line in prompt.split("\n") if line.startswith("**⚠"))


def _report(items: Sequence[Drift]) -> Iterator[Span]:
    if not items:
        yield Span("no drift")
    elif items[0].kind == "handoff":
        yield Span(visible_line(items[0].mend))
    else:
        urgent, news = by_urgency(items)
        yield Span(f"To act on: {len(urgent) or 'nothing'}\n", "bold red" if urgent else "bold")
        for item in urgent:
            yield from _item(item)
        if news:
            yield Span(f"\nOnly news: {len(news)}\n", "bold")
        for item in news[:_MAX_NEWS]:
            yield from _item(item)
        yield from _rest(len(news) - _MAX_NEWS, "difference")


def _item(item: Drift) -> Iterator[Span]:
    yield Span(f"\n{'!' if item.must_act else '·'} {visible_line(item.heading)}", "bold")
    yield Span(f"  by {visible_line(item.by)}\n" if item.by else "\n", "dim")
    yield Span(f"    then  {visible_line(item.then)}\n    now   {visible_line(item.now)}\n")
    lines = [Span(f"    │ {line}\n", "dim") for line in source_lines(item.detail)]
    lines += diff_spans(source_lines(item.diff), "    │ ")
    yield from lines[:_MAX_LINES_AN_ITEM]
    yield from _rest(len(lines) - _MAX_LINES_AN_ITEM, "line")
    if item.mend:
        yield Span(f"    → {visible_line(item.mend)}\n", "yellow")


def _rest(count: int, noun: str) -> Iterator[Span]:
    if count > 0:
        yield Span(f"    … {counted(count, f'more {noun}')}; --json has all\n", "dim")
