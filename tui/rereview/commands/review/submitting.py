"""`submit`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.review.submitting import NewVersion, submit
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.results.review import submitted_json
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
    parser.add_argument("--worker", metavar="NAME", help="default: who took the last handoff")
    parser.add_argument(
        "--claim", action="append", default=[], metavar="F1=TEXT", help="what was done about F1"
    )
    parser.add_argument("--journal", metavar="FILE", help="the worker's tool calls, as JSON Lines")
    parser.epilog = examples(
        "rereview submit upload-retry",
        "rereview submit upload-retry --worker agent --claim F1='Capped the delay at 60 s'",
        "git diff main | rereview submit upload-retry --patch -",
    )


def do_submit(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    patch = journal = None
    if args.patch:
        patch = as_git_wrote_it(read_bytes(args.patch, MAX_PATCH_BYTES), source_name(args.patch))
    if args.journal:
        journal = read_document(args.journal, MAX_JOURNAL_BYTES), source_name(args.journal)
    new = NewVersion(args.head, patch, args.base, args.worker, _claims(args.claim), journal)
    review, version, is_new, notices = submit(workspace, args.id, new)
    said = f"Submitted {version.label} of {review.name}."
    if not is_new:
        said = f"Nothing has changed since {version.label}, which stays the latest version."
    data = submitted_json(review, version, is_new)
    return reply_about(workspace, review, data, said, notices)


def _claims(words: list[str]) -> dict[str, str]:
    claims: dict[str, str] = {}
    for word in words:
        label, _, text = (part.strip() for part in word.partition("="))
        if not label or not text:
            raise BadInput("usage", f"'{word}' is no claim. Write it as F1='what you did'.")
        claims[label.upper()] = f"{claims.get(label.upper(), '')}\n{text}".strip()
    return claims
