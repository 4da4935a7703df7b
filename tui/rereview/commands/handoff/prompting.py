"""`handoff`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from rereview.actions.handoff.prompting import Delivery, prepare_handoff, preview_handoff
from rereview.actions.log.ledger import load
from rereview.actions.log.withheld import withheld_parts
from rereview.commands.base.common import takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply
from rereview.results.handoff import delivery_json, prompt_json
from rereview.workspace.system.pipes import require_reader
from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.handoff.owed import present_worker
from rereview_core.handoff.prompt import Request
from rereview_core.names import SOME_WORKER


def declare_handoff(parser: ArgumentParser) -> None:
    takes_review(parser)
    add = parser.add_argument
    add("--worker", metavar="NAME", help="the worker's name")
    add("--max-chars", type=int, metavar="N", help="a size budget; what is left out is named")
    add("--with-brief", action="store_true", help="add the brief even if this worker has had it")
    add("--peek", action="store_true", help="only print it: record nothing, and name no worker")
    parser.epilog = examples(
        "rereview handoff upload-retry --worker agent | claude -p",
        "rereview handoff upload-retry --worker agent --max-chars 10000",
        "rereview handoff upload-retry --peek",
    )


def prompt_reply(delivery: Delivery, data: Json, notices: Sequence[str]) -> Reply:
    if delivery.checkout.state is None:
        problem = delivery.checkout.problem
        notices = [f"The checkout was not recorded, so drift will miss it. {problem}", *notices]

    def record() -> None:
        require_reader(sys.stdout)
        delivery.record()

    prompt = delivery.prompt
    code = ATTENTION if prompt.warnings else DONE
    return Reply(data, prompt.text, prompt.warnings, notices, code, record)


def do_handoff(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    request = Request(args.worker, args.max_chars, args.with_brief, may_wait=True)
    if args.peek:
        review = load(workspace, args.id)
        worker = args.worker or present_worker(review) or SOME_WORKER
        prompt = preview_handoff(workspace, review, request._replace(worker=worker))
        code = ATTENTION if prompt.warnings else DONE
        return Reply(prompt_json(review, prompt), prompt.text, prompt.warnings, exit_code=code)
    if args.worker is None:
        raise BadInput("usage", "Name the worker with --worker NAME, or only look with --peek.")
    delivery = prepare_handoff(workspace, args.id, request)
    withheld = list(withheld_parts(workspace, delivery.review))
    return prompt_reply(delivery, delivery_json(delivery), withheld)
