"""`open`: the app."""

from __future__ import annotations

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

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
    from rereview.workspace.config.preferences import Layout
    from rereview_core.diffs.model import Diff

_SWITCH_SECONDS = 0.001


def declare_open(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="default: this branch's review")
    parser.add_argument("--board", action="store_true", help="start on the board")
    parser.epilog = examples("rereview", "rereview open upload-retry", "rereview open --board")


def _locate(args: Namespace) -> tuple[Workspace | None, str | None]:
    """The workspace, and the review whose desk comes first."""
    try:
        workspace = workspace_for(args)
    except NotFound:
        if args.id:
            raise
        return None, None
    return workspace, args.id or (None if args.board else review_of_this_branch(workspace))


def _read_ahead(
    workspace: Workspace | None, name: str | None, *, board: bool
) -> Callable[[Layout], Page]:
    """Returns what makes the first screen. Only that screen's modules are loaded."""
    if workspace and name:
        from rereview.actions.desk.loading import first_overview

        found = first_overview(workspace, name, ignore_whitespace=False)
        return lambda layout: _page(
            "desk",
            workspace,
            found.review.name,
            overview=None if layout.ignore_whitespace else found,
        )
    summaries = list_reviews(workspace, check_records=False) if workspace else []
    if workspace and not board and (changes := _present_changes(workspace, summaries)):
        return lambda _: _page("preview", workspace, *changes)
    if summaries:
        return lambda _: _page("board", workspace, summaries=summaries)
    return lambda _: _page("welcome", workspace)


def _page(screen: str, *args: object, **options: object) -> Page:
    from rereview.screens.base.names import class_named

    page: Page = class_named(screen)(*args, **options)
    return page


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
    pool = ThreadPoolExecutor(1)
    located = pool.submit(_locate, args)
    ahead = pool.submit(lambda: _read_ahead(*located.result(), board=args.board))
    from rereview.screens.app import RereviewApp

    if located.result()[1]:
        import rereview.screens.desk.screen  # noqa: F401 (while git is still at work)

    first = ahead.result()
    app: RereviewApp = RereviewApp(lambda: first(app.preferences.layout), state_home())
    return Reply({}, "", exit_code=app.run_in_terminal())


def require_terminal(args: Namespace) -> None:
    if args.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(
            "no-terminal",
            "The app needs a terminal, and has no JSON. In a script use `rereview list` or "
            "`rereview show ID`; `rereview --help` names every command.",
        )
