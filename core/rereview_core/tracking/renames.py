"""Finding a file under a new name."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from rereview_core.tracking.source import WORD, Source

_LEAST_SIMILARITY = 0.45
_SAME_NAME_BONUS = 0.2
# A phrase that more files hold does not help to shortlist them.
_COMMON = 20
_SHORTLIST = 10
_COMMENT_MARKS = ("/*", "*", "//", "#", "--", ";", "%", "<!--")
_QUOTING = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt", ".patch", ".diff", ".log", ".snap")


def only_quotes(path: str, origin: str) -> bool:
    """Whether lines of `origin` that turn up in `path` are quoted there, and have not moved."""
    return path.lower().endswith(_QUOTING) and not origin.lower().endswith(_QUOTING)


def pure_renames(removed: Mapping[str, str], added: Mapping[str, str]) -> dict[str, str]:
    """Pair paths that have the same content id; among twins, those whose paths end alike."""
    twins: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, ids in enumerate((removed, added)):
        for path in sorted(ids):
            twins[ids[path]][side].append(path)
    return {old: new for olds, news in twins.values() for old, new in _by_ending(olds, news)}


def _by_ending(olds: list[str], news: list[str]) -> Iterator[tuple[str, str]]:
    for parts in (4, 3, 2, 1):
        waiting = defaultdict(list)
        for new in reversed(news):
            waiting[_ending(new, parts)].append(new)
        pairs = {old: match.pop() for old in olds if (match := waiting[_ending(old, parts)])}
        yield from pairs.items()
        olds, news = [old for old in olds if old not in pairs], sorted({*news} - {*pairs.values()})
    yield from zip(olds, news, strict=False)


def _ending(path: str, parts: int) -> str:
    return "/".join(path.split("/")[-parts:])


class EditedRenames:
    """Pairs a removed file and an added one if each is the most like the other."""

    def __init__(self, removed: Mapping[str, Source], added: Mapping[str, Source]) -> None:
        self._removed, self._added = _Phrases(removed), _Phrases(added)

    def new_path(self, path: str) -> str | None:
        return self._partner(path, self._removed, self._added)

    def old_path(self, path: str) -> str | None:
        return self._partner(path, self._added, self._removed)

    @staticmethod
    def _partner(path: str, own: _Phrases, others: _Phrases) -> str | None:
        partner = others.most_like(path, own.of.get(path, set()))
        return partner if partner and own.most_like(partner, others.of[partner]) == path else None


class _Phrases:
    """Files by the pairs of words that they hold, which reformatting does not change."""

    def __init__(self, files: Mapping[str, Source]) -> None:
        self.of = {path: _phrases(source) for path, source in files.items()}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for path, phrases in self.of.items():
            for phrase in (*phrases, *_marks(path)):
                self._holders[phrase].append(path)

    def most_like(self, path: str, phrases: set[str]) -> str | None:
        shared: Counter[str] = Counter()
        for phrase in (*phrases, *_marks(path)):
            if len(holders := self._holders.get(phrase, ())) <= _COMMON:
                shared.update(holders)
        shortlist = sorted(shared, key=lambda other: (-shared[other], other))[:_SHORTLIST]
        scores = {
            other: 2 * len(phrases & self.of[other]) / (len(phrases) + len(self.of[other]))
            + _SAME_NAME_BONUS * (_ending(other, 1) == _ending(path, 1))
            for other in shortlist
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _LEAST_SIMILARITY else None


def _phrases(source: Source) -> set[str]:
    """Leaves out the comment at the top, as a shared licence makes any two short files alike."""
    code = (row for row, key in enumerate(source.keys) if not key.startswith(_COMMENT_MARKS))
    text = "\n".join(source.lines[source.line_of_row[next(code, 0)] :]) if source.keys else ""
    return {*map(" ".join, pairwise(["", *WORD.findall(text), ""]))}


def _marks(path: str) -> tuple[str, str]:
    """The ends of a path, which shortlist a file that has no rare phrase."""
    return f"/{_ending(path, 1)}", f"//{_ending(path, 2)}"
