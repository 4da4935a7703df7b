import shutil
import subprocess

import pytest

from rereview.commands.main import main
from rereview.workspace.git.command import Git
from rereview.workspace.trust.signers import SHARED_SIGNERS, signers_at
from rereview_core.receipts.allowed_signers import signer_line
from rereview_core.receipts.public_keys import fingerprint
from tests.receipt_support import EMIT, KEY, OTHER_KEY, PR, VERIFY, Folder


@pytest.fixture
def folder(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    return Folder(repo.path)


@pytest.mark.parametrize("scope", [[], ["--local"]])
def test_once_a_signer_is_pinned_another_is_a_mismatch(folder, scope):
    verify = ["receipt", "verify", *VERIFY]
    assert main(["receipt", "emit", "--pr", PR, *EMIT]) == 0
    assert main(["trust", "add", "key.pub", *scope]) == 0
    assert main(verify) == 2
    assert main(["trust", "add", "reviewer", *scope]) == 0
    assert main(verify) == 0
    assert main(["trust", "remove", "reviewer", *scope]) == 0
    assert main(verify) == 2
    assert main(["trust", "remove", fingerprint(KEY.public), *scope]) == 0
    assert main(verify) == 0
    assert main(["trust", "remove", "reviewer", *scope]) == 1


@pytest.mark.parametrize("form", ["pem", "openssh"])
def test_the_exported_key_is_the_signers(folder, repo, form):
    repo.write({"mine": repo.run("trust", "--export", form).stdout})
    assert main(["receipt", "emit", "--pr", PR, *EMIT]) == 0
    assert folder.verify(signer_files=["mine"]).verified


def test_editing_keeps_comments_and_skips_repeats(folder, repo):
    repo.write({SHARED_SIGNERS: "# The team"})
    for _ in range(2):
        assert main(["trust", "add", "ci", "key.pub"]) == 0
    expected = f"# The team\n{signer_line('ci', KEY.public)}\n"
    assert (repo.path / SHARED_SIGNERS).read_text() == expected
    assert [signer["name"] for signer in repo.json("trust")["signers"]] == ["ci"]


def test_a_bundle_cannot_add_to_the_verifiers_signers(folder, tmp_path):
    assert main(["trust", "add", "key.pub"]) == 0
    bundle = Folder(tmp_path / "bundle")
    bundle.emit(key=OTHER_KEY)
    (bundle.path / ".rereview").mkdir()
    (bundle.path / SHARED_SIGNERS).write_text(signer_line("ci", OTHER_KEY.public))
    assert bundle.verify().failure.code == "untrusted-signer"


def test_a_review_takes_its_signers_from_the_base(repo, tmp_path):
    base = repo.commit({SHARED_SIGNERS: signer_line("reviewer", KEY.public)})
    repo.commit({SHARED_SIGNERS: signer_line("worker-1", OTHER_KEY.public)})
    assert [s.name for s in signers_at(Git(repo.path), base, tmp_path)] == ["reviewer"]
    (tmp_path / "allowed_signers").write_text(signer_line("ci", OTHER_KEY.public))
    assert [s.name for s in signers_at(Git(repo.path), base, tmp_path)] == ["reviewer", "ci"]


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="OpenSSH is not installed")
def test_openssh_accepts_the_file_and_agrees_on_the_fingerprint(folder, repo):
    def keygen(*args, stdin=b""):
        done = subprocess.run(["ssh-keygen", *args], input=stdin, capture_output=True, check=True)
        return done.stdout.decode()

    keygen("-q", "-t", "ed25519", "-N", "", "-f", "id")
    (added,) = repo.json("trust", "add", "ci", "id.pub")["pinned"]
    repo.write({"sig": keygen("-Y", "sign", "-n", "rereview", "-f", "id", stdin=b"text")})
    check = ("-Y", "verify", "-n", "rereview", "-f", SHARED_SIGNERS, "-I", "ci", "-s", "sig")
    assert added["fingerprint"] in keygen(*check, stdin=b"text")
