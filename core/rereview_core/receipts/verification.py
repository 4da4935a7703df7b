"""Verifying a single receipt, a chain of passes, or an autofix: bytes in, a report out."""

from collections.abc import Sequence

from rereview_core.canonical import Json
from rereview_core.errors import NotFound
from rereview_core.receipts import inputs
from rereview_core.receipts.bindings import BoundFinding, short_hash
from rereview_core.receipts.checks import Pins, ReceiptFiles, check_receipt, staleness
from rereview_core.receipts.inputs import Presented
from rereview_core.receipts.layout import autofix_path, pass_of, receipt_path, record_path
from rereview_core.receipts.report import Checked, ReceiptCheck, Report, failed, proved
from rereview_core.receipts.round_record import check_record, record_notes, recorded_decisions
from rereview_core.receipts.spine import SpineRow
from rereview_core.text import counted

_CHECK_THE_URL = "Check --workdir, and that the URL is spelled exactly as it was at emit."


def verify_single(evidence: ReceiptFiles, presented: Presented, pins: Pins) -> Report:
    """Raises NotFound if there is no trace of a receipt."""
    path, anchored = receipt_path(presented.pr_url), evidence.anchored()
    own, chain = anchored.get(path, []), _chain_rows(anchored)
    if path not in evidence.files and not own:
        fix = "It has a chain of passes: add --chain." if chain else _CHECK_THE_URL
        raise NotFound("no-receipt", f"There is no receipt for {presented.pr_url}. {fix}")
    checked = check_receipt(0, path, evidence.files.get(path), own, pins)
    if checked.receipt:
        checked = checked.plus(inputs.check_issue(checked.receipt.binding, presented.issue))
    notes = []
    if own and chain and chain[-1].number > own[-1].number:
        notes.append("A chain of passes was signed later. Check it with --chain.")
    return _report(presented.pr_url, [_against(checked, presented)], evidence, notes)


def verify_chain(evidence: ReceiptFiles, presented: Presented, pins: Pins) -> Report:
    """The spine, not the folder, says how long the chain is. Raises NotFound if there is none."""
    anchored = evidence.anchored()
    rows = _chain_rows(anchored)
    length = _chain_length(evidence, presented.pr_url, rows)
    passes: list[Checked] = []
    notes: list[str] = []
    for number in range(1, length + 1):
        path = receipt_path(presented.pr_url, number)
        checked = check_receipt(
            number, path, evidence.files.get(path), anchored.get(path, []), pins
        )
        if checked.receipt:
            binding, record = checked.receipt.binding, evidence.files.get(record_path(number))
            issue = inputs.check_issue(binding, presented.issue)
            checked = checked.plus(issue, *_links(binding, passes), *check_record(binding, record))
            checked = checked._replace(decisions=recorded_decisions(binding, record))
            notes += record_notes(number, binding, record)
        passes.append(checked)
    passes[-1] = _against(passes[-1], presented)
    if rows and (replayed := staleness(rows[-1], rows)):
        passes[-1] = passes[-1].plus(replayed)
    passes += _strays(evidence, anchored, presented.pr_url, length)
    notes += _chain_notes(passes, rows, anchored.get(receipt_path(presented.pr_url), []))
    return _report(presented.pr_url, passes, evidence, notes)


def verify_autofix(evidence: ReceiptFiles, finding: BoundFinding, pins: Pins) -> Report:
    """A failed gate verifies too: the receipt states it. Raises NotFound without a receipt."""
    path = autofix_path(finding.hash)
    rows = evidence.anchored().get(path, [])
    if path not in evidence.files and not rows:
        raise NotFound(
            "no-receipt",
            f"There is no autofix receipt for this finding ({short_hash(finding.hash)}). Check "
            "--workdir, and that the rule, path, line and summary are exactly as they were.",
        )
    checked = check_receipt(0, path, evidence.files.get(path), rows, pins)
    return _report(f"{finding.rule} {finding.summary}".strip(), [checked], evidence, [])


def _chain_rows(anchored: dict[str, list[SpineRow]]) -> list[SpineRow]:
    return sorted(row for path, rows in anchored.items() if pass_of(path) for row in rows)


