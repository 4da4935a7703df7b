"""`writeback`, and the option that leaves it out of a verdict or a move."""

import sys
from argparse import ArgumentParser, Namespace

from rereview.actions.monitor import Monitor
from rereview.actions.spec_kitty.writeback import retry_write_back
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, Span, write

WRITEBACK_STEPS = Monitor(lambda step: write(sys.stderr, [Span(step, "yellow")]))


def writeback(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.epilog = examples("rereview writeback uploads-01KY5JS8/WP01")
    parser.set_defaults(run=_writeback)


def takes_no_writeback(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-writeback",
        dest="write_back",
        action="store_false",
        help="on a work package, leave it pending: do not run spec-kitty, which commits",
    )


def _writeback(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    review, written = retry_write_back(workspace, args.id, WRITEBACK_STEPS)
    said = f"{'Spec Kitty has it' if written else 'Nothing is pending'}: {review.name} is {review.lane}."
    return reply_about(workspace, review, {"written": written}, said)
