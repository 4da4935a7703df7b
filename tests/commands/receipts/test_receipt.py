"""The standalone commands, as a script runs them."""

import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from rereview.commands.main import main
from rereview_core.receipts.bindings import AutofixBinding, path_of
from tests.receipt_support import EMIT, FINDING, PR, VERIFY, Folder, edit_json, emit_autofix_receipt
from tests.support import SHARED, needs_shared, rereview

VECTORS = SHARED / "data/bernstein"


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "work")


def vectors():
    listing = VECTORS / "cases.json"
    return json.loads(listing.read_text()) if listing.exists() else []


@needs_shared
@pytest.mark.parametrize("with_key", [False, True])
def test_bernsteins_vectors_get_their_right_exit_codes(monkeypatch, with_key):
    for case in vectors():
        needs, args = case["needs"], case["args"]
        monkeypatch.chdir(VECTORS / case["dir"])
        keyed = needs == "hmac key" or (with_key and needs != "no hmac key")
        key = VECTORS / ("test-hmac.txt" if keyed else "absent")
        monkeypatch.setenv("BERNSTEIN_AUDIT_KEY_PATH", str(key))
        if needs == "trusted key pinned":
            args = [*args, "--signer", str(VECTORS / "trusted-public.pem")]
        code = main(["autofix" if "--finding" in args else "receipt", "verify", *args])
        assert code in (case["right_exit"], case.get("also_right")), case["name"]


def test_a_script_changes_one_word(folder, repo):
    emit = [word if word != "plan.md" else "-" for word in EMIT]
    rereview("review-receipt", "emit", "--pr", PR, *emit, "-w", repo.path, cwd=folder.path)
    result = rereview("review-receipt", "verify", *VERIFY, "-w", repo.path, cwd=folder.path)
    assert "approve" in result.stdout and "not known" in result.stdout
    assert "not bound" in result.stdout
    assert repo.git("status", "--porcelain") == ""


def test_verification_writes_nothing_anywhere(folder, tmp_path):
    folder.emit()
    before, home = folder.snapshot(), tmp_path / "empty"
    home.mkdir()
    result = rereview("receipt", "verify", *VERIFY, cwd=folder.path, env={"HOME": str(home)})
    assert "no audit key" in result.stdout
    assert folder.snapshot() == before and not list(home.iterdir())


def test_eight_first_emits_at_once_end_with_one_key(folder, isolated_user):
    def emit(number):
        args = ("receipt", "emit", "--pr", f"{PR}{number}", *EMIT, "--json")
        return json.loads(rereview(*args, cwd=folder.path).stdout)["signer"]

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(emit, range(8)))) == 1
    public = [".sdd/identity/review-identity-public.pem"]
    assert all(folder.verify(False, public, pr_url=f"{PR}{n}").verified for n in range(8))
    secrets = [path for path in (isolated_user / ".local").rglob("*") if path.is_file()]
    assert [stat.S_IMODE(path.stat().st_mode) for path in secrets] == [0o600, 0o600]


def test_a_mismatch_exits_2_with_a_code_and_harmless_text(folder):
    folder.emit()
    edit_json(folder.receipt(), verdict="\x1b[2Kapprove\n✓ Verified")
    text = rereview("receipt", "verify", *VERIFY, cwd=folder.path, code=2).stdout
    assert text.startswith("✗ Mismatch") and "\x1b" not in text and "\n✓ Verified" not in text
    data = json.loads(
        rereview("receipt", "verify", *VERIFY, "--json", cwd=folder.path, code=2).stdout
    )
    assert (data["verified"], data["verdict"]) == (False, None)
    assert data["error"]["code"] == "bad-signature"


def test_a_journal_is_bound_and_checked(folder, monkeypatch):
    monkeypatch.chdir(folder.path)
    journal = folder.path / "calls.jsonl"
    journal.write_text('{"tool": "edit"}\n{"tool": "test"}\n')
    assert main(["receipt", "emit", "--pr", PR, *EMIT, "--journal", journal.name]) == 0
    journal.write_text('{"tool": "edit"}\r\n{"tool": "test"}', encoding="utf-16")
    assert main(["receipt", "verify", *VERIFY, "--journal", journal.name]) == 0
    journal.write_text('{"tool": "edit"}\n')
    assert main(["receipt", "verify", *VERIFY, "--journal", journal.name]) == 2


@pytest.mark.parametrize(
    "args",
    [
        ("verify", "--pr", PR),
        ("verify", *VERIFY, "--workdir", "absent"),
        ("verify", *VERIFY, "--signer", "issue.md"),
        ("verify", *VERIFY, "--expect-head", "xyz"),
        ("verify", *VERIFY, "--diff", "."),
        ("verify", *VERIFY, "--diff", "-", "--issue", "-"),
        ("verify", *VERIFY, "a-review"),
        ("emit", *EMIT, "--pr", ""),
        ("emit", *EMIT, "--pr", "\udcff"),
        ("emit", *EMIT, "--pr", PR, "--workdir", "absent"),
    ],
)
def test_bad_input_exits_1_and_changes_nothing(folder, monkeypatch, args):
    folder.emit()
    before = folder.snapshot()
    monkeypatch.chdir(folder.path)
    assert main(["receipt", *args]) == 1
    assert folder.snapshot() == before


def test_an_autofix_receipt_states_its_gate(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.path)
    (folder.path / "finding.json").write_text(json.dumps(FINDING._asdict(), indent=2))
    verify = ["autofix", "verify", "--finding", "finding.json"]
    assert main(verify) == 1
    receipt = emit_autofix_receipt(
        folder.path, AutofixBinding(FINDING.hash, "a" * 40, False, "red")
    )
    assert main(verify) == 0
    assert "gate failed" in capsys.readouterr().out
    edit_json(folder.path / path_of(receipt.binding), gate_passed=True)
    assert main(verify) == 2
