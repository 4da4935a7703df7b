"""What opening and publishing do, in the words of both the commands and the app."""

from rereview.actions.github.opening import Opened
from rereview.actions.github.plan import Publication
from rereview_core.github.markers import unmarked
from rereview_core.receipts.comment import MARKER
from rereview_core.text import counted, listed, visible_line


def news_of(opened: Opened) -> list[str]:
    counts = {
        "new version": len(opened.versions),
        "new finding": len(opened.findings),
        "updated finding": len(opened.updated),
    }
    news = [counted(count, noun) for noun, count in counts.items() if count]
    return news + [f"brief {opened.review.brief.label}"] * opened.revised


def opened_line(opened: Opened) -> str:
    did, news = "Opened" if opened.created else "Refreshed", listed(news_of(opened))
    return f"{did} {opened.review.name} from {opened.address}: {news or 'nothing new'}."


def preview_parts(plan: Publication) -> list[tuple[str, str]]:
    """The heading and the text of all that would be sent."""
    posting, parts = plan.posting, []
    for number in plan.unsent:
        request = posting.request(number)
        parts.append((f"Review on {plan.address.url} ({request['event']})", request["body"]))
        for one in posting.inline if number == 1 else ():
            parts.append((f"Comment at {visible_line(str(one.anchor))}", one.body))
    if plan.tracker_fate != "unchanged":
        heading = f"Tracker comment on {plan.address.url}, to be {plan.tracker_fate}"
        parts.append((heading, plan.tracker.removeprefix(MARKER)))
    return [(heading, unmarked(body)) for heading, body in parts]


def outcome_line(plan: Publication) -> str:
    posting, tracker = plan.posting, f"The tracker comment is {plan.tracker_fate}."
    if not plan.unsent:
        return f"{plan.address} has round {posting.verdict.number} already. {tracker}"
    inline = len(posting.inline)
    return (
        f"Posted round {posting.verdict.number} on {plan.address} as {posting.event}, with "
        f"{counted(inline, 'new finding')} inline and {len(posting.new) - inline:,} in the body. "
        f"{tracker}"
    )
