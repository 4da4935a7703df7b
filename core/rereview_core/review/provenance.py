"""How far a version can be trusted to be the work, and the files beside it that are others'."""

from rereview_core.review.model import Version
from rereview_core.review.state import Review

OWNED_BY = "owned by "


def out_of_scope(version: Version) -> dict[str, str]:
    """The changed files that belong to another piece of work, each with its owner."""
    left_out = version.work.left_out
    return {path: why.removeprefix(OWNED_BY) for path, why in left_out if why.startswith(OWNED_BY)}


def version_doubts(review: Review, version: Version | None) -> list[str]:
    """Another tool may have recorded a hand-in without its commit. Ours are never in doubt."""
    doubts = (
        [f"{version.label} is only a guess: {version.doubt}."] if version and version.doubt else []
    )
    if version is not review.latest_version:
        return doubts
    for event in reversed(review.events):
        if version and event.id == version.id:
            break
        if event.mirrored and event.kind == "move" and event.data["lanes"][-1] == "for_review":
            why = event.data.get("doubt") or "git does not have it"
            shown = f"{version.label} is an earlier one" if version else "There is no version"
            said = f"{shown}: the work that {event.actor} last handed in cannot be shown, as {why}."
            return [*doubts, f"{said} `rereview submit {review.name}` makes one from a checkout."]
    return doubts
