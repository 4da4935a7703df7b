"""What the commands on a review have in common."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.monitor import Monitor
from rereview.commands.base.reply import Reply, Span, Text, write
from rereview.results.reply import about
from rereview.workspace.context import Workspace
from rereview_core.canonical import Json
from rereview_core.review.state import Review

_UNTIL_HEARD = ("unsent-feedback", "stale-handoff")
WRITEBACK_STEPS = Monitor(lambda step: write(sys.stderr, [Span(step, "yellow")]))


def workspace_for(args: Namespace) -> Workspace:
    workspace = Workspace.open(args.folder, args.actor)
    workspace.notices = args.notices  # They are told even if the command fails.
    return workspace


def takes_review(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the review: NAME or MISSION/NAME")


def takes_worker(parser: ArgumentParser) -> None:
    parser.add_argument("--worker", metavar="NAME", help="default: who has the work")


def takes_version(parser: ArgumentParser) -> None:
    parser.add_argument("--version", metavar="vN", help="the version you saw (default: the latest)")


def takes_self_review(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--self-review", metavar="REASON", default="", help="why the worker passes their own work"
    )


def takes_no_writeback(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-writeback",
        dest="write_back",
        action="store_false",
        help="on a work package, leave it pending: do not run spec-kitty, which commits",
    )


def reply_about(
    workspace: Workspace, review: Review, data: Json, text: Text, notices: Sequence[str] = ()
) -> Reply:
    """A reply that carries whatever is falling through for the review."""
    warnings = warnings_for(workspace, review)
    if any(w.code in _UNTIL_HEARD for w in warnings) and (who := waiter(workspace, review)):
        warnings = [warning for warning in warnings if warning.code not in _UNTIL_HEARD]
        notices = [*notices, f"{who} is waiting, and gets this now."]
    return Reply(about(review, data), text, warnings, notices)


def waiter(workspace: Workspace, review: Review) -> str | None:
    """The worker that is blocked in `wait`, and so needs no handoff."""
    from rereview.actions.agents.runs import activity_of  # Few replies need it.

    activity = activity_of(workspace, review.name, 0)
    return activity.who if activity and activity.state == "waiting" else None
