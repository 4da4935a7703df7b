"""`list`, `show`, `log` and `diff`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.diffs.comparing import compare, patch_of
from rereview.actions.log.ledger import load
from rereview.actions.review.listing import list_reviews, resolve_pointer
from rereview.actions.review.scope import scope_labels, with_out_of_scope
from rereview.actions.review.showing import report_on, with_versions
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, Span
from rereview.commands.diffs.text import diff_spans
from rereview.commands.review.text import board_text, findings_text, review_text
from rereview.results.diffs import diff_json
from rereview.results.review import findings_json, list_json, log_json, record_json, review_json
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput
from rereview_core.handoff.records import iso_time
from rereview_core.lanes import parse_lane
from rereview_core.review.left_out import not_reviewed
from rereview_core.review.provenance import version_doubts
from rereview_core.review.timeline import timeline
from rereview_core.text import decode_source, source_lines, visible_line


def declare_list(parser: ArgumentParser) -> None:
    parser.add_argument("--lane", help="only the reviews in this lane")
    parser.epilog = examples("rereview list", "rereview list --lane for_review --json")


def declare_show(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID|POINTER", help="a review, or a rejection's pointer")
    parser.add_argument("findings", nargs="*", metavar="F1", help="print only these findings")
    parser.add_argument("--brief", action="store_true", help="print only the brief, plan and rules")
    parser.epilog = examples(
        "rereview show upload-retry",
        "rereview show upload-retry F2",
        "rereview show review-cycle://default/upload-retry/review-cycle-1.md",
    )


def declare_log(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.epilog = examples("rereview log upload-retry")


def declare_diff(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.add_argument(
        "versions", nargs="*", metavar="vN", help="none: the latest, whole; one: that; two: between"
    )
    parser.add_argument(
        "--out-of-scope", action="store_true", help="also the files that other work packages own"
    )
    parser.add_argument(
        "--raw", action="store_true", help="the exact bytes, control characters and all"
    )
    parser.epilog = examples(
        "rereview diff upload-retry",
        "rereview diff upload-retry v2 v3",
        "rereview diff upload-retry --raw | git apply",
    )


def do_list(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    summaries = list_reviews(workspace)
    summaries = with_versions(workspace, summaries) if args.json else summaries
    if args.lane:
        lane = parse_lane(args.lane)
        summaries = [summary for summary in summaries if summary.lane == lane]
    warnings = [warning for summary in summaries for warning in summary.warnings]
    return Reply(list_json(summaries), board_text(summaries), warnings)


def do_show(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    if ":" in args.id:
        return _show_record(workspace, args.id)
    review, found, *_ = report = report_on(workspace, args.id)
    data = review_json(*report) if args.json else {}
    if chosen := [review.finding(label) for label in args.findings]:
        data |= {"findings": findings_json(review, chosen, found)}
        return reply_about(
            workspace, review, data, list(findings_text(review, found, chosen, whole=True))
        )
    if args.brief:
        whole = "\n\n".join(part.strip() for part in review.brief.content if part.strip())
        return reply_about(workspace, review, data, whole)
    return reply_about(workspace, review, data, list(review_text(report)), found.problems)


def _show_record(workspace: Workspace, ref: str) -> Reply:
    review, cycles = resolve_pointer(workspace, ref)
    data = record_json(review, ref, cycles)
    return reply_about(workspace, review, data, data["record"])


def do_log(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    review = load(workspace, args.id)
    entries = timeline(review)
    text = []
    for event, summary in entries:
        text.append(Span(f"{event.id[:8]} {iso_time(event.time)} ", "dim"))
        text.append(Span(visible_line(f"{event.actor}: {summary}") + "\n"))
    return reply_about(workspace, review, log_json(entries), text)


def do_diff(args: Namespace) -> Reply:
    if len(args.versions) > 2:
        raise BadInput("usage", "Name at most two versions, as in v2 v3.")
    workspace = workspace_for(args)
    review = load(workspace, args.id)
    *older, newest = args.versions or [None]
    old = review.version(older[0]) if older and older[0].lower() != "base" else None
    new = review.version(newest)
    others = [f"{path} is {label}." for path, label in scope_labels(old, new).items()]
    if args.out_of_scope:
        old, new = old and with_out_of_scope(workspace, old), with_out_of_scope(workspace, new)
    elif others:
        others.append("--out-of-scope shows those changes too.")
    comparison = compare(workspace, old, new)
    patch, files = patch_of(workspace, comparison)
    notices = [*comparison.notices, *([] if files else [f"{comparison.caption}: no changes."])]
    notices += [f"Not reviewed: {f.path} ({f.unreviewed})." for f in files if f.unreviewed]
    notices += [*version_doubts(review, review.version(newest)), *others]
    notices += not_reviewed(
        [pair for pair in new.work.left_out if pair[0] not in scope_labels(new)]
    )
    text = decode_source(patch)
    data = diff_json(comparison, files, text)
    reply = reply_about(workspace, review, data, diff_spans(source_lines(text)), notices)
    return reply._replace(text=patch) if args.raw else reply
