"""Telling a finding that is reported again from a new one.

A repeat attaches without being asked, so it must be certain: the same words about the same code.
Anything less is only offered, because a new defect that hid behind a waived one would be lost.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from rereview_core.imports.model import Candidate
from rereview_core.review.anchors import Anchor, Location
from rereview_core.review.model import Finding

_WORD = re.compile(r"[^\W_]+")
UNSPACED = r"\u3040-\u30ff\u4e00-\u9fff"
_PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")
_AFFIX = re.compile(r"^un(?=.{4})|(?<=...)(?:ing|e[sd]?|s)$")
_FILLER = "a an and are as at be by for from in is it its of on or that the this to when with"
_FILLERS = frozenset(_FILLER.split())
_NEAR = 3
# The share of words in common for a likely repeat: on the same lines, in the same file, anywhere.
_ENOUGH_THERE, _ENOUGH_IN_FILE, _ENOUGH_ANYWHERE = 0.15, 0.5, 0.7
# Past this many findings in one file, only those within a stretch of lines are compared.
_CROWD, _STRETCH = 200, 10
_BY_PEOPLE = None


class Known(NamedTuple):
    """A finding that the review has."""

    label: str
    # Its title, and each other wording that was attached to it.
    titles: tuple[str, ...]
    body: str
    # Where it was raised, and where that code is now (None if gone).
    then: Anchor | None
    now: Anchor | None
    rule: str = ""


class Match(NamedTuple):
    label: str
    certain: bool


def known_finding(finding: Finding, location: Location | None) -> Known:
    """`location` is where its code is in the version that is being reported on."""
    rule, told = finding.origin.get("rule"), finding.origin.get("at")
    # A place that the version lacked is no anchor, but the same report will name it again.
    then = Anchor(*told) if told and _is_place(told) else finding.anchor
    return Known(
        finding.label,
        tuple(dict.fromkeys([finding.title, *(repeat.title for repeat in finding.repeats)])),
        finding.body,
        then,
        location.anchor if location and location.status != "gone" else None,
        rule if isinstance(rule, str) else "",
    )


def _is_place(value: object) -> bool:
    return isinstance(value, list) and [type(part) for part in value] == [str, int, int]


def match_repeats(candidates: Sequence[Candidate], known: Sequence[Known]) -> list[Match | None]:
    """For each candidate, the finding that it repeats or is likely to. Paths must be resolved."""
    matches: list[Match | None] = [None] * len(candidates)
    taken: set[str] = set()
    for of_candidate, of_known in _CERTAIN:
        waiting: dict[Hashable, list[str]] = defaultdict(list)
        for finding in reversed(known):
            for title in finding.titles if finding.label not in taken else ():
                waiting[_plain(title), of_known(finding)].append(finding.label)
        for at, candidate in enumerate(candidates):
            key = of_candidate(candidate)
            labels = waiting.get((_plain(candidate.title), key), []) if key else []
            while labels and matches[at] is None:
                if (label := labels.pop()) not in taken:
                    matches[at] = Match(label, certain=True)
                    taken.add(label)
    others = _Others(finding for finding in known if finding.label not in taken)
    return [match or others.likely(c) for match, c in zip(matches, candidates, strict=True)]


def still_reported(results: Sequence[Candidate], known: Sequence[Known]) -> set[str]:
    """The labels of every finding that one of the results could be, however far it has moved."""
    matches = match_repeats(results, known)
    unclaimed = {
        _plain(result.title)
        for result, match in zip(results, matches, strict=True)
        if not (match and match.certain)
    }
    alike = {k.label for k in known if not unclaimed.isdisjoint(map(_plain, k.titles))}
    return alike | {match.label for match in matches if match}


def _line(anchor: Anchor | None) -> Hashable:
    return (anchor.path, anchor.first) if anchor and anchor.first else None


def _file(anchor: Anchor | None) -> str:
    return anchor.path if anchor else ""


def _unplaced(anchor: Anchor | None, body: str) -> Hashable:
    """With no lines to tell two apart, the rest of the text must agree as well."""
    return None if _line(anchor) else (_file(anchor), _plain(body))


# Each known finding is matched once, by its present place before its old one: a report that is
# imported a second time still has the old line numbers.
_CERTAIN: tuple[tuple[Callable[[Candidate], Hashable], Callable[[Known], Hashable]], ...] = (
    (lambda c: _line(c.anchor), lambda k: _line(k.now)),
    (lambda c: _line(c.anchor), lambda k: _line(k.then)),
    (lambda c: _unplaced(c.anchor, c.body), lambda k: _unplaced(k.now or k.then, k.body)),
)


class _Entry(NamedTuple):
    finding: Known
    title: frozenset[str]
    whole: frozenset[str]


class _Others:
    """The findings that nothing repeats for certain, indexed so that few need comparing."""

    def __init__(self, known: Iterable[Known]) -> None:
        self._index: dict[Hashable, list[_Entry]] = defaultdict(list)
        for finding in known:
            title = stems(" ".join(finding.titles))
            entry = _Entry(finding, title, title | stems(finding.body))
            place = finding.now or finding.then
            keys = [_file(place), (_file(place), (place.first if place else 0) // _STRETCH)]
            for key in keys if finding.rule else (*keys, _BY_PEOPLE):
                self._index[key].append(entry)

    def likely(self, candidate: Candidate) -> Match | None:
        path = _file(candidate.anchor)
        pool = self._index.get(path, [])
        if len(pool) > _CROWD:
            here = (candidate.anchor.first if candidate.anchor else 0) // _STRETCH
            nearby = (self._index.get((path, here + step), []) for step in (-1, 0, 1))
            pool = [entry for entries in nearby for entry in entries[-_CROWD:]]
        if not candidate.rule:
            pool = [*pool, *self._index.get(_BY_PEOPLE, [])[-_CROWD:]]
        title = stems(candidate.title)
        whole = title | stems(candidate.body)
        best, label = 0.0, ""
        for finding, its_title, its_whole in pool:
            if candidate.rule and finding.rule and candidate.rule != finding.rule:
                continue
            score = max(share(title, its_title), share(whole, its_whole))
            margin = score - _enough(candidate, finding)
            if margin >= best and (margin > best or not label):
                best, label = margin, finding.label
        return Match(label, certain=False) if label else None


def _enough(candidate: Candidate, finding: Known) -> float:
    if _is_near(candidate.anchor, finding.now) or (
        not finding.now and _is_near(candidate.anchor, finding.then)
    ):
        return _ENOUGH_IN_FILE if candidate.rule else _ENOUGH_THERE
    if candidate.rule and finding.rule:
        # A rule's results all read alike, so only the very same message is worth offering.
        return 1.0
    files = {_file(candidate.anchor), _file(finding.now or finding.then)}
    return _ENOUGH_IN_FILE if len(files) == 1 or "" in files else _ENOUGH_ANYWHERE


def _is_near(one: Anchor | None, other: Anchor | None) -> bool:
    if not (one and other and one.first and other.first and one.path == other.path):
        return False
    return one.first - _NEAR <= other.last and other.first - _NEAR <= one.last


def _plain(text: str) -> str:
    """Case, spacing and the marks that formats add do not count. Operators do."""
    return " ".join(text.replace("`", "").replace("**", "").casefold().split()).rstrip(".")


def stems(text: str) -> frozenset[str]:
    """Where words have no spaces between them, each pair of characters stands for one."""
    text = text[:2000].casefold()
    words = _WORD.findall(re.sub(f"[{UNSPACED}]", " ", text)) + _PAIR.findall(text)
    kept = (word for word in words if word not in _FILLERS)
    return frozenset(_AFFIX.sub("", word).replace("y", "i")[:5] for word in kept)


def share(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0
