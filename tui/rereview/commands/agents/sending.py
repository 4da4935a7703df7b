"""`agent send`."""

import sys
from argparse import ArgumentParser, Namespace

from rereview.actions.agents.background import send_to_agent, stop_background
from rereview.actions.agents.runs import activity_of
from rereview.actions.agents.sending import plan_sending, run_agent
from rereview.actions.log.ledger import load
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span, write
from rereview.results.agents import activity_json
from rereview.workspace.system.interrupts import stopping_on_signals
from rereview_core.loop.presets import PRESETS
from rereview_core.text import listed


def declare_send(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    add = parser.add_argument
    add(
        "--agent",
        metavar="CMD",
        help=f"reads the handoff; or {listed(PRESETS, 'or')} (default: the `agent` setting)",
    )
    add("--worker", metavar="NAME", help="the agent's name (default: the preset's, or `agent`)")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--detach", action="store_true", help="return once it has started")
    how.add_argument("--stop", action="store_true", help="end the agent that is running")
    shown = examples("rereview agent send upload-retry --agent claude --detach")
    parser.epilog = f"Exits 3 if the agent fails, or neither submits nor replies.\n\n{shown}"


def do_send(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review = load(workspace, args.id)
    if args.stop:
        stop_background(workspace, review.name)
        return common.reply_about(workspace, review, {"activity": None}, "It has stopped.")
    if args.detach:
        activity = send_to_agent(workspace, review.name, args.agent, args.worker)
    else:
        sending = plan_sending(workspace, review.name, args.agent, args.worker)
        if sending.agent.caution:
            write(sys.stderr, [Span(sending.agent.caution, "yellow")])
        with stopping_on_signals() as cancel:
            run_agent(sending, cancel)
        activity = activity_of(workspace, review.name, 0)
    text = f"{activity.line}.\n{activity.output}".strip() if activity else ""
    data = {"activity": activity_json(activity)}
    reply = common.reply_about(workspace, load(workspace, review.name), data, text)
    return reply._replace(exit_code=ATTENTION if activity and activity.trouble else DONE)
