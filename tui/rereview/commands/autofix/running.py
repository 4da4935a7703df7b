"""`autofix run` and `autofix apply`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.autofix.running import (
    AutofixOptions,
    apply_autofix,
    gate_output,
    read_fix,
    run_autofix,
)
from rereview.actions.monitor import Monitor
from rereview.commands.base.common import reply_about, takes_review, workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span, tell_progress
from rereview.commands.checks.monitoring import with_consent
from rereview.results.autofix import attempt_json
from rereview.workspace.system.interrupts import stopping_on_signals
from rereview_core.autofix.attempts import Attempt, plain_output
from rereview_core.loop.presets import PRESETS
from rereview_core.receipts.bindings import path_of
from rereview_core.review.evidence import excerpt
from rereview_core.review.state import Review
from rereview_core.text import listed, visible_line

_MAX_OUTPUT_CHARS = 4_000


def declare_run(parser: ArgumentParser) -> None:
    _takes_finding(parser)
    add = parser.add_argument
    add(
        "--fix", metavar="CMD", help=f"gets the finding and edits files; or {listed(PRESETS, 'or')}"
    )
    add("--gate", metavar="CMD", help="must exit 0 on the fix's commit")
    add("--timeout", type=float, metavar="SECONDS", help="for each of the two")
    shown = examples(
        "rereview autofix run upload-retry F1 --fix claude --gate pytest",
        "rereview autofix run upload-retry F2 --fix 'ruff check --fix .' --gate 'ruff check .'",
    )
    defaults = "`fix` and `checks` in config.toml are the defaults."
    parser.epilog = f"{defaults}\nExits 3 if the gate fails; that gets a receipt too.\n\n{shown}"


def declare_apply(parser: ArgumentParser) -> None:
    _takes_finding(parser)
    parser.add_argument("--attempt", type=int, metavar="N", help="default: the last")
    parser.add_argument("--force", action="store_true", help="even if its gate failed")
    parser.epilog = examples("rereview autofix apply upload-retry F1")


def _takes_finding(parser: ArgumentParser) -> None:
    takes_review(parser)
    parser.add_argument("label", metavar="F1", help="its finding")


def do_run(args: Namespace) -> Reply:
    workspace, options = workspace_for(args), AutofixOptions(args.fix, args.gate, args.timeout)

    def attempted() -> tuple[Review, Attempt]:
        with stopping_on_signals() as cancel:
            return run_autofix(
                workspace, args.id, args.label, options, Monitor(tell_progress, cancel)
            )

    review, attempt = with_consent(workspace, attempted)
    autofix, label = attempt.autofix, review.finding(args.label).label
    output = gate_output(workspace, attempt) or ""
    diff = read_fix(workspace, attempt)
    text: list[str | Span] = [
        f"Attempt {attempt.number} at {label}: {autofix.commit[:10]}, on {attempt.version.label}\n",
        *("  {} +{} -{}\n".format(visible_line(f.path), *diff.tally(f)) for f in diff.files),
    ]
    if autofix.gate_passed:
        text.append(Span(f"✓ The gate passed ({autofix.gate_summary})\n", "green"))
        if attempt.doubt:
            doubt = visible_line(f"But only with the changed tests: {attempt.doubt}.")
            text.append(Span(f"{doubt}\n", "yellow"))
        step = f"Apply it with `rereview autofix apply {review.name} {label}`."
    else:
        text.append(f"{excerpt(plain_output(output), _MAX_OUTPUT_CHARS).rstrip()}\n".lstrip())
        text.append(Span(f"✗ The gate failed ({autofix.gate_summary})\n", "bold red"))
        step = f"{label} stays open, and your working tree is untouched."
    text.append(f"Receipt: {path_of(autofix.receipt.binding)}\n")
    text.append(f"Read the fix with `git show {autofix.commit[:10]}`. {step}")
    reply = reply_about(workspace, review, attempt_json(label, attempt, output), text)
    return reply._replace(exit_code=DONE if autofix.gate_passed else ATTENTION)


def do_apply(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    review, attempt = apply_autofix(workspace, args.id, args.label, args.attempt, force=args.force)
    label = review.finding(args.label).label
    said = (
        f"Applied {attempt.autofix.commit[:10]} to the working tree. {label} is still open.\n"
        f"Next: `rereview submit {review.name}`"
    )
    if attempt.autofix.gate_passed:
        said += f", then `rereview assess {review.name} {label} fixed --autofix --assessor NAME`"
    return reply_about(workspace, review, attempt_json(label, attempt), f"{said}.")
