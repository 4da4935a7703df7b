"""Appending beside other writers, after crashes, and never over a cut."""

import pytest

from rereview.workspace.receipts import appending as sdd_append
from rereview.workspace.receipts.reading import audit_key_path
from rereview.workspace.trust.keys import load_or_create_key
from rereview_core.errors import BadInput, Mismatch, NotFound
from rereview_core.receipts import layout
from tests.receipt_support import OTHER_PR, Folder, codes, edit_json, outcome


class Crash(BaseException):
    pass


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "work")


def crash_before_writing(folder, suffix, monkeypatch, **fields):
    write = sdd_append.write_atomically

    def dying(path, data, *args, **options):
        if path.suffix == suffix and folder.rows.read_bytes():
            raise Crash
        return write(path, data, *args, **options)

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(sdd_append, "write_atomically", dying)
        folder.emit(**fields)


@pytest.mark.parametrize(("suffix", "stands"), [(".json", "approve"), (".head", "request_changes")])
def test_a_crash_between_the_writes_leaves_the_old_receipt_or_the_new(
    folder, monkeypatch, suffix, stands
):
    folder.emit()
    crash_before_writing(folder, suffix, monkeypatch, verdict="request_changes")
    assert "interrupted" in folder.verify().notes[0]
    assert folder.verify().as_json()["verdict"] == stands
    folder.emit(OTHER_PR)
    assert folder.verify().as_json()["verdict"] == stands
    assert folder.verify(pr_url=OTHER_PR).verified and not folder.verify().notes


def test_a_crash_in_the_very_first_append_harms_nothing(folder, monkeypatch):
    crash_before_writing(folder, ".json", monkeypatch)
    with pytest.raises(NotFound):
        folder.verify()
    crash_before_writing(folder, ".head", monkeypatch)
    assert folder.verify().verified
    folder.emit(OTHER_PR)
    assert folder.verify().verified and folder.verify(pr_url=OTHER_PR).verified


@pytest.mark.parametrize("length", [1, 9, 200, -2, -1])
def test_a_row_torn_anywhere_harms_no_earlier_or_later_receipt(folder, monkeypatch, length):
    folder.emit()
    whole = folder.rows.read_bytes()
    crash_before_writing(folder, ".json", monkeypatch, verdict="request_changes")
    folder.rows.write_bytes(whole + folder.rows.read_bytes()[len(whole) :][:length])
    assert folder.verify().verified
    folder.emit(OTHER_PR)
    assert folder.verify().verified and folder.verify(pr_url=OTHER_PR).verified
    assert len(folder.rows.read_bytes().splitlines()) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda f: f.rows.write_bytes(f.rows.read_bytes().splitlines(True)[0]),
        lambda f: f.rows.write_bytes(f.rows.read_bytes()[:-50]),
        lambda f: f.rows.write_bytes(f.rows.read_bytes() + b"other text"),
        lambda f: f.rows.write_bytes(b""),
        lambda f: f.head.unlink(),
        lambda f: edit_json(f.head, count=7),
    ],
)
def test_an_append_never_hides_damage(folder, damage):
    folder.emit()
    folder.emit(OTHER_PR)
    damage(folder)
    before = folder.snapshot()
    with pytest.raises(Mismatch, match="Nothing was added"):
        folder.emit()
    assert folder.snapshot() == before


def test_the_same_binding_is_never_anchored_twice(folder):
    receipts = []
    for verdict in ("approve", "request_changes", "approve", "approve"):
        folder.now = 100
        receipts.append(folder.emit(verdict=verdict))
    assert len({receipt.content_hash for receipt in receipts}) == 4
    assert folder.verify().verified


def test_a_spine_may_pass_to_a_machine_with_another_audit_key(folder):
    folder.emit()
    audit_key_path().unlink()
    folder.emit(OTHER_PR)
    folder.emit(OTHER_PR)
    assert folder.verify().verified and outcome(folder.verify(), "HMAC tags") == "unproved"
    edit_json(folder.head, hmac="0" * 64)
    assert codes(folder.verify()) == {"bad-tag"}


def test_a_folder_that_has_bernsteins_key_keeps_its_signer(folder):
    own = load_or_create_key(folder.path / layout.PRIVATE_KEY)
    assert sdd_append.folder_signer(folder.path).public == own.public


def test_nothing_is_written_through_a_link_out_of_the_folder(folder, tmp_path):
    (tmp_path / "outside").mkdir()
    (folder.path / ".sdd").symlink_to(tmp_path / "outside")
    with pytest.raises(BadInput):
        folder.emit()
    assert not list((tmp_path / "outside").iterdir())
