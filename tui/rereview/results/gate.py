"""The JSON of `gate`."""

from rereview.actions.review.gate import GateReport
from rereview.results.review import gate_json
from rereview_core.canonical import Json
from rereview_core.checks.weakness import weak_findings


def gate_report_json(report: GateReport) -> Json:
    approval = report.gate.approval if report.gate.open else None
    weak = weak_findings(report.review, approval.version) if approval and approval.version else {}
    return {
        **gate_json(report.gate),
        "merged_into": report.merged_into,
        "despite": (approval and approval.despite) or None,
        "weak": [{"finding": label, "reasons": reasons} for label, reasons in weak.items()],
        "not_reviewed": [{"path": path, "reason": why} for path, why in report.unread],
    }
