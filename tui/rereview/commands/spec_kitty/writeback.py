"""`writeback`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.spec_kitty.writeback import retry_write_back
from rereview.commands.base.common import WRITEBACK_STEPS, reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply


def declare_writeback(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.epilog = examples("rereview writeback uploads-01KY5JS8/WP01")


def do_writeback(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    review, written = retry_write_back(workspace, args.id, WRITEBACK_STEPS)
    outcome = "Spec Kitty has it" if written else "Nothing is pending"
    said = f"{outcome}: {review.name} is {review.lane}."
    return reply_about(workspace, review, {"written": written}, said)
