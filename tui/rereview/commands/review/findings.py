"""`finding add` and `finding amend`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.log.ledger import load
from rereview.actions.review.findings import Correction, amend_finding, raise_finding
from rereview.actions.tracking.following import place_named
from rereview.actions.tracking.locations import locate_findings
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.results.review import raised_json
from rereview.workspace.context import Workspace
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Finding
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.review.state import Review
from rereview_core.text import listed, visible_line


def declare_add(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("title", metavar="TITLE", help="what is wrong, in a line")
    _takes_details(parser)
    parser.epilog = examples(
        "rereview finding add upload-retry 'The delay has no cap' --at src/retry.py:42",
        "rereview finding add upload-retry '404 is retried' --severity blocker --repro 'make test'",
    )
    parser.set_defaults(severity=DEFAULT_SEVERITY, body="", repro="")


def declare_amend(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("finding", metavar="F1", help="the finding")
    parser.add_argument("--title", help="what is wrong, in a line")
    _takes_details(parser)
    parser.add_argument("--reason", default="", help="why; needed to lower the severity")
    common.takes_self_review(parser)
    parser.epilog = examples(
        "rereview finding amend upload-retry F1 --at src/backoff.py:12-14",
        "rereview finding amend upload-retry F2 --severity minor --reason 'Only tests hit it'",
    )


def _takes_details(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--at", metavar="PATH:LINE[-LINE]", help="its lines; a bare PATH is the file"
    )
    parser.add_argument(
        "--severity", help=f"{listed(SEVERITIES, 'or')}; a new finding is {DEFAULT_SEVERITY}"
    )
    parser.add_argument("--body", metavar="TEXT", help="the details")
    parser.add_argument("--repro", metavar="CMD", help="a command that fails until it is fixed")
    common.takes_version(parser)


def _anchor(workspace: Workspace, args: Namespace) -> Anchor | None:
    if args.at is None:
        return None
    version = load(workspace, args.id).version(args.version)
    return place_named(workspace, version, args.at, args.folder)


def do_add(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    new = NewFinding(args.title, args.body, args.severity, _anchor(workspace, args), args.repro)
    raised = raise_finding(workspace, args.id, new, args.version, typed=True)
    return _reply(workspace, "Raised", *raised)


def do_amend(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    anchor = _anchor(workspace, args)
    correction = Correction(
        args.title, args.body, args.severity, anchor, args.repro, args.reason, args.self_review
    )
    amended = amend_finding(workspace, args.id, args.finding, correction, args.version, typed=True)
    return _reply(workspace, "Amended", *amended)


def _reply(workspace: Workspace, verb: str, review: Review, finding: Finding) -> Reply:
    found = locate_findings(workspace, review, review.latest_version, [finding])
    place = f" at {finding.anchor}" if finding.anchor else ""
    said = visible_line(f"{verb} {finding.label} ({finding.severity}){place}: {finding.title}")
    notices = [*found.problems, *(f"{finding.label}: {late}" for late in found.late.values())]
    return common.reply_about(workspace, review, raised_json(review, finding, found), said, notices)
