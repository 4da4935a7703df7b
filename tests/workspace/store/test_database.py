import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rereview.workspace.store.database import Store
from rereview.workspace.store.failures import store_failure


def test_a_commit_is_synced_through_the_drives_cache(tmp_path):
    store = Store(tmp_path)
    store.put_blob(b"x")
    assert store.query("PRAGMA fullfsync") + store.query("PRAGMA synchronous") == [(1,), (2,)]


def test_no_one_can_write_during_a_checkpoint_and_the_wal_stays_small(tmp_path):
    store, rival_could_write = Store(tmp_path), []
    store.put_blob(b"x")

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(store.path, timeout=0)) as rival:
                try:
                    rival_could_write.append(bool(rival.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    rival_could_write.append(False)

    store._open_connection().set_trace_callback(try_to_write)
    names = [store.put_blob(os.urandom(1 << 20)) for _ in range(14)]
    assert store.query("PRAGMA wal_autocheckpoint") == [(0,)]
    assert set(rival_could_write) == {False}
    assert (tmp_path / "store.sqlite-wal").stat().st_size < 6 << 20
    assert all(map(Store(tmp_path).blob, names))


@pytest.mark.parametrize("name", ["IOERR_SHMMAP", "IOERR_SHMOPEN", "IOERR_LOCK", "PROTOCOL"])
def test_a_file_system_that_cannot_keep_a_wal_is_named_with_the_way_out(name):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorname = f"SQLITE_{name}"
    error.sqlite_errorcode = getattr(sqlite3, error.sqlite_errorname)
    message = store_failure(Path("store.sqlite"), error).message
    assert "REREVIEW_STORE" in message and "file system" in message and "full" not in message
