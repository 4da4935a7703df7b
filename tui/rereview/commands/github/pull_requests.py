"""`pr open` and `pr publish`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from rereview.actions.github.opening import Opened, open_pull
from rereview.actions.github.plan import Publication
from rereview.actions.github.publishing import publish_verdict
from rereview.actions.github.wording import news_of, opened_line, outcome_line, preview_parts
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, Span, agrees, can_ask, write
from rereview.results.github import opened_json, published_json
from rereview_core.errors import Refused
from rereview_core.github.log import thread_claims
from rereview_core.review.timeline import describe_version
from rereview_core.text import visible_line

_MAX_LISTED = 30


def declare_open(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pull", metavar="NUMBER|URL", help="the pull request")
    add("-R", "--repo", metavar="OWNER/NAME", help="where NUMBER is (default: a remote's)")
    add("--name", metavar="ID", help="the review to make or to attach it to (default: pr-NUMBER)")
    add("--worker", metavar="NAME", help="who made the new versions")
    parser.epilog = examples(
        "rereview pr open 12",
        "rereview pr open https://github.com/OWNER/NAME/pull/12 --name upload-retry",
    )


def declare_publish(parser: ArgumentParser) -> None:
    takes_review(parser)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("-y", "--yes", action="store_true", help="send it without asking")
    choice.add_argument("--dry-run", action="store_true", help="only show what would be sent")
    parser.epilog = examples(
        "rereview pr publish pr-12",
        "rereview pr publish pr-12 --dry-run",
        "rereview pr publish pr-12 --yes",
    )


def do_open(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    opened = open_pull(
        workspace, args.pull, repository=args.repo, name=args.name, worker=args.worker
    )
    return reply_about(
        workspace, opened.review, opened_json(opened), list(_opened_text(opened)), opened.notices
    )


def _opened_text(opened: Opened) -> Iterator[Span]:
    review, claims = opened.review, thread_claims(opened.review)
    yield Span(f"{opened_line(opened)}\n")
    for version in opened.versions:
        yield Span(f"  {visible_line(describe_version(version))}\n")
    findings = [*opened.findings, *opened.updated]
    for finding in findings[:_MAX_LISTED]:
        yield Span(f"  {finding.label} {finding.severity}: {visible_line(finding.title)}")
        yield Span(f"  {visible_line(str(finding.anchor or ''))}".rstrip(), "cyan")
        claim = claims.get(finding.id)
        yield Span(f"  (GitHub claims: {visible_line(claim)})\n" if claim else "\n", "dim")
    if more := findings[_MAX_LISTED:]:
        yield Span(f"  and {len(more):,} more\n")
    if news_of(opened):
        yield Span(f"Review it with `rereview open {review.name}`.\n", "dim")


def do_publish(args: Namespace) -> Reply:
    def consents(plan: Publication) -> bool:
        if args.dry_run:
            return False
        write(sys.stderr, [*_preview(plan), *(Span(f"{n}\n", "yellow") for n in plan.notices)])
        told.extend(plan.notices)
        if args.yes or agrees(f"Send this to {plan.address}?"):
            return True
        advice = "" if can_ask() else " There is no terminal to ask on: pass --yes to send it."
        raise Refused("needs-consent", f"Nothing was sent.{advice}")

    told: list[str] = []
    workspace = workspace_for(args)
    review, plan, sent = publish_verdict(workspace, args.id, consents)
    text = [Span(outcome_line(plan))] if sent or not plan.has_work else list(_preview(plan))
    notices = [notice for notice in plan.notices if args.json or notice not in told]
    return reply_about(workspace, review, published_json(plan, sent), text, notices)


def _preview(plan: Publication) -> Iterator[Span]:
    for heading, body in preview_parts(plan):
        yield Span(f"{heading}\n", "bold")
        yield Span("".join(f"    {line}".rstrip() + "\n" for line in body.split("\n")) + "\n")
