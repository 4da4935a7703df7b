"""What a reviewer should know before approving, though none of it forbids that."""

from rereview.actions.checks.changed_tests import changed_tests
from rereview.actions.diffs.comparing import unreadable_files
from rereview.actions.diffs.seen import unseen_files
from rereview.actions.review.changes import changes_since_verdict
from rereview.actions.versions.taking import version_notices
from rereview.workspace.context import Workspace
from rereview_core.checks.weakness import weak_notices
from rereview_core.conversation.threads import unanswered
from rereview_core.review.changes import unasked
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import counted, first_few


def caveats_of(workspace: Workspace, review: Review, version: Version) -> list[str]:
    changes = unasked(changes_since_verdict(workspace, review, version))
    named = {
        "Not reviewed": [path for path, _ in unreadable_files(workspace, version)],
        "Tests were edited": list(
            dict.fromkeys(t.path for t in changed_tests(workspace, review, version))
        ),
        f"{counted(len(changes), 'change')} that no finding asked for": [
            str(c.anchor) for c in changes
        ],
        "Not marked as seen": unseen_files(workspace, review, version),
    }
    asked = [f"Not answered: {said.actor} {said.act}: {said.text}" for said in unanswered(review)]
    lists = [f"{what}: {first_few(names)}." for what, names in named.items() if names]
    return [*weak_notices(review, version), *asked, *version_notices(workspace, version), *lists]