def _chain_length(evidence: ReceiptFiles, pr_url: str, rows: Sequence[SpineRow]) -> int:
    if rows:
        # A forged row may claim any index; one pass past all that exist is enough to fail.
        return min(pass_of(rows[-1].artifact_path), len(rows) + len(evidence.files) + 1)
    if _passes_on_disk(evidence, pr_url):
        return 1
    single = receipt_path(pr_url) in evidence.files
    fix = "It has a single receipt: leave out --chain." if single else _CHECK_THE_URL
    raise NotFound("no-receipt", f"There is no chain of receipts for {pr_url}. {fix}")


def _passes_on_disk(evidence: ReceiptFiles, pr_url: str) -> list[int]:
    numbers = {path: pass_of(path) for path in evidence.files}
    return sorted(n for path, n in numbers.items() if n and path == receipt_path(pr_url, n))


def _links(binding: Json, earlier: Sequence[Checked]) -> list[ReceiptCheck]:
    link = binding.get("prev_entry_hash", "")
    if not earlier:
        return [failed("link", "broken-link", "the first pass follows another")] if link else []
    before = earlier[-1].receipt
    if before is None:
        return []
    checks = [
        proved("link", "follows the pass before it")
        if link == before.anchor
        else failed("link", "broken-link", "does not follow the pass before it")
    ]
    if binding.get("ruleset_digest") == before.binding.get("ruleset_digest"):
        return [*checks, proved("ruleset", "one ruleset throughout")]
    return [*checks, failed("ruleset", "rules-differ", "changed since the pass before it")]


def _strays(
    evidence: ReceiptFiles, anchored: dict[str, list[SpineRow]], pr_url: str, length: int
) -> list[Checked]:
    """Passes beyond the chain's end that are not the intact leftovers of a longer, earlier run."""
    run_start = max((row.number for row in anchored.get(receipt_path(pr_url, 1), [])), default=0)
    numbers = set(_passes_on_disk(evidence, pr_url))
    numbers.update(pass_of(path) for path, rows in anchored.items() if rows[-1].number > run_start)
    strays = []
    for number in sorted(number for number in numbers if number > length):
        path = receipt_path(pr_url, number)
        rows = anchored.get(path, [])
        checked = check_receipt(number, path, evidence.files.get(path), rows, Pins())
        if rows and rows[-1].number > run_start:
            reason = f"pass {length} was anchored again after this one"
            checked = checked.plus(failed("link", "broken-link", reason))
        if not checked.holds:
            strays.append(checked._replace(checks=_only_failures(checked)))
    return strays


def _only_failures(checked: Checked) -> tuple[ReceiptCheck, ...]:
    return tuple(check for check in checked.checks if check.outcome == "failed")


def _chain_notes(
    passes: Sequence[Checked], rows: Sequence[SpineRow], single: Sequence[SpineRow]
) -> list[str]:
    notes = []
    if (earlier := len(rows) - len(passes)) > 0:
        notes.append(
            f"The spine also anchors {counted(earlier, 'earlier pass', 'earlier passes')}."
        )
    if len(signers := {one.receipt.signer for one in passes if one.receipt}) > 1:
        notes.append(f"The passes were signed with {len(signers)} different keys.")
    if single and rows and single[-1].number > rows[-1].number:
        notes.append("A single receipt was signed later. Check it without --chain.")
    return notes


def _against(checked: Checked, presented: Presented) -> Checked:
    """Add the comparisons that concern only the last receipt."""
    if checked.receipt is None:
        return checked
    binding = checked.receipt.binding
    return checked.plus(
        *([] if presented.diff is None else [inputs.check_diff(binding, presented.diff)]),
        *inputs.check_rules(binding, presented.rules),
        inputs.check_plan(binding, presented.plan),
        inputs.check_journal(binding, presented.journal_head),
    )


def _report(
    subject: str, passes: Sequence[Checked], evidence: ReceiptFiles, notes: list[str]
) -> Report:
    spine = evidence.spine
    checks = (spine.integrity(), spine.tags(), spine.completeness())
    return Report(subject, tuple(passes), checks, (*notes, *spine.notes()))
