"""`new`, `brief` and `require`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from rereview.actions.conversation.branch import this_branch
from rereview.actions.log.ledger import load
from rereview.actions.review.requirements import require
from rereview.actions.review.starting import revise_brief, start_review
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.results.review import required_json
from rereview.workspace.git.bases import describe_base
from rereview.workspace.system.files import read_document
from rereview_core.errors import BadInput, NotFound
from rereview_core.receipts.ruleset import parse_ruleset
from rereview_core.review.model import Finding
from rereview_core.text import visible_line

_CHECKLIST = "require each `- [ ]` item of the brief, now and as it is revised"


def declare_new(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.add_argument("--brief", required=True, metavar="FILE|-", help="what is asked for")
    parser.add_argument("--title", default="", help="default: the brief's first line")
    parser.add_argument("--base", metavar="REF", help="default: where this branch left the trunk")
    _takes_plan_and_rules(parser)
    parser.add_argument(
        "--require",
        action="append",
        default=[],
        metavar="TEXT",
        help="a requirement: it must be met or waived before an approval",
    )
    parser.add_argument("--require-checklist", action="store_true", help=_CHECKLIST)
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


def declare_require(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="what the work must do")
    parser.add_argument("--checklist", action="store_true", help=_CHECKLIST)
    parser.epilog = examples(
        "rereview require upload-retry 'Never retry a 4xx'",
        "rereview require upload-retry --checklist",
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
        requirements=args.require,
        require_checklist=args.require_checklist,
    )
    said = (
        f"Started {review.name}, from {visible_line(describe_base(review))}."
        f"{_lines('Required', review.requirements)}"
        f"\nNext: `rereview handoff {review.name} --worker NAME`, "
        f"or `rereview submit {review.name}` if the work is done."
    )
    data = {"base": review.base, "base_ref": review.base_ref}
    return reply_about(workspace, review, data, said, _gaps(review.brief.rules))


def do_brief(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    text, plan, rules = _documents(args.brief, args.plan, args.rules)
    if (text, plan, rules) == (None, None, None):
        raise BadInput("usage", "Give the new brief as FILE or -, or give --plan or --rules.")
    before = load(workspace, args.id).requirements
    review, changed = revise_brief(workspace, args.id, text, plan=plan, rules=rules)
    label = review.brief.label
    said = f"The brief is now {label}." if changed else f"That is {label} already; nothing changed."
    known, now = {finding.id for finding in before}, review.requirements
    said += _lines("Required", [finding for finding in now if finding.id not in known])
    said += _lines("Dropped", [f for f in before if review.findings[f.id].dropped_by])
    return reply_about(workspace, review, {"brief": label, "changed": changed}, said, _gaps(rules))


def do_require(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    if len(args.id.split()) > 1:  # No review has such a name, so the ID was left out.
        args.id, args.texts = this_branch(workspace), [args.id, *args.texts]
    if not args.texts and not args.checklist:
        raise BadInput("usage", "Say what the work must do, or give --checklist.")
    review, added = require(workspace, args.id, args.texts, from_checklist=args.checklist)
    said = _lines("Required", added).lstrip() or "That is required already."
    return reply_about(workspace, review, required_json(review, added), said)


def _lines(verb: str, requirements: Sequence[Finding]) -> str:
    return "".join(f"\n{verb} {f.label}: {visible_line(f.title)}" for f in requirements)
