"""`submit`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.agents.identity import started_as
from rereview.actions.conversation.handing_in import hand_in
from rereview.actions.conversation.waiting import check_patience
from rereview.actions.review.submitting import NewVersion
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply
from rereview.commands.checks.monitoring import monitored
from rereview.commands.conversation.waiting import EXITS, takes_wait_options, tell, wait_reply
from rereview.results.conversation import handed_in_json
from rereview.workspace.git.checkout import MAX_PATCH_BYTES, as_git_wrote_it
from rereview.workspace.system.files import read_bytes, read_document, source_name
from rereview_core.errors import BadInput
from rereview_core.receipts.journal import MAX_JOURNAL_BYTES


def declare_submit(parser: ArgumentParser) -> None:
    takes_review(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--head", metavar="REF", help="this commit, not the working tree")
    source.add_argument("--patch", metavar="FILE|-", help="this patch, not the working tree")
    parser.add_argument("--base", metavar="REF", help="measure the work from here from now on")
    parser.add_argument(
        "--worker", metavar="NAME", help="default: REREVIEW_WORKER, else who took the last handoff"
    )
    for flag, value, meaning in (
        ("--claim", "F1=TEXT", "what was done about F1"),
        ("--cite", "F1=PATH:LINE[-LINE]", "the lines that do it"),
        ("--proof", "F1=CMD", "a command that failed before, and passes now"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=value, help=meaning)
    add = parser.add_argument
    add("--journal", metavar="FILE", help="the worker's tool calls, as JSON Lines")
    add("--check", action="store_true", help="run the findings' commands, and say which fail")
    add("--wait", action="store_true", help="call the reviewer, and print the verdict")
    add("--brief", metavar="FILE|-", help="for a review that --wait starts (default: the commits)")
    takes_wait_options(parser)
    parser.set_defaults(names_review="")  # Given no ID, `--wait` may start one.
    shown = examples(
        "rereview submit --wait              # starts this branch's review if there is none",
        "rereview submit upload-retry --worker agent --claim F1='Capped the delay at 60 s'",
        "rereview submit --cite F1=src/retry.py:42 --proof F1='pytest tests/test_cap.py' --check",
        "git diff main | rereview submit upload-retry --patch -",
    )
    parser.epilog = (
        f"{EXITS}\nWithout --wait, --check exits 3 if a command needs attention.\n\n{shown}"
    )


def do_submit(args: Namespace) -> Reply:
    if not args.wait and (args.timeout, args.max_chars, args.brief) != (None, None, None):
        raise BadInput("usage", "--timeout, --max-chars and --brief go with --wait. Add it.")
    if [args.patch, args.brief, args.journal].count("-") > 1:
        raise BadInput("usage", "Only one input can come from standard input. Give files.")
    check_patience(args.timeout)
    if args.worker is None:
        args.worker = started_as()
    workspace, new = workspace_for(args), _new_version(args)
    if args.wait and args.worker is not None and not workspace.actor_was_named:
        workspace = workspace.acting_as(args.worker)  # Only the worker itself waits.
    brief = None if args.brief is None else read_document(args.brief)
    options = {"brief": brief, "check": args.check, "to_wait": args.wait}
    handed = monitored(lambda monitor: hand_in(workspace, args.id, new, monitor=monitor, **options))
    said, notices, data = handed.describe(), handed.submitted.notices, handed_in_json(handed)
    if not args.wait:
        reply = reply_about(workspace, handed.review, data, said, notices)
        needs_attention = args.check and handed.checked and handed.checked.needs_attention
        return reply._replace(exit_code=ATTENTION if needs_attention else DONE)
    tell(told := "\n".join([said, *notices]))
    reply = wait_reply(workspace, handed.review.name, args, len(told))
    return reply._replace(data=data | reply.data, notices=notices if args.json else ())


def _new_version(args: Namespace) -> NewVersion:
    patch = journal = None
    if args.patch:
        patch = as_git_wrote_it(read_bytes(args.patch, MAX_PATCH_BYTES), source_name(args.patch))
    if args.journal:
        journal = read_document(args.journal, MAX_JOURNAL_BYTES), source_name(args.journal)
    claims = _by_label(args.claim, "claim", "'what you did'")
    proofs = _by_label(args.proof, "proof", "'a command'")
    if twice := [label for label, commands in proofs.items() if len(set(commands)) > 1]:
        raise BadInput("usage", f"{twice[0]} has two proofs. Join them with &&.")
    return NewVersion(
        args.head,
        patch,
        args.base,
        args.worker,
        {label: "\n".join(texts) for label, texts in claims.items()},
        journal,
        _by_label(args.cite, "citation", "PATH:LINE"),
        {label: commands[0] for label, commands in proofs.items()},
    )


def _by_label(words: list[str], noun: str, example: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word in words:
        label, _, text = (part.strip() for part in word.partition("="))
        if not label or not text:
            raise BadInput("usage", f"'{word}' is no {noun}. Write it as F1={example}.")
        found.setdefault(label.upper(), []).append(text)
    return found
