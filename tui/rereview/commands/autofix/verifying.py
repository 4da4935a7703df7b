"""`autofix verify`."""

import argparse

from rereview.actions.receipts.of_folder import verify_autofix_receipt
from rereview.actions.receipts.of_review import verify_finding_autofix
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.commands.receipts.report import (
    add_trust_options,
    add_workdir,
    report_reply,
    workdir_of,
)
from rereview.workspace.system.files import read_document, source_name
from rereview_core.errors import BadInput
from rereview_core.receipts.bindings import parse_finding


def declare_verify(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("review", metavar="ID", nargs="?", help="the review")
    parser.add_argument("label", metavar="F1", nargs="?", help="its finding")
    parser.add_argument(
        "--finding", metavar="FILE", help="or a finding as JSON: rule, path, line and summary"
    )
    add_workdir(parser)
    add_trust_options(parser)
    parser.epilog = examples(
        "rereview autofix verify upload-retry F1",
        "rereview autofix verify --finding finding.json --workdir ../widgets",
    )


def do_verify(args: argparse.Namespace) -> Reply:
    trust = {"signer_files": args.signer, "expect_head": args.expect_head}
    if args.finding is not None and args.review is None:
        finding = parse_finding(read_document(args.finding), source_name(args.finding))
        return report_reply(
            verify_autofix_receipt(workdir_of(args), finding, here=args.folder, **trust)
        )
    if args.finding is not None or args.label is None:
        raise BadInput("usage", "Give either a review and a finding's label, or --finding FILE.")
    workdir = workdir_of(args) if args.workdir else None
    report = verify_finding_autofix(workspace_for(args), args.review, args.label, workdir, **trust)
    return report_reply(report)
