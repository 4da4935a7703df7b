"""A run of the loop as JSON."""

from rereview.actions.loop.running import Looped, Pass
from rereview_core.canonical import Json


def loop_json(looped: Looped) -> Json:
    return {
        "outcome": looped.ending.outcome,
        "reason": looped.ending.reason,
        "message": looped.ending.message,
        "passes": [_pass_json(done) for done in looped.passes],
    }


def _pass_json(done: Pass) -> Json:
    binding = done.receipt.binding
    return {
        "version": done.version.label,
        "verdict": done.verdict.verdict,
        "open_findings": list(done.open_findings),
        "checks": [{"name": check.name, "state": check.state} for check in done.checks],
        "left_out": list(done.left_out),
        "pass_index": binding["pass_index"],
        "ruleset_digest": binding["ruleset_digest"],
        "prev_entry_hash": binding.get("prev_entry_hash"),
        "anchor": done.receipt.anchor,
    }
