"""Receipts as a review's log keeps them: one `receipt` event after each verdict."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json, canonical_json
from rereview_core.log.attachments import ReceiptBody
from rereview_core.log.events import Event
from rereview_core.receipts.bindings import path_of, portable
from rereview_core.receipts.envelope import Receipt, read_receipt
from rereview_core.receipts.layout import (
    DIFF,
    HEAD,
    ISSUE,
    PLAN,
    REVIEW_SPINE,
    ROWS,
    RULES,
    record_path,
)
from rereview_core.receipts.round_record import assessment_events, record_bytes
from rereview_core.receipts.spine import anchoring_row, head_bytes, row_bytes
from rereview_core.receipts.tags import TagKey
from rereview_core.review.model import Verdict
from rereview_core.review.state import Review


class Logged(NamedTuple):
    event: Event
    verdict: Verdict
    receipt: Receipt

    @property
    def number(self) -> int:
        """Its pass, counted from the start of its chain."""
        return int(self.receipt.binding["pass_index"])

    @property
    def prev_hash(self) -> str:
        """The anchor of the receipt before it, in this chain or the last."""
        return str(self.event.data["prev_hash"])

    @property
    def diff_blob(self) -> str:
        return str(self.event.data["diff"])

    @property
    def row(self) -> Json:
        return anchoring_row(self.receipt.binding, self.prev_hash)


def logged_receipts(review: Review) -> list[Logged]:
    """Oldest first. A malformed one is left out, and so shows as a verdict with no receipt."""
    verdicts = {verdict.id: verdict for verdict in review.verdicts}
    found = []
    for event, body in review.bodies_of("receipt", ReceiptBody):
        if verdict := verdicts.get(body["verdict"]):
            try:
                receipt = read_receipt(canonical_json(body["receipt"]))
            except ValueError:
                continue
            found.append(Logged(event, verdict, receipt))
    return found


def spine_of(receipts: Sequence[Logged]) -> list[Logged]:
    """The line that leads to the last receipt. Verdicts that two clones gave apart fork it."""
    by_anchor = {logged.receipt.anchor: logged for logged in receipts[:-1]}
    line = list(receipts[-1:])
    while line and (before := by_anchor.pop(line[-1].prev_hash, None)):
        line.append(before)
    return line[::-1]


def chains_of(spine: Sequence[Logged]) -> list[list[Logged]]:
    chains: list[list[Logged]] = []
    for logged in spine:
        if logged.number == 1 or not chains:
            chains.append([])
        chains[-1].append(logged)
    return chains


def sdd_files(
    assessments: Mapping[str, Event], spine: Sequence[Logged], key: TagKey | None
) -> dict[str, bytes]:
    """By path: the whole spine, and the receipts and records of the chain that it ends with."""
    files = {}
    for logged in chains_of(spine)[-1]:
        files[record_path(logged.number)] = record_bytes(logged.event.data["outline"], assessments)
        files[path_of(logged.receipt.binding)] = logged.receipt.as_bytes()
    return files | {
        f"{REVIEW_SPINE}/{ROWS}": b"".join(row_bytes(logged.row, key) for logged in spine),
        f"{REVIEW_SPINE}/{HEAD}": head_bytes(len(spine), spine[-1].receipt.anchor, key),
    }


def bundle_files(
    review: Review, spine: Sequence[Logged], diff: bytes, key: TagKey
) -> dict[str, bytes]:
    """All that a verifier needs, and nothing that the last chain does not bind."""
    brief = spine[-1].verdict.brief
    texts = {ISSUE: brief.text, RULES: brief.rules}
    texts |= {PLAN: brief.plan} if brief.plan else {}
    inputs = {name: portable(text).encode() for name, text in texts.items()}
    return sdd_files(assessment_events(review), spine, key) | inputs | {DIFF: diff}
