"""Comparing what a verifier presents with what a review's receipt binds."""

from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.receipts.bindings import digest, text_digest
from rereview_core.receipts.report import ReceiptCheck, failed, proved, unproved
from rereview_core.receipts.ruleset import parse_ruleset

_CONTOUR_LIMIT = 12_000
_BOM = "\ufeff"


class Presented(NamedTuple):
    """What is said to have been reviewed. What is None is not compared."""

    pr_url: str
    issue: str
    diff: bytes | None
    rules: str | None = None
    plan: str | None = None
    journal_head: str | None = None


def check_issue(binding: Json, issue: str) -> ReceiptCheck:
    bound = binding.get("issue_hash")
    # Bernstein's contour hashes a pull request's description with its CRLFs left in.
    if bound in (text_digest(issue), digest(issue.encode())):
        return proved("issue", "the one that was reviewed")
    bare = issue.removeprefix(_BOM).rstrip("\r\n")
    near = [text_digest(mark + bare + end) for mark in ("", _BOM) for end in ("", "\n")]
    hint = ", if only in a byte order mark or the last newline" if bound in near else ""
    return failed("issue", "issue-differs", f"differs from the one that was reviewed{hint}")


def check_diff(binding: Json, diff: bytes) -> ReceiptCheck:
    bound = binding.get("diff_hash")
    if bound == digest(diff):
        return proved("diff", "the one that was reviewed, byte for byte")
    plain = diff.replace(b"\r\n", b"\n")
    start = plain[: 4 * _CONTOUR_LIMIT].decode(errors="replace")[:_CONTOUR_LIMIT]
    reason = "differs from the one that was reviewed"
    if bound in (digest(plain), digest(plain.replace(b"\n", b"\r\n"))):
        reason += ", if only in its line endings"
    elif bound == digest(f"{start}\n... (truncated)".encode()):
        reason = f"only its first {_CONTOUR_LIMIT:,} characters were reviewed"
    return failed("diff", "diff-differs", reason)


def check_plan(binding: Json, plan: str | None) -> ReceiptCheck:
    bound = binding.get("plan_hash")
    if plan is None and bound == text_digest(""):
        return unproved("plan", "none was bound")
    if plan is None:
        return unproved("plan", "bound, but not compared; give it with --plan")
    if bound == text_digest(plan):
        return proved("plan", "the one that was reviewed")
    return failed("plan", "plan-differs", "differs from the one that was reviewed")


def check_journal(binding: Json, head: str | None) -> ReceiptCheck:
    name, bound = "tool calls", binding.get("journal_head")
    if head is None and bound:
        return unproved(name, "bound, but not compared; give the journal with --journal")
    if head is None:
        return unproved(name, "not bound: the receipt has no journal head")
    if head == bound:
        return proved(name, "the journal is the one that was bound")
    reason = "the journal differs from the one that was bound" if bound else "none were bound"
    return failed(name, "journal-differs", reason)


def check_rules(binding: Json, rules: str | None) -> list[ReceiptCheck]:
    bound = binding.get("ruleset_digest")
    if rules is None:
        wanted = bound and bound != parse_ruleset("").digest
        return (
            [unproved("rules", "bound, but not compared; give them with --rules")] if wanted else []
        )
    if not bound and "pass_index" not in binding:
        return [unproved("rules", "not compared: this single receipt binds no ruleset")]
    # To Bernstein a byte order mark hides a heading on the first line; either reading may be bound.
    for text in (rules.removeprefix(_BOM), rules):
        if (ruleset := parse_ruleset(text)).digest == bound:
            gaps = [unproved("rules", ruleset.gap_summary())] if ruleset.uncovered else []
            return [proved("rules", "the ruleset that the review ran under"), *gaps]
    reason = "differ from those that the review ran under" if bound else "no ruleset was bound"
    return [failed("rules", "rules-differ", reason)]
