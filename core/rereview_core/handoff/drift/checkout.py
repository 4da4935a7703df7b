"""Drift in the worker's checkout: instructions, branch, base, HEAD and uncommitted files."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from rereview_core.handoff.drift.checkout_state import ABSENT, CheckoutState, own_branch
from rereview_core.handoff.drift.log import NOTHING
from rereview_core.handoff.drift.model import Drift, Kind
from rereview_core.lanes import SETTLED_LANES
from rereview_core.review.revisions import text_changes
from rereview_core.review.state import Review
from rereview_core.text import counted, listed

MAX_FILE_DIFFS = 30
_MAX_COMMITS_NAMED = 10


class Commit(NamedTuple):
    id: str
    author: str
    subject: str


class Lookups(Protocol):
    """What the rule may ask of git and the store. None means that it is not there to be had."""

    def text(self, fingerprint: str) -> str | None: ...

    def file_list(self, fingerprint: str) -> dict[str, str] | None: ...

    def fingerprint(self, path: str) -> str:
        """Of the file as it is now."""

    def committed_text(self, commit: str, path: str) -> str | None: ...

    def has_branch(self, name: str) -> bool: ...

    def commits(self, old: str, new: str, path: str = "") -> Sequence[Commit] | None:
        """Those that `new` has and `old` has not, the newest first."""


def checkout_drift(
    review: Review, then: CheckoutState, now: CheckoutState, ask: Lookups
) -> list[Drift]:
    instructions = list(_instructions(then, now, ask))
    told = {item.subject for item in instructions}
    found = [
        *instructions,
        *_branch(review, then, now, ask),
        *_base(then, now, ask),
        *_head(then, now, ask),
        *(item for item in _files(then, now, ask) if item.subject not in told),
    ]
    settled = review.lane in SETTLED_LANES
    return [item._replace(mend="") for item in found] if settled else found


def checkout_facts(standing: CheckoutState) -> dict[tuple[Kind, str], str]:
    """All that `checkout_drift` compares, in its words, by kind and subject."""
    return {
        **{("instructions", path): _handed(mark) for path, mark in standing.instructions.items()},
        ("branch", "branch"): _branch_text(standing),
        **{("base", _base_subject(ref)): _short(tip) for ref, tip in standing.bases.items()},
        ("head", "HEAD"): _short(standing.head),
        ("files", "uncommitted"): counted(standing.file_count, "file"),
    }


def _short(name: str | None) -> str:
    return name[:10] if name else NOTHING


def _handed(fingerprint: str) -> str:
    return NOTHING if fingerprint == ABSENT else f"as handed ({fingerprint[:7]})"


def _diff(old: str | None, new: str | None) -> str:
    return "" if old is None or new is None else "\n".join(text_changes(old, new))


def _text(ask: Lookups, fingerprint: str) -> str | None:
    return "" if fingerprint == ABSENT else ask.text(fingerprint)


def _authors(commits: Sequence[Commit] | None) -> str:
    names = list(dict.fromkeys(commit.author for commit in commits or ()))
    return listed(names if len(names) < 5 else [*names[:3], f"{len(names) - 3} others"])


def _listing(commits: Sequence[Commit] | None) -> str:
    commits = commits or ()
    rows = [f"{_short(commit.id)} {commit.subject}" for commit in commits[:_MAX_COMMITS_NAMED]]
    more = len(commits) - len(rows)
    return "\n".join([*rows, f"and {more:,} more"] if more else rows)


def _instructions(then: CheckoutState, now: CheckoutState, ask: Lookups) -> Iterator[Drift]:
    for path in sorted({*then.instructions, *now.instructions}):
        old, new = then.instructions.get(path, ABSENT), now.instructions.get(path, ABSENT)
        if old == new:
            continue
        texts = _text(ask, old), _text(ask, new)
        if texts[0] is not None and texts[0] == texts[1]:
            continue  # Only saved another way, as with CRLF.
        committed = then.head and now.head and path not in (ask.file_list(now.files) or {})
        by = _authors(ask.commits(str(then.head), str(now.head), path)) if committed else ""
        advice = f"{path} no longer applies." if new == ABSENT else f"Read {path} again."
        state = f"{'new' if old == ABSENT else 'changed'} ({new[:7]})"
        state = "removed" if new == ABSENT else state
        yield Drift("instructions", path, _handed(old), state, by, advice, _diff(*texts))


def _branch_text(standing: CheckoutState) -> str:
    return standing.branch or "detached"


def _branch(
    review: Review, then: CheckoutState, now: CheckoutState, ask: Lookups
) -> Iterator[Drift]:
    if then.branch == now.branch:
        return
    item = Drift("branch", "branch", _branch_text(then), _branch_text(now))
    if then.branch is None or then.branch != own_branch(review):
        yield item
    elif ask.has_branch(then.branch):
        yield item._replace(mend=f"The work is on {then.branch}. Switch back before you edit.")
    elif then.head is None or (now.head and ask.commits(now.head, then.head) == []):
        yield item._replace(detail=f"{then.branch} is gone, and its commits are here.")
    else:
        lacks = f"{then.branch} is gone, and HEAD lacks its commit {_short(then.head)}."
        yield item._replace(mend=f"{lacks} Make sure that the work is here before you edit.")


def _base_subject(ref: str) -> str:
    return f"base {ref.split('/', 2)[-1]}"


def _base(then: CheckoutState, now: CheckoutState, ask: Lookups) -> Iterator[Drift]:
    # A branch that catches up with its twin on the remote brings nothing new.
    known = set(then.bases.values())
    for ref, tip in now.bases.items():
        old = then.bases.get(ref)
        if old is None or tip in known:
            continue
        known.add(tip)
        merged = now.head is not None and ask.commits(now.head, tip) == []
        if merged and then.branch and f"refs/heads/{then.branch}" in then.bases:
            continue  # The work is done on that very branch: these are the worker's commits.
        commits = ask.commits(old, tip)
        advice = "The base moved. Rebase onto it, and check that the work still fits."
        if merged and commits:
            advice = "The base moved, and HEAD has it already. Check that the work still fits."
        tips = _short(old), _short(tip)
        yield Drift(
            "base", _base_subject(ref), *tips, _authors(commits), advice, "", _listing(commits)
        )


def _head(then: CheckoutState, now: CheckoutState, ask: Lookups) -> Iterator[Drift]:
    if then.head == now.head:
        return
    gained = lost = None
    if then.head and now.head:
        gained, lost = ask.commits(then.head, now.head), ask.commits(now.head, then.head)
    counts = [counted(len(gained), "new commit")] if gained else []
    counts += [f"{counted(len(lost), 'commit')} left behind"] if lost else []
    text = _short(now.head) + (f" ({', '.join(counts)})" if counts else "")
    yield Drift("head", "HEAD", _short(then.head), text, _authors(gained), detail=_listing(gained))


def _files(then: CheckoutState, now: CheckoutState, ask: Lookups) -> Iterator[Drift]:
    if then.files == now.files:
        return
    before, after = ask.file_list(then.files), ask.file_list(now.files)
    if before is None or after is None:
        counts = counted(then.file_count, "file"), f"{counted(now.file_count, 'file')}, changed"
        yield Drift("files", "uncommitted", *counts)
        return
    changed = sorted(path for path in {*before, *after} if before.get(path) != after.get(path))
    for at, path in enumerate(changed):
        old, new = before.get(path), after.get(path) or ask.fingerprint(path)
        if path in after:
            state = "deleted" if new == ABSENT else "edited again" if old else "edited"
            state += ", uncommitted"
        elif old == new:
            state = "committed as it was"
        elif then.head == now.head or new == ABSENT:
            state = "the uncommitted change is gone"
        else:
            state = "as committed, which differs"
        diff = ""
        if at < MAX_FILE_DIFFS and old != new:
            was = _text(ask, old) if old else then.head and ask.committed_text(then.head, path)
            diff = _diff(was, _text(ask, new))
        yield Drift("files", path, "uncommitted" if old else "no local change", state, diff=diff)
