"""`mcp`."""

import os
import sys
from argparse import ArgumentParser, Namespace

from rereview.actions.agents.identity import started_as
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, write
from rereview_core.errors import BadInput
from rereview_core.names import parse_person


def declare_mcp(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--worker", metavar="NAME", help="who acts (default: --as, else the client's own name)")
    add(
        "--role",
        choices=("worker", "reviewer"),
        default="worker",
        help="a reviewer may also raise findings, assess them and give verdicts",
    )
    shown = examples("rereview mcp --worker codex", "rereview mcp --role reviewer --as gemini")
    parser.epilog = f"An agent starts this itself. `rereview agent install` tells it to.\n\n{shown}"


def do_mcp(args: Namespace) -> Reply:
    if args.json:
        raise BadInput("usage", "The server speaks JSON already. Leave out --json.")
    given = (started_as(), args.worker, args.actor, os.environ.get("REREVIEW_ACTOR") or None)
    name = next((parse_person(name, "worker") for name in given if name is not None), None)
    workspace = workspace_for(args)
    # The SDK takes a second to import, which completion and the help should not pay.
    from rereview.mcp.server import serve
    from rereview.mcp.session import Session

    serve(Session(workspace, name, args.role), lambda text: write(sys.stderr, text))
    return Reply({}, "")
