"""The one seam that answers "where is this kind of thing?"."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from rereview_core.pointers import Pointer


class Artifact(Enum):
    STATUS_STATE = "status log"
    WORK_PACKAGE_TASK = "cycle records"
    BRIEF = "briefs"


class Place(NamedTuple):
    """A folder on disk or, with `branch`, a folder inside that branch's tree."""

    path: str
    description: str
    branch: str | None = None


class Placement(NamedTuple):
    """For each kind of thing, the places to look in, best first. None derives from another."""

    places: Mapping[Artifact, tuple[Place, ...]]

    def candidates(self, artifact: Artifact) -> tuple[Place, ...]:
        return self.places[artifact]

    def home(self, artifact: Artifact) -> Place:
        """Where a new one is written."""
        return self.places[artifact][0]


def native_placement(store: str, main_checkout: str) -> Placement:
    """Where rereview's own reviews live, whichever worktree asks."""
    log = (Place(store, "the store"),)
    records = (Place(f"{main_checkout}/.rereview/cycles", "the main checkout"),)
    return Placement(
        {Artifact.STATUS_STATE: log, Artifact.BRIEF: log, Artifact.WORK_PACKAGE_TASK: records}
    )


def mission_placement(root: str, mission: str, branch: str | None, mid8: str) -> Placement:
    """Where a Spec Kitty mission's things live. `branch` is its coordination branch, if any."""
    in_root = (Place(f"{root}/kitty-specs/{mission}", "the root checkout"),)
    shared: tuple[Place, ...] = in_root
    if branch:
        name = mission if not mid8 or mission.endswith(f"-{mid8}") else f"{mission}-{mid8}"
        shared = (
            Place(
                f"{root}/.worktrees/{name}-coord/kitty-specs/{name}", "the coordination worktree"
            ),
            Place(f"kitty-specs/{name}", f"the branch {branch}", branch),
            *in_root,
        )
    return Placement(
        {Artifact.STATUS_STATE: shared, Artifact.BRIEF: in_root, Artifact.WORK_PACKAGE_TASK: shared}
    )


def record_path(place: Place, pointer: Pointer) -> str:
    return f"{place.path}/{pointer.mission}/{pointer.name}/{pointer.file_name}"
