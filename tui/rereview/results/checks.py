"""The JSON of a check."""

from collections.abc import Sequence

from rereview.actions.checks.running import Checked
from rereview_core.canonical import Json
from rereview_core.checks.report import ChangedTest
from rereview_core.review.model import CheckResult


def checks_json(checked: Checked) -> Json:
    """One entry for each finding with a command. Its status is the gravest of its commands'."""
    by_finding = checked.by_finding
    checks = [
        {"finding": finding.label, **_result(results[0]), "commands": list(map(_result, results))}
        for finding in checked.review.findings.values()
        if (results := by_finding.get(finding))
    ]
    return {"checks": checks}


def changed_tests_json(changed: Sequence[ChangedTest]) -> list[Json]:
    return [
        {"path": test.path, "line": test.line or None, "deleted": test.deleted}
        | {"removed": len(test.removed), "skips": len(test.skips)}
        for test in changed
    ]


def _result(result: CheckResult) -> Json:
    return {key: getattr(result, key) for key in ("status", "command", "exit_code", "why")}
