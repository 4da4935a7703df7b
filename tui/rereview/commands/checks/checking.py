"""`check` and `accept`."""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from functools import partial

from rereview.actions.checks.changed_tests import changed_tests
from rereview.actions.checks.consent import NotAccepted, accept_command, accept_pattern, unaccepted
from rereview.actions.checks.running import Checked, output_of, run_checks
from rereview.actions.log.ledger import load
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span, agrees, can_ask
from rereview.commands.checks.monitoring import monitored
from rereview.results.checks import changed_tests_json, checks_json
from rereview.workspace.context import Workspace
from rereview_core.checks.commands import PROOF
from rereview_core.checks.proof_patterns import pattern_for
from rereview_core.checks.report import ChangedTest, reason_for, tally
from rereview_core.checks.statuses import ERROR, FAILED, NOT_ACCEPTED, PROVEN, STATUSES
from rereview_core.errors import BadInput
from rereview_core.text import first_few, visible_line

_SHOWN_OUTPUT_LINES = 12
_SHOWN_LINE_CHARS = 300
_STYLES = {PROVEN: "green", **dict.fromkeys(FAILED, "bold red")}


def declare_check(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    common.takes_version(parser)
    parser.add_argument("--only", default="", metavar="F1[,F2]", help="check just these findings")
    rows = [f"  {status:<16}{meaning}" for status, meaning in STATUSES.items()]
    exits = "It exits 3 if a finding is regressed, failing, test-changed or error."
    shown = examples("rereview check upload-retry", "rereview check upload-retry --only F2")
    parser.epilog = "\n".join(["statuses:", *rows, "", exits, "", shown])


def declare_accept(parser: ArgumentParser) -> None:
    parser.add_argument("command", metavar="COMMAND", help="the whole command, in quotes")
    parser.add_argument(
        "--pattern",
        action="store_true",
        help="accept every worker's proof of this form, where {} is one argument",
    )
    parser.epilog = examples(
        "rereview accept 'pip install -e .'", "rereview accept --pattern 'pytest {}'"
    )


def do_check(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    review = load(workspace, args.id)
    version = review.version(args.version)
    labels = args.only.replace(",", " ").split()
    for one in unaccepted(workspace, review, version, labels) if can_ask() else ():
        if agrees(f"From {one.origin}:\n\n    {one.command}\n\nRun it?"):
            accept_command(workspace, one.command)
    checked = monitored(partial(run_checks, workspace, review.name, version.label, labels=labels))
    changed = changed_tests(workspace, checked.review, version)
    data = {**checks_json(checked), "changed_tests": changed_tests_json(changed)}
    text = [*_results(workspace, checked), *_summary(checked, changed, whole=not labels)]
    waiting = any(result.status == NOT_ACCEPTED for result in checked.results)
    advice = _how_to_accept(unaccepted(workspace, review, version, labels)) if waiting else []
    reply = common.reply_about(workspace, checked.review, data, text, advice)
    return reply._replace(exit_code=ATTENTION if checked.needs_attention else DONE)


def do_accept(args: Namespace) -> Reply:
    if not args.command.strip():
        raise BadInput("empty-command", "The command is empty. Is a variable unset?")
    (accept_pattern if args.pattern else accept_command)(common.workspace_for(args), args.command)
    what = "Proofs of this form are accepted" if args.pattern else "Accepted"
    return Reply({"accepted": args.command}, f"{what} in this repository: {args.command}")


def _results(workspace: Workspace, checked: Checked) -> Iterator[Span]:
    shown = set()
    for finding, results in checked.by_finding.items():
        status = results[0].status
        yield Span(f"{finding.label} {status}", _STYLES.get(status, "yellow"))
        yield Span(f"  {visible_line(finding.title)}\n")
        for result in results:
            yield Span(f"    {visible_line(reason_for(result))}\n")
            if result.status in (*FAILED, ERROR) and result.output not in shown:
                shown.add(result.output)
                for line in output_of(workspace, result).splitlines()[-_SHOWN_OUTPUT_LINES:]:
                    yield Span(f"    | {visible_line(line[:_SHOWN_LINE_CHARS])}\n", "dim")


def _summary(checked: Checked, changed: Sequence[ChangedTest], *, whole: bool) -> Iterator[Span]:
    found, label = checked.by_finding, checked.version.label
    for test in changed:
        yield Span(f"Changed test: {visible_line(test.describe())}\n", "yellow")
    if not found:
        yield Span("No finding has a command to run: a --repro, a closing --run or a --proof.")
        return
    yield Span(f"{label}: {tally(results[0].status for results in found.values())}\n", "bold")
    if whole and (others := [f.label for f in checked.review.open_findings if f not in found]):
        yield Span(f"Open, with no command to run: {first_few(others, 12)}.")


def _how_to_accept(waiting: Sequence[NotAccepted]) -> list[str]:
    proofs = (one.command for one in waiting if one.origin.endswith(PROOF))
    return [
        *(one.message for one in waiting),
        *(
            f"To allow every proof of that form: rereview accept --pattern {shlex.quote(pattern)}"
            for pattern in dict.fromkeys(filter(None, map(pattern_for, proofs)))
        ),
    ]
