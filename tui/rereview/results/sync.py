"""A sync as JSON."""

from rereview.actions.sync.exchange import Synced
from rereview.actions.sync.wording import events_gained
from rereview.results.reply import error_json
from rereview_core.canonical import Json


def sync_json(outcome: Synced, receive_only: bool) -> Json:
    gains = events_gained(outcome)
    return {
        "remote": outcome.remote.label,
        "received": gains.total(),
        "reviews": [{"id": name, "events": gains[name]} for name in sorted(gains)],
        "sent": 0 if receive_only else len(outcome.sent),
        "unsent": len(outcome.sent) if receive_only else 0,
        "published": {} if receive_only else dict(outcome.published),
        "withheld": dict(outcome.withheld),
        "refused": [refusal._asdict() for refusal in outcome.refused],
        "rewritten": outcome.dropped is not None,
        "dropped": outcome.dropped or 0,
        "untrusted": [{"name": signer.judge, "key": signer.key} for signer in outcome.strangers],
        **(error_json(outcome.failure) if outcome.failure else {}),
    }
