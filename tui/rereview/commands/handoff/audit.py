"""`audit`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from rereview.actions.handoff.audit import audit
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, Reply, Span
from rereview.results.audit import audit_json
from rereview_core.handoff.audit import Rejection
from rereview_core.handoff.records import iso_time
from rereview_core.text import visible_line


def declare_audit(parser: ArgumentParser) -> None:
    parser.add_argument("--failed", action="store_true", help="only those that fell through")
    parser.epilog = examples("rereview audit --failed", "rereview audit --json")


def do_audit(args: Namespace) -> Reply:
    found = audit(workspace_for(args))
    shown = found.failed if args.failed else found.rejections
    code = ATTENTION if found.failed or found.problems else DONE
    if args.json:
        warnings = [warning for rejection in found.failed for warning in rejection.warnings]
        return Reply(audit_json(shown), "", [*found.problems, *warnings], exit_code=code)
    text = [span for rejection in shown for span in _as_text(rejection)]
    text.append(Span(found.outcome, "bold red" if found.failed else "bold"))
    return Reply({}, text, found.problems, exit_code=code)


def _as_text(rejection: Rejection) -> Iterator[Span]:
    yield Span(f"{rejection.feedback:<17}  ", "bold red" if rejection.warnings else "green")
    move = " → ".join(rejection.lanes)
    said = f"{rejection.review}  {iso_time(rejection.time)}  {move}  by {rejection.reviewer}"
    yield Span(f"{visible_line(said)}\n")
    for warning in rejection.warnings:
        yield Span(f"  {warning}\n", "bold red")
    if rejection.served_instead and not rejection.warnings:
        held = visible_line(rejection.served_instead)
        yield Span(f"  The next version came from a worker who held only {held}.\n", "yellow")
    if rejection.warnings and rejection.text:
        yield Span("".join(f"  │ {line}\n" for line in rejection.text.split("\n")), "dim")
