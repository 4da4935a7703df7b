"""Which removed line became which added line, and which of its words changed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

Span = tuple[int, int]

_TOKEN = re.compile(r"[A-Za-z0-9À-ɏͰ-ۿ]+|[ \t]+|.", re.DOTALL)
_WORD = re.compile(r"[^\W_]+|\S")
_ALIKE = 0.45
# Both searches are quadratic. Past these sizes a simpler answer has to do.
_MAX_PAIRS = 2_500
_MAX_TOKENS = 300
_SAMPLE = 400


def pair_lines(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Indexes of the lines that are edits of each other, in order on both sides."""
    if not old or not new:
        return []
    before, after = ([_words(line) for line in side] for side in (old, new))
    if len(old) * len(new) > _MAX_PAIRS:
        level = enumerate(zip(before, after, strict=False))
        return [(index, index) for index, (a, b) in level if _likeness(a, b)]
    # best[i][j]: the most likeness to be had from old[i:] and new[j:].
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            paired = _likeness(before[i], after[j]) + best[i + 1][j + 1]
            best[i][j] = max(paired, best[i + 1][j], best[i][j + 1])
    pairs = []
    i = j = 0
    while best[i][j]:
        score = _likeness(before[i], after[j])
        if score and best[i][j] == score + best[i + 1][j + 1]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs


def changed_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """The stretches of each line that the other lacks."""
    a, b = _TOKEN.findall(old), _TOKEN.findall(new)
    head = _shared_start(a, b)
    tail = _shared_start(a[head:][::-1], b[head:][::-1])
    start = sum(map(len, a[:head]))
    a, b = a[head : len(a) - tail], b[head : len(b) - tail]
    edits = [(0, len(a), 0, len(b))]
    if a and b and max(len(a), len(b)) <= _MAX_TOKENS:
        steps = SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
        edits = [step[1:] for step in steps if step[0] != "equal"]
    return (
        _spans(a, [edit[:2] for edit in edits], start),
        _spans(b, [edit[2:] for edit in edits], start),
    )


def _words(line: str) -> frozenset[str]:
    return frozenset(_WORD.findall(line, 0, _SAMPLE))


def _likeness(a: frozenset[str], b: frozenset[str]) -> float:
    if not a and not b:
        return _ALIKE
    share = 2 * len(a & b) / (len(a) + len(b))
    return share if share >= _ALIKE else 0.0


def _shared_start(a: Sequence[str], b: Sequence[str]) -> int:
    differing = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))


def _spans(tokens: list[str], edits: Sequence[Span], position: int) -> list[Span]:
    spans: list[Span] = []
    done = 0
    for first, end in edits:
        if first == end:
            continue
        between = "".join(tokens[done:first])
        start = position + len(between)
        position = start + sum(map(len, tokens[first:end]))
        # Changed words with only a space between them read better as one phrase.
        if spans and not between.strip():
            start = spans.pop()[0]
        spans.append((start, position))
        done = end
    return spans
