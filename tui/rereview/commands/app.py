"""`open`: the app."""

from __future__ import annotations

import gc
import sys
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from rereview.actions.desk.loading import Overview, first_overview
from rereview.actions.review.listing import list_reviews, review_of_this_branch
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.workspace.context import Workspace
from rereview.workspace.trust.keys import state_home
from rereview_core.errors import BadInput, NotFound, RereviewError
from rereview_core.lanes import ENDED_LANES
from rereview_core.names import split_package_name
from rereview_core.review.summary import Summary

if TYPE_CHECKING:
    from rereview.actions.board.previewing import Preview
    from rereview.screens.base.page import Page
    from rereview_core.diffs.model import Diff

    _Found = Overview | tuple[Preview, Diff] | list[Summary]

_SWITCH_SECONDS = 0.001


def declare_open(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="default: this branch's review")
    parser.add_argument("--board", action="store_true", help="start on the board")
    parser.epilog = examples("rereview", "rereview open upload-retry", "rereview open --board")


def _read_ahead(args: Namespace) -> tuple[Workspace | None, _Found]:
    try:
        workspace = workspace_for(args)
    except NotFound:
        if args.id:
            raise
        return None, []
    if name := args.id or (not args.board and review_of_this_branch(workspace)):
        return workspace, first_overview(workspace, name, ignore_whitespace=False)
    summaries = list_reviews(workspace, check_records=False)
    return workspace, (not args.board and _present_changes(workspace, summaries)) or summaries


def _present_changes(workspace: Workspace, reviews: list[Summary]) -> tuple[Preview, Diff] | None:
    """Someone who stands on the trunk while reviews are under way has come for those."""
    from rereview.actions.board.previewing import preview_changes
    from rereview.actions.versions.detached import detached_notice

    if notice := detached_notice(workspace):
        workspace.notices.post(notice)
        return None
    under_way = [summary for summary in reviews if summary.lane not in ENDED_LANES]
    if any(split_package_name(summary.name) for summary in under_way):
        return None
    try:
        preview = preview_changes(workspace, of_a_branch=bool(under_way))
        return (preview, preview.diff(workspace)) if preview else None
    except RereviewError as error:
        workspace.notices.post(f"The present changes cannot be shown. {error.message}")
        return None


def do_open(args: Namespace) -> Reply:
    require_terminal(args)
    # Collecting garbage while hundreds of modules load finds none, and costs a sixth of the time.
    gc.disable()
    # Each time git answers, the thread that reads ahead would otherwise wait 5 ms for its turn.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Git answers while Textual is imported, which takes longer.
    ahead = ThreadPoolExecutor(1).submit(_read_ahead, args)
    from rereview.screens.app import RereviewApp

    if not args.board:
        import rereview.screens.desk.screen  # noqa: F401 (while git is still at work)

    workspace, found = ahead.result()

    def first() -> Page:
        if workspace and isinstance(found, Overview):
            from rereview.screens.desk.screen import DeskScreen

            overview = None if app.preferences.layout.ignore_whitespace else found
            return DeskScreen(workspace, found.review.name, overview=overview)
        if workspace and isinstance(found, tuple):
            from rereview.screens.board.preview import PreviewScreen

            return PreviewScreen(workspace, *found)
        if workspace and isinstance(found, list) and found:
            from rereview.screens.board.screen import BoardScreen

            return BoardScreen(workspace, summaries=found)
        from rereview.screens.board.starting import WelcomeScreen

        return WelcomeScreen(workspace)

    app = RereviewApp(first, state_home())
    return Reply({}, "", exit_code=app.run_in_terminal())


def require_terminal(args: Namespace) -> None:
    if args.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(
            "no-terminal",
            "The app needs a terminal, and has no JSON. In a script use `rereview list` or "
            "`rereview show ID`; `rereview --help` names every command.",
        )
