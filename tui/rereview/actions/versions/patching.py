"""Making of a patch, or a series of them, the very tree that its author had."""

from collections.abc import Sequence

from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import apply_patch, take_snapshot
from rereview.workspace.git.command import Git
from rereview.workspace.git.status import Checkout
from rereview_core.diffs.changes import parse_changes
from rereview_core.diffs.patches import Series, Step
from rereview_core.errors import BadInput

_COMPARE = ("diff-tree", "-r", "--raw", "-z", "--no-renames", "--ignore-submodules=none")


def commit_as_stated(workspace: Workspace, series: Series) -> str | None:
    """None unless the series says where it starts, as `git format-patch` does."""
    git = workspace.git
    parent = git.find_commit(f"{series.commits[0]}^") if series.commits else None
    if parent is None and series.base and not (parent := git.find_commit(series.base)):
        raise BadInput(
            "bad-patch",
            f"The series starts from {series.base[:10]}, which this clone lacks. Fetch it first.",
        )
    if parent is None:
        return None
    tree, complaint = _applied(workspace, parent, series)
    last = git.find_commit(series.commits[-1]) if series.commits else None
    if tree is None or (last and git.tree(last) != tree):
        raise BadInput(
            "bad-patch",
            f"The patch does not give the files of the commits that it was made from "
            f"({complaint or 'a merge or some files may be missing'}). Make it with "
            "`git diff --binary BASE`, or submit the commit with --head.",
        )
    return _commit(git, tree, parent)


def commit_where_it_fits(
    workspace: Workspace, series: Series, bases: Sequence[str], checkout: Checkout | None
) -> str:
    """A patch holds the whole work or, as plain `git diff` writes it, the part since HEAD.

    `checkout` is None if its HEAD may be tried only when no base fits.
    """
    git = workspace.git
    head = git.find_commit("HEAD")
    results = {
        parent: _applied(workspace, parent, series)
        for parent in dict.fromkeys(filter(None, (*bases, head)))
    }
    fits = {parent: tree for parent, (tree, _) in results.items() if tree}
    if not fits:
        base = bases[0][:10]
        raise BadInput(
            "bad-patch",
            f"The patch fits neither the base, {base}, nor HEAD ({results[bases[0]][1]}). "
            f"Make it with `git diff --binary {base}`, or name its base with --base.",
        )
    parent = next(iter(fits))
    if checkout and head in fits and fits[head] != fits[parent]:
        here = take_snapshot(workspace.repository, checkout).tree
        both = f"The patch fits both the base, {parent[:10]}, and HEAD"
        if here == fits[head]:
            parent = head
        elif here != fits[parent] and any(step.blobs for step in series.steps):
            raise BadInput(
                "bad-patch",
                f"{both}, and gives other files on each. If it holds the whole work, add --base "
                f"{parent[:10]}. If it adds to HEAD, apply it and submit the working tree.",
            )
        elif here != fits[parent]:  # Git did not write it, so it is no diff of this checkout.
            workspace.notices.post(f"{both}. It is taken as the whole work, on the base.")
    return _commit(git, fits[parent], parent)


def _commit(git: Git, tree: str, parent: str) -> str:
    return git.commit_tree(tree, [parent], "Work from a patch")


def _applied(workspace: Workspace, parent: str, series: Series) -> tuple[str | None, str]:
    """The tree after every step; or None, and what is wrong."""
    tree = parent
    for number, step in enumerate(series.steps, 1):
        after, said = apply_patch(workspace.repository, tree, step.diff, strip=step.strip)
        if after is None or said or (said := _other_files(workspace.git, tree, after, step)):
            return None, f"patch {number}: {said}" if len(series.steps) > 1 else said
        tree = after
    return tree, ""


def _other_files(git: Git, before: str, after: str, step: Step) -> str:
    """Hunks also fit a file that differs elsewhere. The ids in `index` lines tell."""
    blobs = [change.new_blob for change in parse_changes(git.run(*_COMPARE, before, after))]
    wanted = [new for old, new in step.blobs if new.strip("0") and new != old]
    made = {blob[:length] for length in {*map(len, wanted)} for blob in blobs}
    missing = next((blob for blob in wanted if blob not in made), None)
    return f"it makes no file with the id {missing[:10]}, as its author's had" if missing else ""
