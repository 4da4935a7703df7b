"""`approve`, `reject` and `move`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rereview.actions.review import verdicts
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.results.review import move_json, verdict_json
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import read_document
from rereview_core.checks.weakness import weak_notices
from rereview_core.handoff.delivery import handoff_command
from rereview_core.handoff.owed import present_worker
from rereview_core.handoff.records import says_more
from rereview_core.lanes import LANES
from rereview_core.log.moves import Feedback
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_move, describe_verdict
from rereview_core.text import counted, listed, visible_line


def declare_approve(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    common.takes_version(parser)
    _takes_message(parser, "a last word for the worker")
    parser.add_argument(
        "--despite", default="", metavar="REASON", help="why to approve although a check regressed"
    )
    common.takes_self_review(parser)
    common.takes_no_writeback(parser)
    parser.epilog = examples("rereview approve upload-retry --version v3")


def declare_reject(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("--to", default="planned", metavar="LANE", help="planned or in_progress")
    _takes_feedback(parser)
    common.takes_version(parser)
    common.takes_no_writeback(parser)
    parser.epilog = examples(
        "rereview reject upload-retry        # open findings are rationale enough",
        "rereview reject upload-retry --feedback-file review.md --to in_progress",
    )


def declare_move(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("lane", metavar="LANE", help=listed(LANES, "or"))
    _takes_feedback(parser)
    parser.add_argument("--force", action="store_true", help="move although the table forbids it")
    parser.add_argument("--reason", default="", help="why, for the log; no worker is told")
    common.takes_no_writeback(parser)
    parser.epilog = examples(
        "rereview move upload-retry done",
        "rereview move upload-retry planned --message 'Wrong approach: use the queue'",
        "rereview move upload-retry blocked --reason 'Waiting for the storage team'",
    )


def _takes_message(parser: Any, what: str) -> None:
    parser.add_argument(
        "-m",
        "--message",
        action="append",
        default=[],
        metavar="TEXT",
        help=f"{what}; each becomes a paragraph",
    )


def _takes_feedback(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    _takes_message(source, "feedback for the worker")
    source.add_argument("--feedback-file", metavar="FILE|-", help="feedback to split into findings")


def _feedback(args: Namespace) -> Feedback:
    file = args.feedback_file
    return Feedback(
        "\n\n".join(args.message), None if file is None else lambda: read_document(file)
    )


def _sent_back(workspace: Workspace, review: Review, cycle: Cycle | None) -> str:
    if cycle is None:
        return ""
    findings = [review.findings[key] for key in cycle.findings]
    lines = [f"{cycle.pointer} holds {counted(len(findings), 'open finding')}:"]
    lines += [f"  {f.label} ({f.weight}): {f.title}" for f in findings]
    if says_more(cycle.message, findings):
        lines.append("Your whole text goes with them, but only a finding must be answered.")
    if waiting := common.waiter(workspace, review):
        lines.append(f"{waiting} is waiting, and gets this now.")
    else:
        lines.append(f"Next: {handoff_command(review, present_worker(review))}")
    return "".join(f"\n{visible_line(line)}" for line in lines)


def _verdict_reply(workspace: Workspace, review: Review) -> Reply:
    verdict = review.verdicts[-1]
    said = visible_line(f"Round {verdict.number}: {verdict.actor} {describe_verdict(verdict)}.")
    said += _sent_back(workspace, review, verdict.cycle)
    weak = weak_notices(review, verdict.version) if verdict.approves else []
    return common.reply_about(workspace, review, verdict_json(verdict), said, weak)


def do_approve(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review = verdicts.approve(
        workspace,
        args.id,
        args.version,
        args.self_review,
        message="\n\n".join(args.message),
        despite=args.despite,
        write_back=args.write_back,
        monitor=common.WRITEBACK_STEPS,
    )
    return _verdict_reply(workspace, review)


def do_reject(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review = verdicts.reject(
        workspace,
        args.id,
        _feedback(args),
        args.to,
        args.version,
        write_back=args.write_back,
        monitor=common.WRITEBACK_STEPS,
    )
    return _verdict_reply(workspace, review)


def do_move(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review = verdicts.move(
        workspace,
        args.id,
        args.lane,
        _feedback(args),
        force=args.force,
        reason=args.reason,
        write_back=args.write_back,
        monitor=common.WRITEBACK_STEPS,
    )
    moved = review.moves[-1]
    said = visible_line(f"{review.name}: {describe_move(moved)}.") + _sent_back(
        workspace, review, moved.cycle
    )
    notices = ["An override is no approval: it opens no gate."] if moved.is_override else []
    return common.reply_about(workspace, review, move_json(moved), said, notices)
