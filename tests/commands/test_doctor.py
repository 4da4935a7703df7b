import os
import re
import sqlite3
import subprocess
from contextlib import closing
from itertools import product
from random import Random

import pytest

from rereview.actions.doctor.checking import doctor
from rereview.actions.handoff.prompting import hand_off
from rereview.actions.review.listing import list_reviews
from rereview.actions.review.submitting import NewVersion, submit
from rereview.actions.review.verdicts import approve, reject
from rereview.workspace.sync.remotes import LOG_REF
from rereview.workspace.system import leftovers
from rereview.workspace.trust.keys import key_path
from rereview_core.errors import RereviewError, Unavailable
from rereview_core.handoff.prompt import Request
from rereview_core.log.events import Draft
from rereview_core.log.moves import Feedback
from rereview_core.spec_kitty.mirror import mirrored_event
from tests.support import EXECUTABLE, PROJECT
from tests.sync_support import Team

RECORD = ".rereview/cycles/default/retry/review-cycle-1.md"


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.fixture
def clone(team):
    """With a rejection, a handoff, and a version of uncommitted work that has a journal."""
    made = team.clone("reviewer")
    made.start()
    reject(made.ws, "retry", Feedback("No cap."))
    hand_off(made.ws, "retry", Request("worker-1"))
    made.write({"x.py": "new\n"})
    submit(made.ws, "retry", NewVersion(journal=('{"tool": "SECRET-CALL"}\n', "journal")))
    return made


