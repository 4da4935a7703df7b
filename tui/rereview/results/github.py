"""Opening and publishing a pull request, as JSON."""

from rereview.actions.github.opening import Opened
from rereview.actions.github.plan import Publication
from rereview_core.canonical import Json


def opened_json(opened: Opened) -> Json:
    return {
        "pr_url": opened.address.url,
        "created": opened.created,
        "brief_revised": opened.revised,
        "new_versions": [version.label for version in opened.versions],
        "new_findings": [finding.label for finding in opened.findings],
        "updated_findings": [finding.label for finding in opened.updated],
    }


def published_json(plan: Publication, sent: bool) -> Json:
    return {
        "pr_url": plan.address.url,
        "sent": sent,
        "round": plan.posting.verdict.number,
        "reviews": [plan.posting.request(number) for number in plan.unsent],
        "tracker": {"body": plan.tracker, "fate": plan.tracker_fate},
    }
