"""The order of events, which comes from their parents and never from a clock."""

from collections.abc import Iterable

from rereview_core.log.events import Event, altered


def in_order(events: Iterable[Event]) -> list[Event]:
    """Parents first, and the same for every order of arrival: by depth, then by id."""
    by_id = {event.id: event for event in events}
    children: dict[str, list[Event]] = {event_id: [] for event_id in by_id}
    waiting: dict[str, int] = {}
    for event in by_id.values():
        waiting[event.id] = len(event.parents)
        for parent in event.parents:
            if parent not in by_id:
                raise altered(event.id, f"follows {parent[:12]}, which is missing")
            children[parent].append(event)
    ordered: list[Event] = []
    level = [event for event in by_id.values() if not event.parents]
    while level:
        level.sort(key=lambda event: event.id)
        ordered += level
        ready = []
        for event in level:
            for child in children[event.id]:
                waiting[child.id] -= 1
                if not waiting[child.id]:
                    ready.append(child)
        level = ready
    return ordered


class Ancestry:
    """Answers "had this event seen that one?" at once.

    Events are laid out on as few chains as the forks need. Each keeps how far along every chain
    it has seen, so a log without forks costs one number an event.
    """

    def __init__(self) -> None:
        self.heads: set[str] = set()
        self._lengths: list[int] = []
        self._places: dict[str, tuple[int, int]] = {}
        self._positions: dict[str, int] = {}
        self._seen: dict[str, list[int]] = {}

    def add(self, event: Event) -> None:
        seen = [0] * len(self._lengths)
        for parent in event.parents:
            for chain, length in enumerate(self._seen[parent]):
                seen[chain] = max(seen[chain], length)
        chain = next((c for c, length in enumerate(self._lengths) if seen[c] == length), len(seen))
        if chain == len(seen):
            self._lengths.append(0)
            seen.append(0)
        self._lengths[chain] = seen[chain] = seen[chain] + 1
        self._places[event.id] = (chain, seen[chain])
        self._seen[event.id] = seen
        self._positions[event.id] = len(self._positions)
        self.heads.difference_update(event.parents)
        self.heads.add(event.id)

    def __contains__(self, event_id: str) -> bool:
        return event_id in self._positions

    def position(self, event_id: str) -> int:
        """Its place in the log's order."""
        return self._positions[event_id]

    def saw(self, later: str, earlier: str) -> bool:
        """True if `later` descends from `earlier`, or is it."""
        chain, position = self._places[earlier]
        seen = self._seen[later]
        return chain < len(seen) and seen[chain] >= position
