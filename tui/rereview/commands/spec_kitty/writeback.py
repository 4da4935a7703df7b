"""`writeback`, and the same step after a verdict or a move."""

import sys
from argparse import ArgumentParser, Namespace

from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, Span, write
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused, Unavailable
from rereview_core.log.mirrored import is_work_package
from rereview_core.review.state import Review


def writeback(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.epilog = examples("rereview writeback uploads-01KY5JS8/WP01")
    parser.set_defaults(run=_writeback)


def takes_no_writeback(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-writeback",
        action="store_true",
        help="on a work package, leave it pending: do not run spec-kitty, which commits",
    )


def carried_over(workspace: Workspace, review: Review, args: Namespace) -> tuple[Review, list[str]]:
    """The review after its write-back, and why that failed. The verdict stands either way."""
    if args.no_writeback or not is_work_package(review):
        return review, []
    try:
        return _aloud(workspace, review), []
    except Unavailable as error:
        return load(workspace, review.name), [error.message]


def _writeback(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    review = load(workspace, args.id)
    if not is_work_package(review):
        raise Refused(
            "not-a-work-package",
            f"{review.name} is no Spec Kitty work package, so there is nothing to write back.",
        )
    pending = _is_pending(workspace, review)
    review = _aloud(workspace, review)
    said = "Spec Kitty has it" if pending else "Nothing is pending"
    return reply_about(
        workspace, review, {"written": pending}, f"{said}: {review.name} is {review.lane}."
    )


def _is_pending(workspace: Workspace, review: Review) -> bool:
    return any(warning.code == "writeback-pending" for warning in warnings_for(workspace, review))


def _aloud(workspace: Workspace, review: Review) -> Review:
    if not _is_pending(workspace, review):
        return review
    # Every verdict imports this module, and only a work package needs that one.
    from rereview.actions.spec_kitty.writeback import write_back, writeback_notice

    write(sys.stderr, [Span(writeback_notice(workspace, review), "yellow")])
    return write_back(workspace, review.name, lambda step: write(sys.stderr, [Span(step, "dim")]))
