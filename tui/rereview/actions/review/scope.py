"""A version together with its changes to files that other work owns."""

from rereview.workspace.context import Workspace
from rereview_core.review.model import Version
from rereview_core.review.provenance import out_of_scope


def with_out_of_scope(workspace: Workspace, version: Version) -> Version:
    """For showing only. Its base is a made-up child of the real one, which has those changes."""
    if not out_of_scope(version):
        return version
    return version._replace(
        work=version.work._replace(base=workspace.git.commit(f"{version.work.base}^"))
    )


def scope_labels(*versions: Version | None) -> dict[str, str]:
    """By path, what to say beside each such file."""
    owners = {path: owner for one in versions if one for path, owner in out_of_scope(one).items()}
    return {path: f"out of scope: {owner} owns it" for path, owner in owners.items()}
