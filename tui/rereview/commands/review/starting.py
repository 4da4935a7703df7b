"""`new`, `brief` and `submit`."""

import os
from argparse import ArgumentParser, Namespace

from rereview.actions.review.starting import revise_brief, start_review
from rereview.actions.review.submitting import NewVersion, submit
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.results.review import submitted_json
from rereview.workspace.git.checkout import MAX_PATCH_BYTES, as_git_wrote_it
from rereview.workspace.system.files import read_bytes, read_document, source_name
from rereview_core.errors import BadInput, NotFound
from rereview_core.receipts.journal import MAX_JOURNAL_BYTES
from rereview_core.receipts.ruleset import parse_ruleset


def declare_new(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.add_argument("--brief", required=True, metavar="FILE|-", help="what is asked for")
    parser.add_argument("--title", default="", help="default: the brief's first line")
    parser.add_argument("--base", metavar="REF", help="default: where this branch left the trunk")
    _takes_plan_and_rules(parser)
    parser.add_argument("--pr", default="", metavar="URL", help="the pull request, for receipts")
    parser.epilog = examples(
        "rereview new upload-retry --brief task.md",
        "echo 'Retry failed uploads.' | rereview new storage/retry --brief - --base main",
    )


def declare_brief(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.add_argument("brief", nargs="?", metavar="FILE|-", help="the whole new brief")
    _takes_plan_and_rules(parser)
    parser.epilog = examples(
        "rereview brief upload-retry task.md", "rereview brief upload-retry --plan plan.md"
    )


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


def _takes_plan_and_rules(parser: ArgumentParser) -> None:
    parser.add_argument("--plan", metavar="FILE", help="how the work is to be done")
    parser.add_argument("--rules", metavar="FILE", help="what reviewers raise and guard")


def _documents(*sources: str | None) -> list[str | None]:
    if sources.count("-") > 1:
        raise BadInput(
            "usage", "Only one input can come from standard input. Give the rest as files."
        )
    return [None if source is None else _document(source) for source in sources]


def _document(source: str) -> str:
    if len(source.split()) > 1 and not os.path.lexists(source):
        raise NotFound(
            "no-file",
            f"There is no file '{source}'. Check the path or, if that is the text itself, "
            "pipe it in and give - as the file.",
        )
    return read_document(source)


def _gaps(rules: str | None) -> list[str]:
    """Text in the rules that a receipt's digest would not cover."""
    ruleset = parse_ruleset(rules or "")
    return [ruleset.gap_summary()] if ruleset.uncovered else []


def do_new(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    text, plan, rules = _documents(args.brief, args.plan, args.rules)
    review = start_review(
        workspace,
        args.id,
        text or "",
        title=args.title,
        base=args.base,
        plan=plan or "",
        rules=rules,
        pr_url=args.pr,
    )
    said = (
        f"Started {review.name}, from {review.base[:10]}.\nNext: `rereview handoff {review.name} "
        f"--worker NAME`, or `rereview submit {review.name}` if the work is done."
    )
    return reply_about(workspace, review, {"base": review.base}, said, _gaps(review.brief.rules))


def do_brief(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    text, plan, rules = _documents(args.brief, args.plan, args.rules)
    if (text, plan, rules) == (None, None, None):
        raise BadInput("usage", "Give the new brief as FILE or -, or give --plan or --rules.")
    review, changed = revise_brief(workspace, args.id, text, plan=plan, rules=rules)
    label = review.brief.label
    said = f"The brief is now {label}." if changed else f"That is {label} already; nothing changed."
    return reply_about(workspace, review, {"brief": label, "changed": changed}, said, _gaps(rules))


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
