"""The checkout that a worker stood in, as a handoff records it."""

from typing import Any, NamedTuple

from rereview_core.canonical import Json
from rereview_core.log.shapes import fits
from rereview_core.names import is_object_id
from rereview_core.review.state import Review

# In place of a fingerprint, for a path with no file.
ABSENT = "absent"


class CheckoutState(NamedTuple):
    """Files appear as fingerprints: the hash under which the store may have their text."""

    # The folder's name, for a linked worktree.
    worktree: str
    branch: str | None
    head: str | None
    # The tip of each branch that the review's base follows, by its full name.
    bases: dict[str, str]
    instructions: dict[str, str]
    # The fingerprint of the list of uncommitted files, which can be too long for an event.
    files: str
    file_count: int


def own_branch(review: Review) -> str | None:
    """The review's branch, unless that is just the trunk that it was opened on."""
    return None if review.base_ref == f"refs/heads/{review.branch}" else review.branch


def is_text_map(value: Any) -> bool:
    return isinstance(value, dict) and fits([*value, *value.values()], [str])


_SHAPE = {
    "worktree": str,
    "branch": (None, str),
    "head": (None, is_object_id),
    "bases": lambda value: is_text_map(value) and all(map(is_object_id, value.values())),
    "instructions": is_text_map,
    "files": str,
    "file_count": int,
}


def read_standing(stood: Json) -> CheckoutState | None:
    """None if the handoff recorded none, or none that this release can read."""
    return (
        CheckoutState(*(stood[key] for key in CheckoutState._fields))
        if fits(stood, _SHAPE)
        else None
    )
