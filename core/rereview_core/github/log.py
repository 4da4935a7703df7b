"""What a review's log remembers of its pull request."""

from collections.abc import Iterable

from rereview_core.canonical import Json
from rereview_core.log.attachments import GitHubBody
from rereview_core.log.events import Draft, Event
from rereview_core.log.shapes import fits, shape_of
from rereview_core.review.state import Review

KIND = "github"
_TABLES = [name for name in GitHubBody.__annotations__ if name != "summary"]


class Memory:
    """The tables as trusted events left them, and what has been noted since."""

    def __init__(self, review: Review) -> None:
        # "url", "head" (the last seen), "brief" (a digest) and "tracker" (a comment's id).
        self.facts: dict[str, str] = {}
        # The id of the version that stands for each commit.
        self.heads: dict[str, str] = {}
        # A digest of each comment and review body, as it was last read.
        self.texts: dict[str, str] = {}
        # By finding id, what GitHub says of its thread.
        self.claims: dict[str, str] = {}
        # By verdict id, the GitHub event that it was posted as.
        self.published: dict[str, str] = {}
        for event, body in review.bodies_of(KIND, GitHubBody):
            for name in _TABLES if review.trusts(event) else ():
                getattr(self, name).update(body.get(name, {}))
        self.heads = {head: key for head, key in self.heads.items() if key in review.versions}
        self._before = {name: dict(getattr(self, name)) for name in _TABLES}

    def draft(self, summary: str) -> Draft | None:
        """None if nothing new was noted."""
        changes: Json = {}
        for name, before in self._before.items():
            now = getattr(self, name)
            if changed := {key: value for key, value in now.items() if before.get(key) != value}:
                changes[name] = changed
        return Draft(KIND, {**changes, "summary": summary}) if changes else None


def thread_claims(review: Review) -> dict[str, str]:
    """By finding id, words such as "resolved by worker-1, outdated". They close nothing."""
    return {key: claim for key, claim in Memory(review).claims.items() if claim}


def pull_heads(events: Iterable[Event]) -> set[str]:
    """The commits that were seen on a pull request."""
    readings = (e.data for e in events if e.kind == KIND and fits(e.data, shape_of(GitHubBody)))
    return {head for data in readings for head in data.get("heads", ())}


def pull_url(events: Iterable[Event]) -> str:
    """The pull request that was last read or written to, else the one the review began with."""
    url = ""
    for event in events:
        if event.kind == "opened" and isinstance(event.data.get("pr_url"), str):
            url = url or event.data["pr_url"]
        elif event.kind == KIND and fits(event.data, shape_of(GitHubBody)):
            url = event.data.get("facts", {}).get("url", url)
    return url
