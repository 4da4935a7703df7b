"""`handoff`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.handoff.prompting import hand_off
from rereview.actions.log.withheld import withheld_parts
from rereview.commands.base.common import takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply
from rereview.results.handoff import prompt_json
from rereview_core.canonical import Json
from rereview_core.handoff.prompt import Prompt, Request
from rereview_core.review.state import Review


def declare_handoff(parser: ArgumentParser) -> None:
    takes_review(parser)
    takes_worker(parser)
    takes_budget(parser)
    parser.add_argument(
        "--with-brief", action="store_true", help="add the brief even if this worker has had it"
    )
    parser.epilog = examples(
        "rereview handoff upload-retry --worker agent | claude -p",
        "rereview handoff upload-retry --worker agent --max-chars 10000",
    )


def takes_worker(parser: ArgumentParser) -> None:
    parser.add_argument("--worker", required=True, metavar="NAME", help="the worker's name")


def takes_budget(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-chars", type=int, metavar="N", help="a size budget; what is left out is named"
    )


def prompt_reply(review: Review, prompt: Prompt, data: Json) -> Reply:
    unread = review.handoffs[-1].stood.get("unread")
    notices = [f"The checkout was not recorded, so drift will miss it. {unread}"] if unread else []
    code = ATTENTION if prompt.warnings else DONE
    return Reply(data, prompt.text, prompt.warnings, notices, code)


def do_handoff(args: Namespace) -> Reply:
    request = Request(args.worker, args.max_chars, args.with_brief)
    workspace = workspace_for(args)
    review, prompt = hand_off(workspace, args.id, request)
    reply = prompt_reply(review, prompt, prompt_json(review, prompt))
    return reply._replace(notices=[*reply.notices, *withheld_parts(workspace, review)])
