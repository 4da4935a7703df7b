"""`wait`, and the wait that follows `submit --wait`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from rereview.actions.conversation.waiting import wait
from rereview.actions.monitor import Monitor
from rereview.commands.base.common import takes_review, takes_worker, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span, write
from rereview.results.conversation import waited_json
from rereview.workspace.context import Workspace
from rereview_core.handoff.budget import AGENT_CHARS

EXITS = "Waiting exits 0 only for an approval, and 3 for every other outcome."


def declare_wait(parser: ArgumentParser) -> None:
    takes_review(parser)
    takes_worker(parser)
    takes_wait_options(parser)
    parser.set_defaults(only_waits=True)
    shown = examples("rereview wait", "rereview wait upload-retry --worker agent --timeout 100")
    parser.epilog = f"{EXITS}\n\n{shown}"


def takes_wait_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--timeout", type=float, metavar="SECONDS", help="give up waiting then (default: never)")
    add(
        "--max-chars",
        type=int,
        metavar="N",
        help=f"print at most this; the next wait brings the rest (default: {AGENT_CHARS:,})",
    )


def do_wait(args: Namespace) -> Reply:
    return wait_reply(workspace_for(args), args.id, args)


def wait_reply(workspace: Workspace, name: str, args: Namespace, told: int = 0) -> Reply:
    """`told` characters have gone to stderr, which an agent's shell counts with the rest."""
    budget = args.max_chars
    if budget is None:
        budget = max(AGENT_CHARS - max(told - 100, 0), AGENT_CHARS // 2)
    waited = wait(workspace, name, args.worker, args.timeout, budget, Monitor(tell))
    # The prompt starts with its warnings, so they would only be a second copy on stderr.
    warnings = waited.delivery.prompt.warnings if waited.delivery and args.json else ()
    code = DONE if waited.outcome == "approved" else ATTENTION
    return Reply(waited_json(waited), waited.text, warnings, (), code, waited.record)


def tell(text: str) -> None:
    with suppress(OSError):
        write(sys.stderr, [Span(text, "yellow")])
