"""`finding add`, `finding amend` and `undo`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.log.ledger import load
from rereview.actions.review.findings import Correction, amend_finding, raise_finding
from rereview.actions.review.undoing import undo
from rereview.actions.tracking.following import place_named
from rereview.actions.tracking.locations import locate_findings
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.results.review import raised_json, undone_json
from rereview.workspace.context import Workspace
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Finding, Subject
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.review.state import Review
from rereview_core.review.transitions import DEFECT, QUESTION
from rereview_core.text import listed, visible_line


def declare_add(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("title", metavar="TITLE", help="what is wrong, in a line")
    _takes_details(parser, "its lines, once for each place; a bare PATH is the file")
    parser.add_argument("--question", action="store_true", help="it asks, and needs an answer")
    about = parser.add_mutually_exclusive_group()
    about.add_argument("--on-commit", metavar="REF", help="it is about this commit's message")
    about.add_argument("--on-brief", action="store_true", help="it is about the brief")
    parser.epilog = examples(
        "rereview finding add upload-retry 'The delay has no cap' --at src/retry.py:42",
        "rereview finding add upload-retry '404 is retried' --severity blocker --repro 'make test'",
    )
    parser.set_defaults(severity=DEFAULT_SEVERITY, body="", repro="")


def declare_amend(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("finding", metavar="F1", help="the finding")
    parser.add_argument("--title", help="what is wrong, in a line")
    _takes_details(parser, "its lines; a bare PATH is the file")
    parser.add_argument("--reason", default="", help="why; needed to lower the severity")
    common.takes_self_review(parser)
    parser.epilog = examples(
        "rereview finding amend upload-retry F1 --at src/backoff.py:12-14",
        "rereview finding amend upload-retry F2 --severity minor --reason 'Only tests hit it'",
    )


def declare_undo(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.epilog = examples("rereview undo upload-retry      # again, to take back one more")


def _takes_details(parser: ArgumentParser, place: str) -> None:
    parser.add_argument("--at", action="append", default=[], metavar="PATH:LINE[-LINE]", help=place)
    parser.add_argument(
        "--severity", help=f"{listed(SEVERITIES, 'or')}; a new finding is {DEFAULT_SEVERITY}"
    )
    parser.add_argument("--body", metavar="TEXT", help="the details")
    parser.add_argument("--repro", metavar="CMD", help="a command that fails until it is fixed")
    parser.add_argument("--suggest", metavar="TEXT", help="what to put in place of its lines")
    common.takes_version(parser)


def _anchors(workspace: Workspace, args: Namespace) -> list[Anchor]:
    if not args.at:
        return []
    version = load(workspace, args.id).version(args.version)
    return [place_named(workspace, version, place, args.folder) for place in args.at]


def do_add(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    places = list(dict.fromkeys(_anchors(workspace, args)))
    on_commit = None if args.on_commit is None else Subject("commit", args.on_commit)
    new = NewFinding(
        args.title,
        args.body,
        args.severity,
        places[0] if places else None,
        args.repro,
        kind=QUESTION if args.question else DEFECT,
        also=places[1:],
        about=Subject("brief", "") if args.on_brief else on_commit,
    )
    raised = raise_finding(
        workspace, args.id, new, args.version, typed=True, suggestion=args.suggest
    )
    return _reply(workspace, "Raised", *raised)


def do_amend(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    anchors = list(dict.fromkeys(_anchors(workspace, args)))
    if len(anchors) > 1:
        workspace.notices.post("An amendment moves a finding to one place: the last --at counts.")
    correction = Correction(
        args.title,
        args.body,
        args.severity,
        anchors[-1] if anchors else None,
        args.repro,
        args.reason,
        args.self_review,
        args.suggest,
    )
    amended = amend_finding(workspace, args.id, args.finding, correction, args.version, typed=True)
    return _reply(workspace, "Amended", *amended)


def do_undo(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    undone = undo(workspace, args.id)
    said = visible_line(f"Took back {undone.what}")
    return common.reply_about(workspace, undone.review, undone_json(undone), said)


def _reply(workspace: Workspace, verb: str, review: Review, finding: Finding) -> Reply:
    found = locate_findings(workspace, review, review.latest_version, [finding])
    places = [str(place) for place in (finding.anchor, *finding.also) if place]
    place = f" at {listed(places)}" if places else f" on {finding.about}" if finding.about else ""
    said = visible_line(f"{verb} {finding.label} ({finding.weight}){place}: {finding.title}")
    notices = [*found.problems, *(f"{finding.label}: {said}" for said in found.remarks(finding))]
    return common.reply_about(workspace, review, raised_json(review, finding, found), said, notices)
