"""`assess` and `confirm`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

from rereview.actions.log.ledger import load
from rereview.actions.monitor import Monitor
from rereview.actions.review import assessing
from rereview.actions.review.assessing import Assessed, Decision
from rereview.actions.tracking.following import place_named
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply
from rereview.commands.checks.monitoring import monitored, with_consent
from rereview.results.assessments import assessed_json
from rereview.workspace.context import Workspace
from rereview_core.checks.weakness import weaknesses
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.timeline import grounds_of
from rereview_core.review.transitions import NEEDS, TRANSITIONS
from rereview_core.text import listed, visible_line


def declare_assess(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("findings", metavar="F1[,F2]", help="one finding, or several")
    parser.add_argument("transition", metavar="TRANSITION", help="see below; there is no default")
    _takes_assessor(parser)
    for flag, value, meaning in (
        ("--cite", "PATH:LINE[-LINE]", "lines of the version"),
        ("--run", "CMD", "a command to run on the version, apart from your files"),
        ("--commit", "REF", "a commit made since the finding"),
    ):
        parser.add_argument(
            flag, action="append", default=[], dest=f"{flag[2:]}s", metavar=value, help=meaning
        )
    parser.add_argument("--autofix", action="store_true", help="the finding's passed autofix")
    parser.add_argument(
        "--offered",
        action="store_true",
        help="what the desk offers: the worker's citations, the finding's own hunks, its checks",
    )
    parser.add_argument("--note", default="", metavar="TEXT", help="what you saw, or why")
    parser.add_argument("--by", metavar="F3", help="the open finding that supersedes it")
    parser.add_argument(
        "--despite",
        default="",
        metavar="REASON",
        help="why it stands although its command fails, or nothing has changed",
    )
    rows = [
        f"  {t.name:<14}{'open' if t.from_open else 'closed'}; needs {NEEDS[t.needs]}"
        for t in TRANSITIONS.values()
    ]
    shown = examples(
        "rereview assess upload-retry F1 fixed --assessor me --cite src/retry.py:42",
        "rereview assess upload-retry F2,F3 fixed --assessor me --run 'pytest tests/test_retry.py'",
        "rereview assess upload-retry F5,F6 fixed --assessor me --offered",
        "rereview assess upload-retry F4 waived --assessor me --note 'Not worth a new setting'",
    )
    parser.epilog = "\n".join(["transitions, and what the finding must be:", *rows, "", shown])


def declare_confirm(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    _takes_assessor(parser)
    parser.epilog = examples("rereview confirm upload-retry --assessor me")


def _takes_assessor(parser: ArgumentParser) -> None:
    parser.add_argument("--assessor", required=True, metavar="NAME", help="who stands behind this")
    common.takes_version(parser)
    common.takes_self_review(parser)


def _monitored(workspace: Workspace, action: Callable[[Monitor], Assessed]) -> Reply:
    return _reply(workspace, with_consent(workspace, partial(monitored, action)))


def do_assess(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    version = load(workspace, args.id).version(args.version)
    cites = [place_named(workspace, version, text, args.folder) for text in args.cites]
    given = (cites, args.runs, args.commits, args.note, args.by, args.self_review)
    decision = Decision(
        args.transition, args.assessor, *given, autofix=args.autofix, typed=args.runs
    )._replace(despite=args.despite, offered=args.offered)
    labels = args.findings.replace(",", " ").split()
    return _monitored(
        workspace, partial(assessing.assess, workspace, args.id, labels, decision, version.label)
    )


def do_confirm(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    given = (args.id, args.assessor, args.version, args.self_review)
    return _monitored(workspace, partial(assessing.confirm, workspace, *given))


def _reply(workspace: Workspace, assessed: Assessed) -> Reply:
    review, findings, left_out = assessed
    made = [(finding.label, finding.assessments[-1]) for finding in findings]
    lines = [f"{label} {a.transition}: {grounds_of(review, a)}" for label, a in made]
    lines += [f"{label} is left out: {why}." for label, why in left_out.items()]
    waiting = [finding.label for finding in awaiting_decision(review)]
    lines.append(
        f"Still to decide: {listed(waiting)}." if waiting else "Nothing is left to decide."
    )
    data = assessed_json(review, findings, left_out)
    notices = [
        f"Weak evidence for {finding.label}: {reason}."
        for finding in findings
        for reason in weaknesses(finding, finding.assessments[-1].version)
    ]
    return common.reply_about(workspace, review, data, "\n".join(map(visible_line, lines)), notices)