def sql(clone, statement):
    clone.ws.store.close()
    with closing(sqlite3.connect(clone.ws.store.path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def codes(clone, **options):
    return sorted({problem.code for problem in doctor(clone.ws, **options).problems})


def scribble(clone, table):
    ((page,),) = sql(clone, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    with open(clone.ws.store.path, "r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def test_a_sound_store_and_no_store_at_all(clone, repo):
    said = r"Checked 7 events, \d blobs, 1 review, 1 pointer and 3 pinned commits. All is sound.\n"
    assert re.fullmatch(said, clone.run("doctor").stdout)
    assert repo.json("doctor", "--repair")["problems"] == []
    assert not (repo.path / ".git/rereview").exists()


@pytest.mark.parametrize(
    "harm",
    [
        "DROP TABLE reviews",
        "DROP TABLE signers",
        "DROP TABLE held",
        "DELETE FROM reviews",
        "ALTER TABLE reviews RENAME COLUMN summary TO other",
        "UPDATE reviews SET summary = 'junk'",
        "UPDATE reviews SET name = 'other', events = 99",
        "INSERT INTO reviews VALUES ('x', 'ghost', 1, '', '')",
        "INSERT INTO remotes VALUES ('x', '[')",
        "reviews",
        "sqlite_autoindex_reviews_2",
        "events_by_review",
    ],
)
def test_what_is_derived_is_rebuilt_and_the_log_stays(clone, harm):
    board, log = list_reviews(clone.ws), sql(clone, "SELECT * FROM events")
    sql(clone, harm) if " " in harm else scribble(clone, harm)
    problems = doctor(clone.ws).problems
    assert problems and not any(problem.altered or problem.mend for problem in problems)
    found = doctor(clone.ws, repair=True)
    assert (found.problems, found.repaired) == ([], problems)
    assert (list_reviews(clone.ws), sql(clone, "SELECT * FROM events")) == (board, log)


def test_no_flipped_bit_in_a_summary_breaks_the_list(clone):
    ((sound,),) = sql(clone, "SELECT summary FROM reviews")
    store, outcomes = clone.ws.store, set()
    store.query("PRAGMA synchronous = OFF")
    for at, bit in product(range(len(sound)), range(8)):
        damaged = sound[:at] + bytes([sound[at] ^ 1 << bit]) + sound[at + 1 :]
        store.query("UPDATE reviews SET summary = ?", (damaged,))
        try:
            outcomes.add(len(list_reviews(clone.ws)))
        except Unavailable as error:
            outcomes.add(error.code)
    assert outcomes == {1, "store-damaged"}


def test_the_way_from_a_lost_summary_table_to_a_repair(clone):
    sql(clone, "DROP TABLE reviews")
    assert "doctor --repair" in clone.run("list", code=1).stderr
    assert "doctor --repair" in clone.run("doctor", code=3).stdout
    assert "Repaired" in clone.run("doctor", "--repair").stdout


@pytest.mark.parametrize(
    ("harm", "code"),
    [
        ("UPDATE events SET body = replace(body, 'No cap', 'Superb')", "event-altered"),
        ("UPDATE events SET signature = zeroblob(64) WHERE seq = 2", "event-altered"),
        ("UPDATE events SET review = 'x' WHERE seq = 7", "event-altered"),
        ("DELETE FROM events WHERE seq = 1", "event-missing"),
        ("DELETE FROM events WHERE seq = 7", "events-lost"),
        ("DELETE FROM events", "events-lost"),
        ("UPDATE blobs SET data = 'x'", "blob-altered"),
    ],
)
def test_no_repair_hides_an_alteration(clone, harm, code):
    sql(clone, harm)
    before = [sql(clone, f"SELECT * FROM {table}") for table in ("events", "reviews")]
    assert code in [p["code"] for p in clone.json("doctor", "--repair", code=2)["problems"]]
    assert [sql(clone, f"SELECT * FROM {table}") for table in ("events", "reviews")] == before


def test_only_a_work_package_may_have_unsigned_events(clone):
    with clone.ws.store.transaction():
        clone.ws.store.append(mirrored_event(Draft("writeback", {}), clone.review(), "worker-1", 1))
    (problem,) = clone.json("doctor", "--repair", code=2)["problems"]
    assert problem["code"] == "event-altered" and "has no signature" in problem["message"]
    assert "signature" in clone.run("sync", code=2).stderr


def test_a_file_that_is_no_database_needs_attention_and_is_left_alone(clone):
    clone.ws.store.close()
    clone.ws.store.path.write_bytes(b"junk" * 2000)
    assert "backup" in clone.run("doctor", "--repair", code=3).stdout
    assert clone.ws.store.path.read_bytes() == b"junk" * 2000


def test_a_newer_store_is_refused_untouched(clone):
    sql(clone, "PRAGMA user_version = 2")
    (clone.path / RECORD).unlink()
    before = clone.ws.store.path.read_bytes()
    for words in (["doctor", "--repair"], ["sync"]):
        assert clone.json(*words, code=1)["error"]["code"] == "store-too-new"
    assert clone.ws.store.path.read_bytes() == before
    assert not (clone.path / RECORD).exists()


def test_records_pins_and_the_key_are_repaired(clone):
    written, head = (clone.path / RECORD).read_text(), clone.review().version().work.head
    clone.write({RECORD: written + "Mine"})
    clone.git("update-ref", "-d", f"refs/rereview/pins/{head}")
    key_path(clone.home).chmod(0o644)
    assert codes(clone) == ["key-exposed", "pin-missing", "record-edited"]
    assert codes(clone, repair=True) == []
    assert (clone.path / RECORD).read_text() == written
    assert (clone.path / RECORD).with_suffix(".edited.md").read_text().endswith("Mine")


def test_what_no_repair_can_bring_back_is_named(clone):
    head = clone.review().version().work.head
    (clone.path / ".git/objects" / head[:2] / head[2:]).unlink()
    sql(clone, "DELETE FROM blobs WHERE instr(data, 'SECRET')")
    key_path(clone.home).unlink()
    assert "pin-broken" in codes(clone)
    assert codes(clone, repair=True) == ["blob-missing", "commit-missing", "key-missing"]
    key_path(clone.home).write_text("junk")
    clone.write({".git/rereview/allowed_signers": "junk"})
    assert {"bad-key", "bad-signers"} <= set(codes(clone, repair=True))


def test_only_the_leftovers_of_the_dead_are_cleared(clone, monkeypatch):
    names = [
        f".git/refs/rereview/pins/{'0' * 40}.lock",
        ".git/rereview-index-0123456789ab",
        ".git/rereview/drafts/.a.json.0123456789ab.tmp",
        ".git/rereview/scratch/rereview-scratch-0123456789ab",
    ]
    clone.write(dict.fromkeys([*names, ".git/index.lock"], ""))
    # A live private index bears the time of the real one.
    os.utime(clone.path / names[1], (0, 0))
    assert [p.message for p in doctor(clone.ws, repair=True).repaired] == [
        "A killed process left 1 throwaway worktree."
    ]
    now = leftovers.time.time()
    monkeypatch.setattr(leftovers.time, "time", lambda: now + 3600)
    assert len(doctor(clone.ws, repair=True).repaired) == 2
    assert not any((clone.path / name).exists() for name in names)
    assert (clone.path / ".git/index.lock").exists()


def test_a_removed_blob_leaves_no_trace_and_does_not_come_back(team, clone):
    blob = clone.review().events[-1].data["journal"]
    clone.sync(share=True)
    assert "origin has it" in clone.run("doctor", "--remove-blob", blob[:10]).stderr
    files = [path for path in clone.ws.store.folder.rglob("*") if path.is_file()]
    assert not any(b"SECRET-CALL" in path.read_bytes() for path in files)
    other = team.clone("other")
    other.sync()
    clone.git("push", "-q", "origin", f":{LOG_REF}")
    clone.sync()
    for repo in (team.remote, clone):
        repo.git("gc", "-q", "--prune=now")
        assert "SECRET-CALL" not in repo.git("cat-file", "--batch-all-objects", "--batch")
    other.sync(share=True)
    clone.sync()
    assert (clone.ws.store.blob(blob), codes(clone)) == (None, [])


def test_the_documented_restore_brings_back_everything(team, clone):
    clone.assess("F1", "withdrawn")
    approve(clone.ws, "retry")
    clone.run("doctor", "--backup", team.folder / "reviews-backup")
    assert "not an empty folder" in clone.run("doctor", "--backup", team.folder, code=1).stderr
    fresh = team.clone("fresh")
    text = (PROJECT / "docs/storage.md").read_text()
    script = re.search(r"To restore.*?```sh\n(.*?)```", text, re.DOTALL)[1]
    path = f"{os.path.dirname(EXECUTABLE)}:{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "REREVIEW_HOME": str(clone.home)}
    subprocess.run(["bash", "-e", "-c", script], cwd=fresh.path, env=env, check=True)
    assert fresh.review().events == clone.review().events
    assert fresh.obstacles() == []
    assert (fresh.path / RECORD).read_text() == (clone.path / RECORD).read_text()
    assert sql(fresh, "PRAGMA journal_mode") == [("wal",)]


def test_any_damage_to_the_file_gives_a_diagnosis_or_an_error(clone):
    clone.sync()
    store, random = clone.ws.store, Random(0)
    store.close()
    sound, outcomes = store.path.read_bytes(), set()
    for _ in range(int(os.environ.get("DOCTOR_RUNS", "25"))):
        damaged = bytearray(sound)
        used = [at for at in range(100, len(sound), 7) if sound[at]]
        for at in random.sample(used, random.choice([1, 1, 5])):
            damaged[at] = random.randrange(256)
        store.path.write_bytes(damaged)
        try:
            outcomes.add(bool(doctor(clone.ws, repair=True).problems))
        except RereviewError as error:
            assert error.code == "store-damaged"
        store.close()
    assert outcomes == {True, False}
