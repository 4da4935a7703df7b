"""Names of reviews and people, and labels such as `F3`."""

import re
from collections.abc import Container

from rereview_core.errors import BadInput
from rereview_core.pointers import SEGMENT

DEFAULT_MISSION = "default"
MAX_SEGMENT = 120
MAX_PERSON = 200
# The name of a worker that gave none.
SOME_WORKER = "worker"


def parse_review_name(text: str) -> str:
    """`name` or `mission/name`, as it is shown: without the default mission."""
    parts = text.split("/")
    fit = all(re.fullmatch(SEGMENT, part) and len(part) <= MAX_SEGMENT for part in parts)
    if len(parts) > 2 or not fit or ".." in text:
        raise BadInput(
            "bad-name",
            f"'{text}' cannot name a review. Use NAME or MISSION/NAME, each of up to {MAX_SEGMENT} "
            f"letters, digits, '-', '_' and '.', such as '{suggest_name(text)}'.",
        )
    return text.removeprefix(f"{DEFAULT_MISSION}/")


def split_name(name: str) -> tuple[str, str]:
    mission, _, rest = name.rpartition("/")
    return mission or DEFAULT_MISSION, rest


def suggest_name(text: str) -> str:
    """A valid name that resembles `text`, such as a branch."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", text).strip("-_")[:60].rstrip("-") or "review"


def parse_person(text: str, role: str) -> str:
    name = " ".join(text.split())
    if not name or len(name) > MAX_PERSON:
        raise BadInput("bad-name", f"The {role} needs a name, of up to {MAX_PERSON} characters.")
    return name


def same_person(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one.casefold() == other.casefold()


def free_label(label: str, taken: Container[str]) -> str:
    """`F3`, or `F3b` if another clone's `F3` came first."""
    candidate, twin = label, 0
    while candidate in taken:
        twin += 1
        candidate = label + "z" * (twin // 26) + chr(ord("a") + twin % 26)
    return candidate


def is_object_id(value: object) -> bool:
    """Whether it is a whole git id, of SHA-1 or SHA-256."""
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", value))


def split_package_name(name: str) -> tuple[str, str] | None:
    """The mission and the package's id, if `name` has the form of a work package's."""
    match = re.fullmatch(r"([^/]+)/(WP[0-9]+)", name, re.IGNORECASE)
    return (match[1], match[2].upper()) if match else None
