"""`loop`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from rereview.actions.log.ledger import load
from rereview.actions.loop.one_pass import read_transcript
from rereview.actions.loop.plan import (
    PRESET_DIFF_CHARS,
    PULL_CHECKS_SECONDS,
    LoopOptions,
    plan_loop,
)
from rereview.actions.loop.progress import Progress, take_over
from rereview.actions.loop.running import Looped, News, Pass, run_loop
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span, progress_line, write
from rereview.commands.checks.monitoring import with_consent
from rereview.results.loop import loop_json
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import read_document
from rereview.workspace.system.interrupts import stopping_on_signals
from rereview_core.loop.checks import not_green
from rereview_core.loop.ending import APPROVED, INTERRUPTED
from rereview_core.loop.presets import PRESETS
from rereview_core.receipts.bindings import short_hash
from rereview_core.review.state import Review
from rereview_core.text import counted, listed


def declare_loop(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    add, presets = parser.add_argument, listed(PRESETS, "or")
    add("--reviewer", metavar="CMD", help=f"prints its review as JSON; or {presets}")
    add("--fix", metavar="CMD", help=f"gets the handoff and edits the working tree; or {presets}")
    add("--check", action="append", default=[], metavar="CMD", help="must exit 0; may be repeated")
    add("--until-checks-green", action="store_true", help="approve only if every check passes")
    waiting = f"to wait for a pull request's checks, each pass (default: {PULL_CHECKS_SECONDS})"
    add("--checks-timeout", type=float, metavar="SECONDS", help=waiting)
    add("--local-checks-only", action="store_true", help="leave a pull request's checks out")
    add("--max-passes", type=int, default=3, metavar="N", help="for this run (default: 3)")
    add("--rules", metavar="FILE", help="what to raise and guard; becomes the review's ruleset")
    add(
        "--assessor",
        metavar="NAME",
        help="the reviewer's name (default: loop-reviewer, or PRESET-reviewer)",
    )
    add("--worker", metavar="NAME", help="the fixer's name (default: loop-fixer, or PRESET-fixer)")
    common.takes_self_review(parser)
    add("--timeout", type=float, metavar="SECONDS", help="for each run of the reviewer or the fix")
    add(
        "--max-diff-chars",
        type=int,
        metavar="N",
        help=f"name files beyond this, without their diff (presets: {PRESET_DIFF_CHARS:,})",
    )
    common.takes_no_writeback(parser)
    instead = parser.add_argument_group("instead of running").add_mutually_exclusive_group()
    instead.add_argument("--take-over", action="store_true", help="end the loop that is running")
    instead.add_argument(
        "--transcript", action="store_true", help="print the reviewer's last prompt and reply"
    )
    shown = examples(
        "rereview loop upload-retry --reviewer codex --fix claude --check pytest "
        "--until-checks-green",
        "rereview loop upload-retry --reviewer ~/bin/review --rules rules.md --max-passes 1",
    )
    defaults = "`reviewer`, `fix` and `checks` in config.toml are the defaults."
    parser.epilog = f"{defaults}\nExits 0 when approved, 3 when it needs an operator.\n\n{shown}"


def do_loop(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review = load(workspace, args.id)
    if args.transcript:
        prompt, reply = read_transcript(workspace, review)
        return Reply({"prompt": prompt, "reply": reply}, f"{prompt}\n# The reply\n\n{reply}")
    if args.take_over:
        take_over(workspace, review)
        said = f"The loop has ended, and {review.name} is yours: `rereview open {review.name}`."
        return common.reply_about(workspace, load(workspace, args.id), {"taken_over": True}, said)
    return _run(workspace, review, args)


def _run(workspace: Workspace, review: Review, args: Namespace) -> Reply:
    options = LoopOptions(
        args.reviewer,
        args.fix,
        args.check,
        args.until_checks_green,
        args.max_passes,
        None if args.rules is None else read_document(args.rules),
        args.assessor,
        args.worker,
        args.self_review,
        args.max_diff_chars,
        args.timeout,
        args.checks_timeout,
        args.local_checks_only,
    )

    def tell(news: News) -> None:
        if not (args.json and isinstance(news, str)):  # There, notices come with the reply.
            _tell(news)

    # Questions come first, while Ctrl-C still ends one.
    with_consent(workspace, lambda: plan_loop(workspace, review, options))
    with stopping_on_signals() as cancel:
        looped = run_loop(workspace, args.id, options, tell, cancel, write_back=args.write_back)
    if looped.ending == INTERRUPTED:
        _tell(f"{counted(len(looped.passes), 'pass', 'passes')} recorded. Run it again to go on.")
        raise KeyboardInterrupt
    return _reply(workspace, looped, args)


def _tell(news: News) -> None:
    if isinstance(news, Progress):
        span = progress_line(news.describe())
    elif isinstance(news, Pass):
        span = Span(_pass_line(news), "green" if news.verdict.approves else "cyan")
    else:
        span = Span(news, "bold red" if news.startswith("⚠") else "yellow")
    with suppress(OSError):  # A terminal that has gone away must not keep us from cleaning up.
        write(sys.stderr, [span])


def _pass_line(done: Pass) -> str:
    red, receipt = len(not_green(done.checks)), done.receipt
    parts = (
        f"pass {done.number} · {done.version.label}",
        "approved" if done.verdict.approves else "changes requested",
        f"{counted(len(done.open_findings), 'finding')} open" if done.open_findings else "",
        f"{counted(red, 'check')} red" if red else "checks green" if done.checks else "",
        f"receipt {receipt.binding['pass_index']} ({short_hash(receipt.anchor)})",
    )
    return " · ".join(filter(None, parts))


def _reply(workspace: Workspace, looped: Looped, args: Namespace) -> Reply:
    ending, approved = looped.ending, looped.ending.outcome == APPROVED
    headline = ending.outcome if approved else f"{ending.outcome} ({ending.reason})"
    style = "bold green" if approved else "bold yellow"
    text = [Span(f"{headline}: ", style), Span(ending.message)]
    reply = common.reply_about(
        workspace, looped.review, loop_json(looped), text, looped.notices if args.json else ()
    )
    return reply._replace(exit_code=DONE if approved else ATTENTION)
