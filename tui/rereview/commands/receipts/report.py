"""The options and the printed report that the verifying commands share."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from rereview.commands.base.reply import DONE, MISMATCH, Reply, Span
from rereview.results.receipts import report_json
from rereview_core.receipts.report import MARKS, Checked, Outcome, Report
from rereview_core.text import visible_line

_SECTIONS: dict[Outcome, tuple[str, str]] = {
    "failed": ("Failed", "red"),
    "proved": ("Proved", "green"),
    "unproved": ("Not proved", "yellow"),
}


def add_workdir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workdir", "-w", metavar="DIR", help="the folder that holds .sdd/ (default: this one)"
    )


def workdir_of(args: argparse.Namespace) -> Path:
    return Path(args.folder, args.workdir or "")


def add_trust_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--signer",
        metavar="KEYFILE",
        action="append",
        default=[],
        help="accept only this public key (PEM, OpenSSH or allowed_signers); may be repeated",
    )
    parser.add_argument(
        "--expect-head", metavar="HASH", help="the latest anchor, as you know it from elsewhere"
    )


def report_reply(report: Report, earlier: Sequence[Report] | None = None) -> Reply:
    exit_code = MISMATCH if report.failure else DONE
    return Reply(report_json(report, earlier), list(_spans(report)), exit_code=exit_code)


def _spans(report: Report) -> Iterator[Span]:
    yield Span(report.headline(), "bold green" if report.verified else "bold red")
    yield Span(f"  {visible_line(report.subject)}\n")
    for one in report.passes:
        yield from _pass_line(one)
    for outcome, (title, colour) in _SECTIONS.items():
        if lines := _reasons(report, outcome):
            yield Span(f"\n{title}\n", "bold")
            for name, reason in lines:
                yield Span(f"  {MARKS[outcome]} {name:<14}", colour)
                yield Span(f"{visible_line(reason)}\n")
    if report.passes and (requirements := report.passes[-1].decisions.requirements):
        yield Span(f"\nRequirements, as of {report.passes[-1].title}\n", "bold")
        for label, text, state in requirements:
            yield Span(f"  {visible_line(state):<16}", "green" if state == "met" else "yellow")
            yield Span(visible_line(f"{label} {text}") + "\n")
    if report.notes:
        yield Span("\n" + "".join(f"{visible_line(note)}\n" for note in report.notes), "yellow")


def _pass_line(one: Checked) -> Iterator[Span]:
    yield Span(f"  {MARKS['proved' if one.holds else 'failed']} ", "green" if one.holds else "red")
    yield Span(f"{one.title:<9}{visible_line(one.summary())}\n")


def _reasons(report: Report, outcome: Outcome) -> list[tuple[str, str]]:
    """Each reason once. What failed in any pass is not also listed as proved."""
    failing = {check.name for _, check in report.every_check() if check.outcome == "failed"}
    lines = (
        (check.name, f"pass {number}: {check.reason}" if number and check.code else check.reason)
        for number, check in report.every_check()
        if check.outcome == outcome and (outcome == "failed" or check.name not in failing)
    )
    return list(dict.fromkeys(lines))
