"""Verifying an exported bundle against the brief, rules and diff that it carries."""

from collections.abc import Mapping
from contextlib import suppress

from rereview_core.errors import BadInput
from rereview_core.receipts.bindings import text_digest
from rereview_core.receipts.checks import Pins, ReceiptFiles
from rereview_core.receipts.envelope import read_receipt
from rereview_core.receipts.inputs import Presented
from rereview_core.receipts.layout import DIFF, ISSUE, PLAN, RULES, pass_of, receipt_stem
from rereview_core.receipts.report import Report, failed, unproved
from rereview_core.receipts.verification import verify_chain, verify_single
from rereview_core.text import first_few

_URLS_NAMED = 3


def subject_of(receipts: Mapping[str, bytes]) -> str | None:
    """The pull request that these files are receipts for; None if none of them can tell."""
    urls = set()
    for path, data in receipts.items():
        with suppress(ValueError):  # Verifying reports a damaged one.
            url = str(read_receipt(data).binding.get("pr_url"))
            if path.startswith(receipt_stem(url)):
                urls.add(url)
    if len(urls) > 1:
        named = first_few(sorted(urls), _URLS_NAMED)
        raise BadInput("usage", f"The folder has receipts for {named}. Choose one with --pr.")
    return next(iter(urls), None)


def without_subject(folder: str) -> Report:
    reason = "every receipt of the bundle was removed, damaged or changed"
    return Report(folder, (), (failed("bundle", "receipt-missing", reason),))


def verify_bundled(
    evidence: ReceiptFiles,
    url: str,
    files: Mapping[str, bytes],
    pins: Pins,
    journal_head: str | None,
) -> Report:
    """`files` are what the bundle says was reviewed, by name."""
    texts = {}
    for name in files.keys() - {DIFF}:
        with suppress(UnicodeDecodeError):  # An export writes UTF-8, so this counts as lost.
            texts[name] = files[name].decode()
    presented = Presented(
        url, texts.get(ISSUE, ""), files.get(DIFF), texts.get(RULES), texts.get(PLAN), journal_head
    )
    is_chain = any(map(pass_of, (*evidence.files, *evidence.anchored())))
    report = (verify_chain if is_chain else verify_single)(evidence, presented, pins)
    receipt = report.passes[-1].receipt
    has_plan = PLAN in files or (receipt and receipt.binding.get("plan_hash") != text_digest(""))
    needed = [ISSUE, DIFF] + [RULES] * is_chain + [PLAN] * bool(has_plan)
    checks = [
        failed("bundle", "input-missing", f"{name} was removed, or is no longer UTF-8 text")
        for name in needed
        if name not in (files if name == DIFF else texts)
    ]
    own_copy = f"compared with the bundle's own {DIFF}; see that it is the change that you have"
    return report._replace(checks=(*checks, *report.checks, unproved("your copy", own_copy)))
