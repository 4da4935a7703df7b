"""`receipt verify DIR`: a bundle verifies by itself, outside any repository."""

import shutil

import pytest

from rereview.actions.receipts.of_folder import verify_bundle
from rereview.actions.receipts.of_review import export_receipts
from rereview.actions.review.starting import revise_brief
from rereview.workspace.trust.signers import SHARED_SIGNERS
from rereview_core.receipts.allowed_signers import signer_line
from rereview_core.receipts.layout import REVIEW_RECEIPTS
from tests.receipt_support import KEY, NAME, Story, codes, outcome
from tests.support import Repo


@pytest.fixture
def story(repo):
    story = Story(repo)
    revise_brief(story.workspace, NAME, plan="Cap the delay.")
    story.two_rounds()
    return story


@pytest.fixture
def bundle(story, tmp_path):
    export_receipts(story.workspace, NAME, tmp_path / "away/bundle")
    return tmp_path / "away/bundle"


def test_it_says_whether_the_signer_is_known(story, bundle, tmp_path):
    away, home = Repo(bundle.parent), {"REREVIEW_HOME": str(tmp_path / "unused")}
    ours, theirs = (
        signer_line("reviewer", key) for key in (story.workspace.key.public, KEY.public)
    )
    said = away.run("receipt", "verify", "bundle", env=home).stdout
    assert "✓ Verified" in said and "not known" in said and not (tmp_path / "unused").exists()
    away.write({"ours": ours, "theirs": theirs, f"bundle/{SHARED_SIGNERS}": ours})
    assert "not known" in Repo(bundle).run("receipt", "verify", ".").stdout
    assert (
        "reviewer is pinned" in away.run("receipt", "verify", "bundle/", "--signer", "ours").stdout
    )
    away.write({SHARED_SIGNERS: theirs})
    assert away.json("receipt", "verify", bundle, code=2)["error"]["code"] == "untrusted-signer"
    assert away.json("receipt", "verify", "./none", code=1)["error"]["code"] == "no-receipt"


def test_no_file_of_it_can_be_changed_or_removed(bundle, tmp_path):
    assert outcome(verify_bundle(bundle, here=tmp_path), "plan") == "proved"
    for path in sorted(path for path in bundle.rglob("*") if path.is_file()):
        data = path.read_bytes()
        for damage in (b"## Raise\n- Nothing\n" + data, b"\xff" + data):
            path.write_bytes(damage)
            assert not verify_bundle(bundle, here=tmp_path).verified, path
        path.unlink()
        assert not verify_bundle(bundle, here=tmp_path).verified, path
        path.write_bytes(data)
    shutil.rmtree(bundle / REVIEW_RECEIPTS)
    assert "receipt-missing" in codes(verify_bundle(bundle, here=tmp_path))


def test_a_review_comes_before_a_folder_of_its_name(story, repo):
    export_receipts(story.workspace, NAME, repo.path / NAME)
    assert "earlier_chains" in repo.json("receipt", "verify", NAME)
    assert "earlier_chains" not in repo.json("receipt", "verify", f"./{NAME}")
