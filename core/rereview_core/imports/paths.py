"""From a path as a reviewer or a scanner spelled it to a file of the version."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence


class Paths:
    """`roots` are checkouts of the repository; `current` is the folder in it where the user stands.

    An ambiguous name goes to the one file among its matches that is in `changed`, or else nowhere.
    """

    def __init__(
        self,
        files: Iterable[str],
        changed: Collection[str] = (),
        roots: Sequence[str] = (),
        current: str = "",
    ) -> None:
        self._files = set(files)
        self._changed = changed
        self._roots = sorted(map(_parts, roots), key=len, reverse=True)
        self._current = current
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for file in self._files:
            self._by_name[file.rpartition("/")[2]].append(file)

    def resolve(self, path: str) -> str | None:
        parts = _parts(path)
        if not parts:
            return None
        if path.startswith(("/", "\\")) or parts[0].endswith(":"):
            return self._from_absolute(parts)
        nearby = "/".join(_parts(f"{self._current}/{path}"))
        spellings = (nearby, path, "/".join(parts), "/".join(parts[parts[0] in ("a", "b") :]))
        exact = next((spelling for spelling in spellings if spelling in self._files), None)
        return exact or self._ending_in("/".join(parts))

    def _from_absolute(self, parts: list[str]) -> str | None:
        for root in self._roots:
            if parts[: len(root)] == root:
                inside = "/".join(parts[len(root) :])
                return inside if inside in self._files else None
        # From another checkout or machine: the longest tail that is one of ours.
        if not {"site-packages", "node_modules"}.isdisjoint(parts):
            return None
        tails = ("/".join(parts[start:]) for start in range(max(0, len(parts) - 64), len(parts)))
        return next((tail for tail in tails if tail in self._files), None)

    def _ending_in(self, tail: str) -> str | None:
        named = self._by_name.get(tail.rpartition("/")[2], ())
        matches = [file for file in named if file.endswith(f"/{tail}")]
        if len(matches) > 1:
            matches = [file for file in matches if file in self._changed]
        return matches[0] if len(matches) == 1 else None


def _parts(path: str) -> list[str]:
    parts: list[str] = []
    for part in path.replace("\\", "/").split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return parts
