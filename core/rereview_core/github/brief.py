"""A pull request's brief: the issues that it closes, or else its own description."""

from collections.abc import Sequence

from rereview_core.canonical import Json
from rereview_core.github.replies import Pull, text_at

MAX_ISSUES = 20
ISSUES_QUERY = f"""
query LinkedIssues($owner: String!, $name: String!, $number: Int!) {{
  repository(owner: $owner, name: $name) {{
    pullRequest(number: $number) {{
      closingIssuesReferences(first: {MAX_ISSUES}) {{ nodes {{ number title body }} }}
    }}
  }}
}}
"""


def brief_of(pull: Pull, issues: Sequence[Json]) -> str:
    """An issue that is only a title says too little, so then the description follows it."""
    sections = [(text_at(issue, "title"), text_at(issue, "body").strip()) for issue in issues]
    if not any(body for _, body in sections):
        sections.append((pull.title or "Pull request", pull.body))
    return "\n".join(f"# {title}\n\n{body}".strip() + "\n" for title, body in sections)
