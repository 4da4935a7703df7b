"""Reading a pull request from GitHub. Each list comes whole, or the reading fails."""

from typing import NamedTuple

from rereview.workspace.github.gh import Declined, Gh
from rereview_core.canonical import Json
from rereview_core.github import replies
from rereview_core.github.address import issues_closed_by
from rereview_core.github.brief import ISSUES_QUERY, MAX_ISSUES, brief_of
from rereview_core.github.threads import THREADS_QUERY, Thread, incomplete, join_threads


class Conversation(NamedTuple):
    pull: replies.Pull
    brief: str
    threads: list[Thread]
    reviews: list[replies.Post]
    discussion: list[replies.Post]
    notices: list[str]


def fetch_conversation(gh: Gh) -> Conversation:
    pull = fetch_pull(gh)
    # The states come first, so that every thread they name must be among the comments.
    nodes = _thread_nodes(gh)
    comments = [
        replies.read_comment(one) for one in gh.listing(gh.address.path("pulls", "comments"))
    ]
    threads, reviews = join_threads(comments, nodes), fetch_reviews(gh)
    notices: list[str] = []
    brief = brief_of(pull, _linked_issues(gh, notices) or _named_issues(gh, pull, notices))
    return Conversation(pull, brief, threads, reviews, fetch_discussion(gh), notices)


def fetch_pull(gh: Gh) -> replies.Pull:
    return replies.read_pull(gh.get(gh.address.path("pulls")))


def fetch_reviews(gh: Gh) -> list[replies.Post]:
    """Without the user's own draft, which nobody else can see."""
    posts = map(replies.read_post, gh.listing(gh.address.path("pulls", "reviews")))
    return [post for post in posts if post.state != "PENDING"]


def fetch_discussion(gh: Gh) -> list[replies.Post]:
    return [replies.read_post(one) for one in gh.listing(gh.address.path("issues", "comments"))]


def fetch_login(gh: Gh) -> str | None:
    """None for the token of a workflow or an app, which is no user."""
    try:
        return replies.text_at(gh.get("user"), "login") or None
    except Declined:
        return None


def _thread_nodes(gh: Gh) -> list[Json]:
    nodes: list[Json] = []
    cursors: list[str | None] = [None]
    while True:
        page = replies.field(gh.query(THREADS_QUERY, endCursor=cursors[-1]), "reviewThreads")
        if not isinstance(page, dict):
            raise replies.unreadable("it has no list of threads")
        nodes += replies.objects_at(page, "nodes")
        if not replies.field(page, "pageInfo", "hasNextPage"):
            break
        cursor = replies.text_at(page, "pageInfo", "endCursor")
        if not cursor or cursor in cursors:
            raise incomplete("the pages of threads do not advance")
        cursors.append(cursor)
    if isinstance(total := page.get("totalCount"), int) and total > len(nodes):
        raise incomplete(f"{len(nodes):,} of {total:,} threads came")
    return nodes


def _linked_issues(gh: Gh, notices: list[str]) -> list[Json]:
    try:
        nodes = replies.objects_at(gh.query(ISSUES_QUERY), "closingIssuesReferences", "nodes")
    except Declined as refusal:
        notices.append(f"GitHub would not list the linked issues ({refusal.reason}).")
        return []
    return [node for node in nodes if replies.text_at(node, "title")]


def _named_issues(gh: Gh, pull: replies.Pull, notices: list[str]) -> list[Json]:
    """GitHub links "Fixes #12" only on a pull request into the default branch."""
    issues = []
    for named in issues_closed_by(pull.body, gh.address.project)[:MAX_ISSUES]:
        try:
            issues.append(gh.get(named.path("issues")))
        except Declined as refusal:
            notices.append(f"The brief lacks {named}, which cannot be read ({refusal.reason}).")
    return [issue for issue in issues if not issue.get("pull_request")]
