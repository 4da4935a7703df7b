"""`agent install`, `agent uninstall` and `agent hook`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from rereview.actions.agents import setup
from rereview.actions.agents.hook import DEFAULT_WORKER, left_unanswered, resume_session
from rereview.actions.agents.identity import started_as
from rereview.actions.handoff.prompting import Delivery
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import REFUSED, Reply, Span, agrees, can_ask, write
from rereview.commands.diffs.text import diff_spans
from rereview.results.agents import agents_json, hook_json, setup_json, stop_json
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import read_document
from rereview_core.agents.products import PRODUCTS, STOP_EVENTS
from rereview_core.agents.setup import HOOK_EVENT
from rereview_core.canonical import Json
from rereview_core.errors import BadInput, RereviewError
from rereview_core.handoff.warnings import FallThrough
from rereview_core.json_codec import format_json, parse_json
from rereview_core.text import listed, visible

_WORKER_HELP = f"the worker it resumes (default: that of the last handoff, else {DEFAULT_WORKER})"
_MAX_FAILURE_CHARS = 2_000


def declare_install(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--agent",
        action="append",
        type=str.lower,
        choices=PRODUCTS,
        metavar="NAME",
        help=f"{listed(PRODUCTS, 'or')}; may be repeated (default: those in use here)",
    )
    add("--worker", metavar="NAME", help="the name that an agent works under (default: its own)")
    add(
        "--stop-hook",
        action="store_true",
        help="send an agent back once if it stops with feedback unanswered",
    )
    add("--hook", action="store_true", help="set up Claude Code, whether or not it is in use here")
    add("--local", action="store_true", help=f"the same, with its hooks in {setup.OWN_SETTINGS}")
    _takes_consent(parser)
    parser.epilog = examples(
        "rereview agent install", "rereview agent install --agent codex --stop-hook --yes"
    )


def declare_uninstall(parser: ArgumentParser) -> None:
    _takes_consent(parser)
    parser.epilog = examples("rereview agent uninstall --yes")


def declare_hook(parser: ArgumentParser) -> None:
    parser.add_argument("--worker", metavar="NAME", help=_WORKER_HELP)
    parser.epilog = examples("echo '{}' | rereview agent hook    # records a handoff")


def _takes_consent(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("-y", "--yes", action="store_true", help="write without asking")
    choice.add_argument("--dry-run", action="store_true", help="only show the change")


def do_install(args: Namespace) -> Reply:
    settings = setup.OWN_SETTINGS if args.local else setup.SHARED_SETTINGS if args.hook else None
    workspace = workspace_for(args)
    named = [*(args.agent or ()), *(["claude"] if settings else ())]
    agents = [PRODUCTS[name] for name in dict.fromkeys(named)] or setup.agents_in_use(workspace)
    if not agents and (args.worker is not None or args.stop_hook):
        raise BadInput("usage", "No coding agent was found here. Name one with --agent.")
    changes = setup.plan_install(
        workspace, settings, args.worker, agents=agents, stop_hook=args.stop_hook
    )
    steps = setup.next_steps(workspace, agents)
    reply = _offer(workspace, changes, args, "It is installed already.", steps)
    return reply._replace(
        data=reply.data | agents_json(agents, steps),
        notices=[*reply.notices, *setup.obstacles(workspace, agents)],
    )


def do_uninstall(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    return _offer(workspace, setup.plan_uninstall(workspace), args, "It is not installed here.")


def _offer(
    workspace: Workspace,
    changes: Sequence[setup.SetupChange],
    args: Namespace,
    needless: str,
    steps: Sequence[str] = (),
) -> Reply:
    data = setup_json(changes, written=False)
    shown, told = list(_shown(changes)), [Span(f"\n{step}") for step in steps]
    if not changes or args.dry_run:
        return Reply(data, [*(shown or [Span(needless)]), *told])
    if not args.yes:
        if not can_ask():
            advice = "Nothing was written. Run it again with --yes to make this change."
            return Reply(data, [*shown, *told], notices=[advice], exit_code=REFUSED)
        write(sys.stderr, [*shown, *told])
        if not agrees("Make this change?"):
            return Reply(data, "Nothing was written.", exit_code=REFUSED)
        shown, told = [], []
    setup.apply_changes(workspace, changes)
    done = f"Changed {listed(change.path for change in changes)}." + "\n" * bool(told)
    return Reply(setup_json(changes, written=True), [*shown, done, *told])


def _shown(changes: Sequence[setup.SetupChange]) -> Iterator[Span]:
    for change in changes:
        fate = " (new)" if change.before is None else " (removed)" if change.after is None else ""
        yield Span(f"{change.path}{fate}\n", "bold")
        yield from diff_spans(change.diff)
        yield Span("\n")


def do_hook(args: Namespace) -> Reply:
    asked, worker = _hook_input(), started_as() or args.worker
    event, cwd = asked.get("hook_event_name", HOOK_EVENT), asked.get("cwd")
    folder = (
        cwd if isinstance(cwd, str) and os.path.isdir(cwd) and not args.directory else args.folder
    )
    # The agent says so when a hook has sent it back already.
    if event in STOP_EVENTS and not asked.get("stop_hook_active"):
        reason = left_unanswered(folder, worker, args.notices)
        data = stop_json(reason) if reason else {}
        return Reply(data, format_json(data) if data else "")
    # An agent that rereview starts has its prompt on standard input.
    if event != HOOK_EVENT or (started_as() and asked.get("source") == "startup"):
        return Reply({}, "")
    try:
        found = resume_session(folder, worker, args.actor, args.notices)
    except RereviewError as error:
        # A hook that fails tells the model nothing, and it would work on without its feedback.
        cause = visible(error.message)[:_MAX_FAILURE_CHARS]
        failure = f"⚠ rereview could not deliver this branch's review: {cause}"
        return _hook_reply(failure, [failure])
    if isinstance(found, Delivery):
        return _hook_reply(found.prompt.text, found.prompt.warnings)._replace(written=found.record)
    return _hook_reply(found, []) if found else Reply({}, "")


def _hook_input() -> Json:
    text = "" if sys.stdin.isatty() else read_document("-")
    try:
        asked = parse_json(text) if text.strip() else {}
    except (ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict):
        raise BadInput(
            "bad-hook-input",
            "Standard input is not the JSON object that a coding agent sends a hook. "
            "By hand, use `rereview resume`.",
        )
    return asked


def _hook_reply(context: str, alarms: Sequence[FallThrough | str]) -> Reply:
    """An agent reads the reply only after exit 0, and shows `systemMessage` to the user."""
    data = hook_json(context, alarms)
    warnings = [alarm for alarm in alarms if isinstance(alarm, FallThrough)]
    return Reply(data, format_json(data), warnings)
