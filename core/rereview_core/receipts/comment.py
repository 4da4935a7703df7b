"""The tracker comment: a short projection of a receipt, never its body."""

import shlex

from rereview_core.receipts.bindings import short_hash, text_digest
from rereview_core.receipts.envelope import Receipt
from rereview_core.receipts.report import Decisions
from rereview_core.text import counted, fenced, visible_line

# Bernstein's marker, so that either tool finds the one comment to keep up to date.
MARKER = "<!-- bernstein-review-receipt -->"


def verify_command(receipt: Receipt) -> str:
    """Run inside an exported bundle."""
    plan = "" if receipt.binding.get("plan_hash") == text_digest("") else " --plan plan.md"
    url = shlex.quote(visible_line(receipt.binding["pr_url"]))
    return (
        f"rereview receipt verify --chain --pr {url} --issue issue.md --diff pr.diff "
        f"--rules rules.md{plan} --expect-head {short_hash(receipt.anchor)}"
    )


def tracker_comment(receipt: Receipt, decisions: Decisions) -> str:
    binding = receipt.binding
    verdict = "approve" if binding["verdict"] == "approve" else "request_changes"
    findings = counted(decisions.open_findings(binding), "open finding")
    tally, doubt = decisions.tally(), decisions.doubt()
    unread = f"**Not reviewed: {counted(decisions.unread, 'file')}.**"
    lines = (
        f"**Review receipt:** `{verdict}` at pass {binding['pass_index']}, with {findings}.",
        *([f"{visible_line(tally)}."] if tally else ()),
        *([f"**There is {visible_line(doubt)}.**"] if doubt else ()),
        *([unread] if decisions.unread else ()),
        f"Anchor `{short_hash(receipt.anchor)}`. To verify the exported bundle offline:",
        *fenced(verify_command(receipt)).split("\n"),
    )
    return MARKER + "\n" + "".join(f"> {line}\n" for line in lines)
