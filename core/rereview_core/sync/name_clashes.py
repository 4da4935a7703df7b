"""Names for reviews that two clones called the same."""

from collections.abc import Iterable

from rereview_core.log.events import Event
from rereview_core.names import MAX_SEGMENT

_SUFFIX_DIGITS = 6


def settle_names(openings: Iterable[Event]) -> dict[str, str]:
    """Each review's name, by id: the same in every clone that has the same reviews.

    The one opened first keeps the name, and the others get the start of their id after it.
    A work package always keeps its own, since that is how Spec Kitty finds it.
    """
    names: dict[str, str] = {}
    taken: set[str] = set()
    twins = []
    for event in sorted(openings, key=lambda one: (not one.mirrored, one.time, one.id)):
        name = event.data["name"]
        if name.lower() in taken:
            twins.append(event)
        else:
            names[event.id] = name
            taken.add(name.lower())
    for event in twins:
        names[event.id] = _twin_name(event, taken)
        taken.add(names[event.id].lower())
    return names


def _twin_name(event: Event, taken: set[str]) -> str:
    mission, slash, given = event.data["name"].rpartition("/")
    suffix, tries = event.id[:_SUFFIX_DIGITS], 1
    while True:
        name = f"{mission}{slash}{given[: MAX_SEGMENT - len(suffix) - 1]}-{suffix}"
        if name.lower() not in taken:
            return name
        tries += 1
        suffix = f"{event.id[:_SUFFIX_DIGITS]}-{tries}"
