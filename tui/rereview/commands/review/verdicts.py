"""`approve`, `reject`, `move` and `gate`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.review import verdicts
from rereview.actions.review.gate import check_gate
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span
from rereview.results.review import gate_json, move_json, verdict_json
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import read_checkout
from rereview.workspace.system.files import read_document
from rereview_core.handoff.delivery import handoff_command, present_worker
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


def declare_gate(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("--head", metavar="REF", help="ask about this commit, not the working tree")
    parser.epilog = examples("rereview gate upload-retry --head HEAD && git push")


def _takes_feedback(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "-m", "--message", default="", metavar="TEXT", help="feedback for the worker"
    )
    source.add_argument("--feedback-file", metavar="FILE|-", help="feedback to split into findings")


def _feedback(args: Namespace) -> Feedback:
    file = args.feedback_file
    return Feedback(args.message, None if file is None else lambda: read_document(file))


def _sent_back(review: Review, cycle: Cycle | None) -> str:
    if cycle is None:
        return ""
    findings = [review.findings[key] for key in cycle.findings]
    lines = [f"{cycle.pointer} holds {counted(len(findings), 'open finding')}:"]
    lines += [f"  {f.label} ({f.severity}): {f.title}" for f in findings]
    if says_more(cycle.message, findings):
        lines.append("Your whole text goes with them, but only a finding must be answered.")
    lines.append(f"Next: {handoff_command(review, present_worker(review))}")
    return "".join(f"\n{visible_line(line)}" for line in lines)


def _verdict_reply(workspace: Workspace, review: Review) -> Reply:
    verdict = review.verdicts[-1]
    said = visible_line(f"Round {verdict.number}: {verdict.actor} {describe_verdict(verdict)}.")
    said += _sent_back(review, verdict.cycle)
    return common.reply_about(workspace, review, verdict_json(verdict), said)


def do_approve(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review = verdicts.approve(
        workspace,
        args.id,
        args.version,
        args.self_review,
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
    said = visible_line(f"{review.name}: {describe_move(moved)}.") + _sent_back(review, moved.cycle)
    notices = ["An override is no approval: it opens no gate."] if moved.is_override else []
    return common.reply_about(workspace, review, move_json(moved), said, notices)


def do_gate(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review, found = check_gate(workspace, args.id, args.head)
    if found.open and found.approval:
        approval = visible_line(f"{found.approval.actor} {describe_verdict(found.approval)}")
        text = [Span("Open: ", "bold green"), Span(f"{approval}, and these are its files.")]
    else:
        text = [Span("Shut.\n", "bold red")]
        text += [Span(f"{visible_line(obstacle.message)}\n") for obstacle in found.obstacles]
    stale = any(obstacle.code == "stale-tree" for obstacle in found.obstacles)
    notices = _other_branch(workspace, review) if stale and args.head is None else []
    reply = common.reply_about(workspace, review, gate_json(found), text, notices)
    return reply._replace(exit_code=DONE if found.open else ATTENTION)


def _other_branch(workspace: Workspace, review: Review) -> list[str]:
    here = read_checkout(workspace.repository).branch
    if review.branch in (None, here):
        return []
    return [
        f"The gate compared this checkout, on {here or 'no branch'}, and the work is on "
        f"{review.branch}. Ask there, or with --head {review.branch}."
    ]
