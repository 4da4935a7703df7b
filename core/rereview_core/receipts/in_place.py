"""Verifying the receipts in a review's log, by the same checks as an exported bundle gets."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rereview_core.errors import NotFound
from rereview_core.log.events import Event
from rereview_core.receipts import inputs
from rereview_core.receipts.bindings import portable, short_hash
from rereview_core.receipts.checks import Pins, ReceiptFiles
from rereview_core.receipts.issuing import receipt_url
from rereview_core.receipts.layout import HEAD, REVIEW_SPINE, ROWS, receipt_stem
from rereview_core.receipts.logged import Logged, chains_of, logged_receipts, sdd_files, spine_of
from rereview_core.receipts.report import Checked, ReceiptCheck, Report, failed, proved, unproved
from rereview_core.receipts.round_record import assessment_events
from rereview_core.receipts.spine_audit import SpineAudit
from rereview_core.receipts.verification import verify_chain
from rereview_core.review.state import Review
from rereview_core.text import counted, listed

DiffReader = Callable[[Logged], bytes | None]


def require_spine(review: Review) -> list[Logged]:
    if spine := spine_of(logged_receipts(review)):
        return spine
    raise NotFound(
        "no-receipt",
        f"{review.name} has no receipt yet. Each verdict yields one: approve or reject it.",
    )


def verify_log(
    review: Review,
    diff_of: DiffReader,
    pins: Pins,
    journal_head: str | None = None,
    expected_head: str = "",
) -> list[Report]:
    """A report for each chain, oldest first. The last fails if anything in the review does."""
    receipts = logged_receipts(review)
    log = _whole_log(review, receipts)
    if log.code and not receipts:
        return [Report(review.name, (), (log,))]
    spine = require_spine(review)
    verify = partial(_verify_rows, review, assessment_events(review), diff_of, pins)
    # Each on its own rows: the last walks the whole spine, and once is enough.
    earlier = [verify(chain, follows=chain[0].prev_hash) for chain in chains_of(spine)[:-1]]
    last = verify(spine, journal_head, expected_head)
    checks = (*last.checks, log, *_earlier_chains(earlier))
    notes = (*last.notes, *_side_branches(receipts, spine), *_since(review, spine[-1]))
    return [*earlier, last._replace(checks=checks, notes=notes)]


def _verify_rows(
    review: Review,
    assessments: Mapping[str, Event],
    diff_of: DiffReader,
    pins: Pins,
    spine: Sequence[Logged],
    journal_head: str | None = None,
    expected_head: str = "",
    follows: str = "",
) -> Report:
    url, brief = receipt_url(review), spine[-1].verdict.brief
    files = sdd_files(assessments, spine, None)
    rows = files[f"{REVIEW_SPINE}/{ROWS}"].splitlines(keepends=True)
    head = files[f"{REVIEW_SPINE}/{HEAD}"]
    audit = SpineAudit(rows, head, receipt_stem(url), expected=expected_head, follows=follows)
    rules, plan = portable(brief.rules), portable(brief.plan) or None
    presented = inputs.Presented(url, portable(brief.text), None, rules, plan, journal_head)
    try:
        report = verify_chain(ReceiptFiles(files, audit), presented, pins)
    except NotFound:
        reason = "the receipts in the log were signed for something else"
        return Report(review.name, (), (failed("subject", "wrong-subject", reason),))
    by_number = {logged.number: logged for logged in chains_of(spine)[-1]}
    passes = [_with_log(one, by_number.get(one.number), diff_of) for one in report.passes]
    # A log has no tags to check: its events are signed instead.
    checks = (audit.integrity(), audit.completeness())
    return Report(review.name, tuple(passes), checks, report.notes)


def _with_log(checked: Checked, logged: Logged | None, diff_of: DiffReader) -> Checked:
    if logged is None:
        return checked
    binding, diff = logged.receipt.binding, diff_of(logged)
    agrees = (binding["verdict"] == "approve") == logged.verdict.approves
    return checked.plus(
        unproved("diff", "not compared: it is withheld from this clone, or gone")
        if diff is None
        else inputs.check_diff(binding, diff),
        proved("verdict", "the same as in the log")
        if agrees
        else failed("verdict", "verdict-differs", "the log holds the opposite verdict"),
    )


def _whole_log(review: Review, receipts: Sequence[Logged]) -> ReceiptCheck:
    if forged := review.forged_event():
        return failed("log", "event-altered", f"the signature of event {forged.id[:12]} fails")
    # Rounds that were held in another tool have no receipt.
    covered = {logged.verdict.id for logged in receipts} | review.mirrored_ids
    if bare := [str(v.number) for v in review.verdicts if v.id not in covered]:
        return failed("log", "receipt-missing", f"no receipt for round {listed(bare)}")
    but = ", other than those mirrored" if review.mirrored_ids else ""
    return proved("log", f"every event is signed, and every verdict has its receipt{but}")


def _earlier_chains(reports: Sequence[Report]) -> list[ReceiptCheck]:
    name = "older chains"
    for number, report in enumerate(reports, 1):
        if failure := report.failure:
            return [failed(name, failure.code, f"chain {number}, {failure.name}: {failure.reason}")]
    return [proved(name, f"{counted(len(reports), 'chain')} verified too")] if reports else []


def _side_branches(receipts: Sequence[Logged], spine: Sequence[Logged]) -> list[str]:
    on_spine = {logged.event.id for logged in spine}
    return [
        f"Round {one.verdict.number} ({one.receipt.binding['verdict']}, by {one.verdict.actor}) is "
        f"not in this chain: it was given apart from it, or by a signer who is not pinned. Its "
        f"anchor is {short_hash(one.receipt.anchor)}."
        for one in receipts
        if one.event.id not in on_spine
    ]


def _since(review: Review, last: Logged) -> list[str]:
    """What the last receipt cannot speak for, since it came afterwards."""
    judged, notes = last.verdict, []
    if judged.version and judged.version.id != review.version().id:
        notes.append(f"The last receipt is for {judged.version.label}, not the latest version.")
    if judged.brief.content != review.brief.content:
        notes.append(f"The brief was revised ({review.brief.label}) after the last receipt.")
    notes += [
        f"After the last receipt, {move.actor} forced the review to {move.to_lane} (an override)."
        for move in review.moves
        if move.is_override and not review.saw(judged.id, move.id)
    ]
    return notes
