"""`reply`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.agents.identity import started_as
from rereview.actions.conversation.replying import reply
from rereview.actions.log.ledger import review_names
from rereview.commands.base.common import reply_about, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.results.conversation import replied_json
from rereview.workspace.system.files import read_document
from rereview_core.errors import BadInput
from rereview_core.handoff.delivery import wait_command
from rereview_core.text import visible_line

_DONE = {"says": ("replied", "on"), "asks": ("asked", "about"), "disputes": ("disagreed", "with")}


def declare_reply(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", help="the review; left out, it is this branch's")
    add("text", metavar="TEXT", help="what you have to say; - reads standard input")
    add("--on", metavar="F1", help="the finding (default: the review as a whole)")
    act = parser.add_mutually_exclusive_group().add_argument
    act("--ask", dest="act", action="store_const", const="asks", help="it needs an answer")
    act("--dispute", dest="act", action="store_const", const="disputes", help="you disagree")
    add("--worker", metavar="NAME", help="reply as this worker, and not as a reviewer")
    parser.set_defaults(act="says", names_review="id")
    parser.epilog = examples(
        "rereview reply upload-retry --worker agent --ask 'Should a 429 be retried?'",
        "rereview reply upload-retry --worker agent --on F2 --dispute 'The caller sets it'",
        "rereview reply upload-retry --on F2 'Not every caller does: see cli.py'",
    )


def do_reply(args: Namespace) -> Reply:
    if args.worker is None:
        args.worker = started_as()
    workspace, as_worker = workspace_for(args), args.worker is not None
    if as_worker:
        workspace = workspace.acting_as(args.worker)
    text = read_document("-") if args.text == "-" else args.text
    if text.casefold() in map(str.casefold, review_names(workspace)):
        raise BadInput("usage", f"{text} is a review. Give the reply's text after it.")
    replied = reply(workspace, args.id, text, args.on, args.act, by_worker=as_worker or None)
    review, made, called = replied
    verb, word = _DONE[made.act]
    on = f" {word} {review.findings[made.finding].label}" if made.finding else ""
    side = "the worker" if made.by_worker else "a reviewer"
    said = [f"{made.actor} {verb}{on}, as {side}.", called]
    if made.by_worker and made.act != "says":
        said.append(f"For the answer, run `{wait_command(review, made.actor)}`.")
    text = "\n".join(map(visible_line, filter(None, said)))
    return reply_about(workspace, review, replied_json(replied), text)
