"""Review threads. Their text comes from REST, and their state from GraphQL, which alone has it."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.errors import Unavailable
from rereview_core.github.replies import Comment, Post, objects_at, text_at

THREADS_QUERY = """
query ReviewThreads($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $endCursor) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes {
          id
          isResolved
          resolvedBy { login }
          isOutdated
          comments(first: 1) { nodes { id fullDatabaseId state } }
        }
      }
    }
  }
}
"""


class Thread(NamedTuple):
    comments: list[Comment]
    # Such as "resolved by worker-1, outdated".
    claim: str


def incomplete(what: str) -> Unavailable:
    return Unavailable(
        "github-incomplete",
        f"GitHub's lists disagree: {what}. The pull request may have just changed: try again.",
    )


def join_threads(comments: Sequence[Comment], nodes: Sequence[Json]) -> list[Thread]:
    """Oldest first. A thread that is newer than `nodes` has no claim yet."""
    roots: dict[str, str] = {}
    groups: dict[str, list[Comment]] = {}
    for comment in sorted({c.id: c for c in comments}.values(), key=lambda c: int(c.id)):
        root = roots.get(comment.reply_to) or comment.reply_to or comment.id
        roots[comment.id] = roots[comment.node or comment.id] = root
        groups.setdefault(root, []).append(comment)
    claims = {}
    for node in nodes:
        for first in objects_at(node, "comments", "nodes")[:1]:
            known = roots.get(text_at(first, "fullDatabaseId")) or roots.get(text_at(first, "id"))
            if known:
                claims[known] = _claim(node)
            elif first.get("state") != "PENDING":
                raise incomplete("a thread's comments are missing")
    return [Thread(group, claims.get(root, "")) for root, group in groups.items()]


def commented_heads(threads: Sequence[Thread], reviews: Sequence[Post]) -> list[str]:
    """The commits that reviewers looked at, in the order in which they first did."""
    looks = [(review.time, review.commit) for review in reviews]
    looks += [(thread.comments[0].time, thread.comments[0].commit) for thread in threads]
    looks.sort(key=lambda look: look[0])
    return list(dict.fromkeys(commit for _, commit in looks if commit))


def _claim(node: Json) -> str:
    resolver = text_at(node, "resolvedBy", "login")
    words = {
        f"resolved by {resolver}" if resolver else "resolved": node.get("isResolved"),
        "outdated": node.get("isOutdated"),
    }
    return ", ".join(word for word, holds in words.items() if holds is True)
