"""A verification's report, drawn for the receipts screen."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from rereview.widgets.base.safe import line, stacked
from rereview_core.receipts.report import MARKS, Checked, Decisions, Outcome, ReceiptCheck, Report
from rereview_core.text import visible_line

# In the order of display: what failed comes first.
STYLES: dict[Outcome, str] = {
    "failed": "bold $text-error",
    "proved": "$text-success",
    "unproved": "$text-warning",
}
_LABEL_WIDTH = 16
_FINDINGS_SHOWN = 50


class ReceiptEntry(NamedTuple):
    """A pass, in the chain with this number."""

    chain: int
    report: Report
    checked: Checked


def rows_of(reports: Sequence[Report]) -> list[ReceiptEntry | Content]:
    rows: list[ReceiptEntry | Content] = []
    for chain, report in enumerate(reports, 1):
        if len(reports) > 1:
            age = "current" if chain == len(reports) else "older"
            rows.append(line(f" Chain {chain} · {age}", "$text-muted"))
        rows += [ReceiptEntry(chain, report, checked) for checked in report.passes]
    return rows


def draw_entry(entry: ReceiptEntry, _width: int) -> Content:
    checked = entry.checked
    outcome: Outcome = "proved" if checked.holds else "failed"
    mark = line(f"{MARKS[outcome]} {checked.title:<8}", STYLES[outcome])
    return Content.assemble(mark, line(checked.summary()))


def details(report: Report, checked: Checked | None, width: int) -> Content:
    """Whatever failed leads, so that it shows on the smallest screen."""
    sections = [("The whole chain", _checks(report.checks, width))]
    if checked:
        first = not checked.holds or not any(check.code for check in report.checks)
        sections.insert(0 if first else 1, (checked.title.title(), _checks(checked.checks, width)))
        # A doubt about the work comes before the proofs, and after any failure.
        at = 0 if report.verified else len(sections)
        sections[at:at] = _decisions(checked.decisions, width)
        sections.append(("Open findings that it binds", list(_findings(checked, width))))
    notes = [_hanging("●", "$text-warning", note, width, 2) for note in report.notes]
    sections.append(("Worth knowing", notes))
    return stacked((stacked([line(name, "bold"), *rows]) for name, rows in sections if rows), 1)


def _checks(checks: Sequence[ReceiptCheck], width: int) -> list[Content]:
    return [
        _hanging(f"{MARKS[outcome]} {check.name}", style, check.reason, width)
        for outcome, style in STYLES.items()
        for check in checks
        if check.outcome == outcome
    ]


def _decisions(decisions: Decisions, width: int) -> list[tuple[str, list[Content]]]:
    weak = [_hanging(f"! {label}", "$text-warning", why, width) for label, why in decisions.weak]
    requirements = [
        _hanging(
            f"  {state}",
            STYLES["proved" if state == "met" else "unproved"],
            f"{label} {text}",
            width,
        )
        for label, text, state in decisions.requirements
    ]
    return [("Weak evidence", weak), (decisions.tally(), requirements)]


def _findings(checked: Checked, width: int) -> Iterator[Content]:
    bound = checked.receipt.binding["findings"] if checked.receipt and checked.holds else []
    required = {requirement.label for requirement in checked.decisions.requirements}
    findings = [f for f in bound if isinstance(f, dict) and str(f.get("rule")) not in required]
    for finding in findings[:_FINDINGS_SHOWN]:
        place = f" ({finding['path']}:{finding.get('line')})" if finding.get("path") else ""
        said = f"{finding.get('summary')}{place}"
        yield _hanging(f"  {finding.get('rule')}", "$text-primary", said, width)
    if len(findings) > _FINDINGS_SHOWN:
        yield line(f"  and {len(findings) - _FINDINGS_SHOWN} more", "$text-muted")


def _hanging(label: str, style: str, text: str, width: int, indent: int = _LABEL_WIDTH) -> Content:
    wrapped = textwrap.wrap(visible_line(text), max(20, width - indent), break_on_hyphens=False)
    return Content.assemble(line(label.ljust(indent), style), f"\n{' ' * indent}".join(wrapped))
