"""A version's commits, to be read one by one."""

from rereview.actions.diffs.comparing import Commit
from rereview.actions.log.withheld import require_files
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import empty_commit
from rereview_core.review.model import Version

_FIELDS = ("%H", "%P", "%an", "%at", "%B")


def commits_of(workspace: Workspace, version: Version) -> list[Commit]:
    """From the base to the version, parents first."""
    require_files(workspace, version)
    work, git = version.work, workspace.git
    asked = ("rev-list", "--reverse", "--topo-order", "--no-commit-header", "--encoding=UTF-8")
    log = git.text(
        *asked, f"--format={'%x00'.join(_FIELDS)}%x00", f"{work.base}..{work.head}", "--"
    )
    fields = [field.strip("\n") for field in log.split("\0")]
    commits = []
    for start in range(0, len(fields) - 1, len(_FIELDS)):
        commit, parents, author, time, message = fields[start : start + len(_FIELDS)]
        first, *others = parents.split() or [empty_commit(git)]
        uncommitted = commit == work.head and work.source != "commit"
        author = version.worker or version.actor if uncommitted else author
        commits.append(
            Commit(commit, first, author, int(time or 0), message, uncommitted, bool(others))
        )
    return commits
