"""`gate`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.review.gate import check_gate
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span
from rereview.results.review import gate_json
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import read_checkout
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_verdict
from rereview_core.text import visible_line


def declare_gate(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("--head", metavar="REF", help="ask about this commit, not the working tree")
    parser.epilog = examples("rereview gate upload-retry --head HEAD && git push")


def do_gate(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review, found = check_gate(workspace, args.id, args.head)
    if found.open and found.approval:
        approval = visible_line(f"{found.approval.actor} {describe_verdict(found.approval)}")
        text = [Span("Open: ", "bold green"), Span(f"{approval}, and these are its files.")]
    else:
        text = [Span("Shut.\n", "bold red")]
        text += [Span(f"{visible_line(obstacle.message)}\n") for obstacle in found.obstacles]
    stale = any(obstacle.code == "stale-tree" for obstacle in found.obstacles)
    notices = _other_branch(workspace, review) if stale and args.head is None else []
    reply = common.reply_about(workspace, review, gate_json(found), text, notices)
    return reply._replace(exit_code=DONE if found.open else ATTENTION)


def _other_branch(workspace: Workspace, review: Review) -> list[str]:
    here = read_checkout(workspace.repository).branch
    if review.branch in (None, here):
        return []
    return [
        f"The gate compared this checkout, on {here or 'no branch'}, and the work is on "
        f"{review.branch}. Ask there, or with --head {review.branch}."
    ]
