"""`sync`: exchange reviews through a git remote, and say what came, went and stayed."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping

from rereview.actions.sync.exchange import sync
from rereview.actions.sync.wording import share_question, sync_lines, sync_notices
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import DONE, MISMATCH, REFUSED, Reply, agrees
from rereview.results.sync import sync_json
from rereview.workspace.sync.remotes import Remote


def declare_sync(parser: ArgumentParser) -> None:
    parser.add_argument(
        "remote", metavar="REMOTE", nargs="?", help="a name, URL or path (default: origin)"
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "-y",
        "--yes",
        action="store_true",
        help="publish what waits: uncommitted work, commits that no branch has any longer, "
        "command output, prompts and journals",
    )
    add("--withhold", action="store_true", help="keep all of those here from now on, unasked")
    add("--receive-only", action="store_true", help="send nothing, and say what would go")
    parser.epilog = examples(
        "rereview sync",
        "rereview sync upstream --yes",
        "rereview sync --receive-only && rereview gate --head HEAD      # the check in CI",
    )


def do_sync(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    share = True if args.yes else False if args.withhold else None
    outcome = sync(workspace, args.remote, share=share, ask=_ask, receive_only=args.receive_only)
    altered = any(refusal.altered for refusal in outcome.refused)
    return Reply(
        sync_json(outcome, args.receive_only),
        "\n".join(sync_lines(outcome, args.receive_only)),
        notices=sync_notices(workspace, outcome, args.receive_only),
        exit_code=MISMATCH if altered else REFUSED if outcome.failure else DONE,
    )


def _ask(remote: Remote, counts: Mapping[str, int]) -> bool:
    return agrees(share_question(remote, counts))
