"""Checking all that rereview keeps, and making again whatever is derived from the log."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rereview.actions.doctor.examining import (
    RESTORE,
    ExaminedLog,
    Problem,
    examine_blobs,
    examine_log,
)
from rereview.actions.handoff.warnings import faulty_records, restore_records
from rereview.actions.log.ledger import save_summary
from rereview.actions.log.summaries import is_of_earlier_edition, note_signers
from rereview.actions.log.trusted_signers import pinned_signers, signer_faults
from rereview.workspace.context import Workspace
from rereview.workspace.git import pins
from rereview.workspace.git.scratch import clear_leftovers
from rereview.workspace.store import upkeep
from rereview.workspace.store.database import summary_row
from rereview.workspace.store.schema import DERIVED, LOG, OF_REMOTES
from rereview.workspace.sync.incoming import never_came
from rereview.workspace.sync.remote_log import reading_objects
from rereview.workspace.sync.signers import known_signers
from rereview.workspace.sync.state import remote_states, standing_refusals
from rereview.workspace.system import leftovers
from rereview.workspace.trust.keys import key_path, load_or_create_key
from rereview_core.errors import BadInput, RereviewError, Unavailable
from rereview_core.handoff.placement import Artifact
from rereview_core.json_codec import parse_json
from rereview_core.log.fold import start_fold
from rereview_core.review.state import Review
from rereview_core.review.summary import read_summary, summarise
from rereview_core.sync.attached import commits_named
from rereview_core.sync.name_clashes import settle_names
from rereview_core.text import counted, listed


class Diagnosis(NamedTuple):
    # How many of each thing were checked, by its name in the singular.
    checked: dict[str, int]
    problems: list[Problem]
    repaired: Sequence[Problem] = ()


def doctor(workspace: Workspace, *, repair: bool = False) -> Diagnosis:
    """Without `repair` nothing is written. Raises Unavailable for the store of a newer release."""
    first = _Checkup(workspace)
    if not repair:
        return Diagnosis(first.checked, first.problems)
    first.repair()
    second = _Checkup(workspace)
    repaired = [p for p in first.problems if not p.mend and p not in second.problems]
    # What a repair has left, another will not fix.
    left = [p._replace(mend=p.mend or RESTORE) for p in second.problems]
    return Diagnosis(second.checked, left, repaired)


class _Checkup:
    def __init__(self, workspace: Workspace) -> None:
        self.checked: dict[str, int] = {}
        self._workspace, self._store = workspace, workspace.store
        self._pinned_signers: set[str] = set()
        self._log: ExaminedLog | None = None
        self._unpinned: set[str] = set()
        self._broken_refs: list[str] = []
        self._faults = upkeep.integrity_faults(self._store)
        self.problems = [*self._check_store(), *self._check_key(), *self._check_leftovers()]

    def _check_store(self) -> Iterator[Problem]:
        store = self._store
        try:
            missing = upkeep.missing_tables(store)
            if gone := [table for table in missing if table in LOG]:
                message = f"{store.path} has lost its table {listed(gone)}."
                yield Problem("store-damaged", message, RESTORE, "events" in gone)
                return
            # One moment's view, or another process's write would pass for damage.
            with store.snapshot():
                log = examine_log(store)
                self.checked["event"] = log.events
                self.checked["blob"], blob_problems = examine_blobs(store, log)
                self._log = log
                yield from (*log.problems, *blob_problems, *self._check_signers())
                reviews = self._reviews(log)
                yield from self._check_summaries(log, reviews)
        except Unavailable as error:
            if error.code != "store-damaged":
                raise
            self._log = None
            yield Problem("store-damaged", f"SQLite cannot read the log in {store.path}.", RESTORE)
            return
        if self._faults:
            yield Problem("store-damaged", f"SQLite finds damage: {_first_line(self._faults)}.")
        yield from self._check_remotes(missing)
        yield from self._check_records(reviews)
        if self._workspace.repository.git_dir:
            yield from self._check_pins(reviews)

    def _check_signers(self) -> Iterator[Problem]:
        try:
            self._pinned_signers = pinned_signers(self._workspace)
            for fault in signer_faults(self._workspace):
                yield Problem("bad-signers", "A line of the pinned signers is not used.", fault)
        except BadInput as error:
            yield Problem(error.code, "The pinned signers cannot be read.", error.message)

    def _trusted(self) -> set[str]:
        return self._store.local_signers() | self._pinned_signers

    def _reviews(self, log: ExaminedLog) -> list[Review]:
        trusts = self._trusted().__contains__
        names = settle_names(log.openings)
        return [start_fold(events, trusts, names[key]).review for key, events in log.sound.items()]

    def _check_summaries(self, log: ExaminedLog, reviews: Sequence[Review]) -> Iterator[Problem]:
        self.checked["review"] = len(reviews)
        try:
            rows, signers = upkeep.summary_rows(self._store), known_signers(self._store)
        except (Unavailable, ValueError):
            rows = None
        if rows is None:
            yield Problem("summaries-damaged", "The table of summaries is gone or unreadable.")
            return
        # A signer was pinned or removed since, and the next `list` brings those rows up to date.
        trusted = self._trusted()
        changed = {signer.key for signer in signers if signer.trusted != (signer.key in trusted)}
        for review in reviews:
            row = rows.pop(review.id, None)
            excused = review.mirrored or any(e.signer in changed for e in review.events)
            if _lost_its_end(log, review, row):
                message = f"{review.name} has lost its last events."
                yield Problem("events-lost", message, RESTORE, True)
            elif row is None or not (excused or self._is_true(row, review)):
                state = "is missing" if row is None else "differs from its log"
                yield Problem("summary-wrong", f"The summary of {review.name} {state}.")
        for key in rows.keys() - log.unsound if log.lost <= 0 else ():
            yield Problem("summary-wrong", f"The summary of {rows[key][1]} has no log.")

    def _is_true(self, row: Sequence[Any], review: Review) -> bool:
        true = summarise(review)
        expected = summary_row(review.id, len(review.events), true)
        if row == expected or row[:-1] != expected[:-1]:
            return row == expected
        try:
            stored = read_summary(parse_json(row[-1]))
        except (ValueError, TypeError, KeyError):
            return False
        return is_of_earlier_edition(self._workspace, stored, true)

    def _check_remotes(self, missing: Sequence[str]) -> Iterator[Problem]:
        try:
            intact = not OF_REMOTES.keys() & missing
            for state in remote_states(self._store):
                state.progress()
            refused = standing_refusals(self._store)
        except (Unavailable, ValueError, TypeError, KeyError):
            intact, refused = False, []
        if not intact:
            yield Problem("remotes-damaged", "What the store remembers of remotes is damaged.")
        for remote, refusal in refused:
            advice = "`rereview sync` says how to fix that."
            yield Problem("refused", f"Refused from {remote}: {refusal}.", advice)

    def _check_records(self, reviews: Sequence[Review]) -> Iterator[Problem]:
        self.checked["pointer"] = sum(len(review.cycles) for review in reviews)
        for review in reviews:
            for cycle, _, fault in faulty_records(self._workspace, review):
                state = fault.removeprefix("record-")
                yield Problem(fault, f"The record {cycle.pointer} is {state}.")

    def _check_pins(self, reviews: Sequence[Review]) -> Iterator[Problem]:
        git = self._workspace.git
        named = {commit: review.name for review in reviews for commit in _kept_commits(review)}
        refs = pins.our_refs(git)
        with reading_objects(git) as objects:
            present = set(filter(objects.is_commit, {*named, *refs.values()}))
        self.checked["pinned commit"] = len(present.intersection(named))
        self._broken_refs = [ref for ref, commit in refs.items() if commit not in present]
        for ref in self._broken_refs:
            yield Problem("pin-broken", f"{ref} leads to no commit.")
        pinned = pins.pinned_commits(refs) & present
        self._unpinned = pins.unreachable(git, present.intersection(named), pinned)
        for commit, name in named.items():
            if commit in self._unpinned:
                yield Problem("pin-missing", f"Commit {commit[:10]} of {name} is not pinned.")
            elif commit not in present and not never_came(self._store, commit):
                advice = "Run `rereview sync` or fetch it from a backup; then repair, to pin it."
                yield Problem("commit-missing", f"Commit {commit[:10]} of {name} is gone.", advice)

    def _check_key(self) -> Iterator[Problem]:
        path = key_path(self._workspace.home)
        if not path.exists():
            if self._log and self._store.local_signers():
                advice = (
                    "Restore it from a backup. Else the next write makes one; have that pinned."
                )
                yield Problem("key-missing", f"The signing key, {path}, is gone.", advice)
            return
        try:
            load_or_create_key(path)
        except RereviewError as error:
            yield Problem(error.code, "The signing key cannot be used.", error.message)
        if path.stat().st_mode & 0o077:
            yield Problem("key-exposed", f"Other users can read the signing key, {path}.")

    def _check_leftovers(self) -> Iterator[Problem]:
        repository = self._workspace.repository
        for noun, paths in (
            ("throwaway worktree", leftovers.orphaned_worktrees(repository)),
            ("ref lock", leftovers.stale_ref_locks(repository)),
            ("temporary file", self._drafts()),
        ):
            if paths:
                yield Problem("leftovers", f"A killed process left {counted(len(paths), noun)}.")

    def _drafts(self) -> list[Path]:
        repository = self._workspace.repository
        records = Path(repository.placement.home(Artifact.WORK_PACKAGE_TASK).path)
        folders = (repository.store_folder, records, repository.main_checkout / ".sdd")
        return leftovers.stale_drafts(repository, folders)

    def repair(self) -> None:
        workspace, repository = self._workspace, self._workspace.repository
        leftovers.remove_all([*leftovers.stale_ref_locks(repository), *self._drafts()])
        clear_leftovers(repository)
        if (cache := workspace.local_data("cache").folder).is_dir():
            shutil.rmtree(cache)
        if any(problem.code == "key-exposed" for problem in self.problems):
            key_path(workspace.home).chmod(0o600)
        if self._broken_refs:
            pins.delete_refs(workspace.git, self._broken_refs)
        if self._unpinned:
            workspace.git.pin(*self._unpinned)
        if self._log and self._store.path.exists():
            self._rebuild_tables()

    def _rebuild_tables(self) -> None:
        workspace, store = self._workspace, self._store
        tables = [*DERIVED]
        if self._faults or any(problem.code == "remotes-damaged" for problem in self.problems):
            tables += OF_REMOTES
        if self._faults:
            upkeep.abandon_pages(store, tables)
        with store.transaction():
            # Read again under the lock, so that no event stored meanwhile is left out.
            log = examine_log(store)
            reviews, rows = self._reviews(log), upkeep.summary_rows(store) or {}
            # A damaged review keeps its row, so that its name goes on leading to the damage.
            unsound = rows.keys() - log.sound.keys() if log.lost > 0 else log.unsound
            short = {r.id for r in reviews if _lost_its_end(log, r, rows.get(r.id))}
            upkeep.lay_out_anew(store, tables)
            for review in (review for review in reviews if review.id not in short):
                save_summary(workspace, review)
            upkeep.put_summary_rows(store, [rows[key] for key in (short | unsound) & rows.keys()])
            signed = (e for r in reviews if not r.mirrored for e in r.events)
            note_signers(workspace, signed, self._trusted())
            for review in reviews:
                restore_records(workspace, review)


def _kept_commits(review: Review) -> list[str]:
    """A work package's versions are pinned, but not the commit that it began at."""
    events = review.events[1:] if review.mirrored else review.events
    return [commit for event in events for commit in commits_named(event)]


def _lost_its_end(log: ExaminedLog, review: Review, row: tuple[object, ...] | None) -> bool:
    count = row[2] if row else None
    return log.lost > 0 and isinstance(count, int) and count > len(review.events)


def _first_line(faults: Sequence[str]) -> str:
    return faults[0].removeprefix("*** in database main ***\n").partition("\n")[0]
