"""`gate`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.conversation.branch import this_branch
from rereview.actions.review.gate import GateReport, report_gate, report_gate_of_commit
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span
from rereview.results.gate import gate_report_json
from rereview.workspace.context import Workspace
from rereview.workspace.git.status import read_checkout
from rereview_core.checks.weakness import weak_notices
from rereview_core.review.left_out import not_reviewed
from rereview_core.review.model import Verdict
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_verdict
from rereview_core.text import visible_line


def declare_gate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "id",
        nargs="?",
        metavar="ID",
        help="the review (default: the one that has the files of --head, or else this branch's)",
    )
    parser.add_argument("--head", metavar="REF", help="ask about this commit, not the working tree")
    parser.epilog = examples(
        "rereview gate upload-retry --head HEAD && git push",
        "rereview gate        # in a pre-commit hook, it asks about what is being committed",
    )


def do_gate(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    if args.id is None and args.head is not None:
        report = report_gate_of_commit(workspace, args.head)
    else:
        report = report_gate(
            workspace, this_branch(workspace) if args.id is None else args.id, args.head
        )
    review, gate = report.review, report.gate
    of = "" if args.id else f" for {review.name}"
    if gate.open and gate.approval:
        text = [Span(f"Open{of}: ", "bold green"), *_why_open(report, gate.approval)]
    else:
        text = [Span(f"Shut{of}.\n", "bold red")]
        text += [Span(f"{visible_line(obstacle.message)}\n") for obstacle in gate.obstacles]
    stale = any(obstacle.code == "stale-tree" for obstacle in gate.obstacles)
    elsewhere = stale and args.head is None and not report.merged_into
    notices = _other_branch(workspace, review) if elsewhere else []
    reply = common.reply_about(workspace, review, gate_report_json(report), text, notices)
    return reply._replace(exit_code=DONE if gate.open else ATTENTION)


def _why_open(report: GateReport, approval: Verdict) -> list[Span]:
    files = "its files are being committed" if report.committing else "these are its files"
    said = f"{approval.actor} {describe_verdict(approval)}, and {files}."
    if report.merged_into:
        said += f" It is already merged into {report.merged_into}."
    doubts = [*weak_notices(report.review, approval.version), *not_reviewed(report.unread)]
    return [Span(visible_line(said)), *(Span(f"\n{visible_line(d)}", "yellow") for d in doubts)]


def _other_branch(workspace: Workspace, review: Review) -> list[str]:
    here = read_checkout(workspace.repository).branch
    if review.branch in (None, here):
        return []
    return [
        f"The gate compared this checkout, on {here or 'no branch'}, and the work is on "
        f"{review.branch}. Ask there, or with --head {review.branch}."
    ]
