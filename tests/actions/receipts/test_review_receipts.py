"""Every verdict yields a receipt, which verifies in place and as a bundle elsewhere."""

import json
import shlex
import sqlite3

import pytest

from rereview.actions.log.ledger import editing, load, save_summary
from rereview.actions.receipts.of_review import (
    export_receipts,
    receipt_comment,
    verify_finding_autofix,
    verify_review,
)
from rereview.actions.review import verdicts
from rereview.actions.review.starting import revise_brief
from rereview.actions.review.verdicts import approve, give_verdict, move
from rereview.commands.main import main
from rereview.workspace.context import Workspace
from rereview.workspace.trust.signers import SHARED_SIGNERS
from rereview_core.errors import Mismatch, NotFound, Refused, Unavailable
from rereview_core.log.events import Draft
from rereview_core.receipts.allowed_signers import signer_line
from rereview_core.receipts.bindings import AutofixBinding, digest
from rereview_core.receipts.comment import MARKER, verify_command
from rereview_core.receipts.issuing import bound_finding
from rereview_core.receipts.journal import journal_head
from tests.planting import plant
from tests.receipt_support import KEY, NAME, PR, RULES, Story, codes, emit_autofix_receipt, outcome
from tests.support import rereview


@pytest.fixture
def story(repo):
    return Story(repo)


def verify(story, **options):
    return verify_review(story.workspace, NAME, **options)[-1]


def record(story, folder, number):
    export_receipts(story.workspace, NAME, folder)
    return json.loads((folder / f"rounds/pass-{number}.json").read_bytes())


def in_store(story, statement):
    with sqlite3.connect(story.workspace.store.path) as connection:
        connection.execute(statement)
    connection.close()


def test_each_verdict_is_the_next_pass(story, tmp_path):
    with pytest.raises(NotFound):
        verify(story)
    story.two_rounds()
    first, second = (report := verify(story)).passes
    assert report.verified and (first.verdict, second.verdict) == ("request_changes", "approve")
    assert [finding["summary"] for finding in first.receipt.binding["findings"]] == ["No cap"]
    assert "not bound" in next(c.reason for c in second.checks if c.name == "tool calls")
    (assessment,) = record(story, tmp_path / "out", 2)["assessments"]
    assert (assessment["assessor"], assessment["transition"]) == ("reviewer", "fixed")
    assert assessment["evidence"][0]["text"] == "wait(min(2**n, 60))"
    resolution = digest((tmp_path / "out/rounds/pass-2.json").read_bytes())
    assert second.receipt.binding["resolution_hash"] == resolution


@pytest.mark.parametrize(
    ("new_review", "subject"), [({}, "review"), ({"pr_url": PR}, "pull request")]
)
def test_the_subject_is_a_pull_request_only_if_there_is_one(repo, new_review, subject):
    story = Story(repo, **new_review)
    story.first_round()
    reasons = [check.reason for _, check in verify(story).every_check() if check.name == "subject"]
    assert reasons == [f"signed for this {subject}"]


def test_a_verdict_whose_receipt_fails_is_not_recorded(story, monkeypatch):
    def fail(*_):
        raise Unavailable("git-failed", "git failed")

    story.submit("wait(1)")
    monkeypatch.setattr(verdicts, "patch_bytes", fail)
    with pytest.raises(Unavailable):
        approve(story.workspace, NAME)
    assert not load(story.workspace, NAME).verdicts


def test_a_bundle_verifies_on_another_machine_and_every_file_in_it_counts(
    story, tmp_path, monkeypatch
):
    story.two_rounds()
    bundle = tmp_path / "bundle"
    exported = story.repo.json("receipt", "export", NAME, bundle)
    assert exported["pr_url"].startswith("rereview://")
    args = shlex.split(exported["verify"])[1:]
    rereview(*args, cwd=bundle, env={"HOME": str(tmp_path)})
    monkeypatch.chdir(bundle)
    for path in [path for path in bundle.rglob("*") if path.is_file()]:
        honest = path.read_bytes()
        path.write_bytes(honest + b"\n- more")
        assert main(args) == 2, path
        path.unlink()
        assert main(args) == (1 if path.parent == bundle else 2), path
        path.write_bytes(honest)


def test_an_export_overwrites_only_an_earlier_export_and_dirties_nothing(story):
    story.two_rounds()
    bundle = story.repo.path / "out"
    export_receipts(story.workspace, NAME, bundle)
    revise_brief(story.workspace, NAME, "Cap it at a second.")
    story.next_approval("wait(1)")
    export_receipts(story.workspace, NAME, bundle)
    assert [path.name for path in (bundle / "rounds").iterdir()] == ["pass-1.json"]
    assert story.repo.git("status", "--porcelain") == ""
    for taken in (story.repo.path, bundle / "issue.md"):
        with pytest.raises(Refused):
            export_receipts(story.workspace, NAME, taken)


@pytest.mark.parametrize(
    ("change", "word"), [({"text": "Another."}, "brief"), ({"rules": "# Raise\n- x"}, "ruleset")]
)
def test_a_changed_brief_or_ruleset_starts_a_chain_that_names_the_old(
    story, tmp_path, change, word
):
    story.two_rounds()
    old_end = verify(story).passes[-1].receipt.anchor
    revise_brief(story.workspace, NAME, **change)
    assert verify(story).verified and "revised" in verify(story).notes[-1]
    story.next_approval("wait(1)")
    old, new = verify_review(story.workspace, NAME)
    assert (len(old.passes), len(new.passes), new.verified) == (2, 1, True)
    receipt = export_receipts(story.workspace, NAME, tmp_path / "out")
    said = rereview(*shlex.split(verify_command(receipt))[1:], cwd=tmp_path / "out").stdout
    assert f"because the {word} changed" in said and old_end in said


def test_a_changed_plan_or_reordered_rules_keep_the_chain(story):
    story.two_rounds()
    revise_brief(story.workspace, NAME, plan="New.", rules=RULES + "\n- Sleeps in tests\n")
    story.next_approval("wait(1)")
    assert [one.number for one in verify(story).passes] == [1, 2, 3]


def test_the_record_admits_self_reviews_overrides_and_unread_files(story):
    story.repo.write({"logo.png": b"\0\1", "caf\udce9.bin": b"\0"})
    story.repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    (story.repo.path / "vendor").mkdir()
    story.submit("wait(1)", worker="reviewer")
    move(story.workspace, NAME, "approved", force=True, reason="in a hurry")
    story.submit("wait(2)", worker="reviewer")
    approve(story.workspace, NAME, self_review="nobody else is here")
    report = verify(story)
    assert report.verified
    for words in ("nobody else is here", "override", "logo.png (binary)", "vendor (submodule)"):
        assert words in "\n".join(report.notes)


def test_a_journal_is_checked_against_the_last_pass(story):
    story.submit("wait(1)", journal=('{"tool": "edit"}\n', "calls"))
    approve(story.workspace, NAME)
    honest = verify(story, journal_head=journal_head('{"tool": "edit"}', "calls"))
    assert outcome(honest, "tool calls") == "proved"
    assert codes(verify(story, journal_head=journal_head("{}", "calls"))) == {"journal-differs"}


def test_a_log_that_lost_its_last_receipt_is_a_mismatch(story, tmp_path):
    story.two_rounds()
    in_store(story, "DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)")
    in_store(story, "UPDATE reviews SET events = events - 1")
    assert codes(verify(story)) == {"receipt-missing"}
    with pytest.raises(Mismatch):
        export_receipts(story.workspace, NAME, tmp_path / "out")


@pytest.mark.parametrize("changes", [{"verdict": "request_changes"}, {"pr_url": PR}, {"v": None}])
def test_a_receipt_event_that_lies_never_verifies_as_the_last_word(story, changes):
    story.two_rounds()
    with editing(story.workspace, NAME) as edit:
        data = edit.review.events[-1].data
        plant(edit, Draft("receipt", data | {"receipt": data["receipt"] | changes}))
    # One that is not even well formed is no receipt, so the honest one stands.
    assert verify(story).verified == ("v" in changes)


def test_an_event_whose_signature_fails_is_a_mismatch(story):
    story.first_round()
    in_store(story, "UPDATE events SET signature = zeroblob(64) WHERE seq = 2")
    assert codes(verify(story)) == {"event-altered"}


def test_a_withheld_diff_is_made_again_from_the_commits(story, tmp_path):
    story.two_rounds()
    in_store(story, "DELETE FROM blobs")
    assert outcome(verify(story), "diff") == "proved"
    export_receipts(story.workspace, NAME, tmp_path / "out")
    story.repo.git("apply", "--check", "--reverse", tmp_path / "out/pr.diff")


def test_verdicts_given_apart_leave_one_chain_and_name_the_other(story, repo, tmp_path):
    story.submit("wait(1)")
    here = story.workspace
    there = Workspace(here.repository._replace(store_folder=tmp_path / "store"), here.home, "ci")

    def copy(source, target, known):
        with target.store.transaction():
            for event in load(source, NAME).events[known:]:
                target.store.append(event)
            save_summary(target, load(source, NAME))

    shared = len(load(here, NAME).events)
    copy(here, there, 0)
    approve(there, NAME)
    approve(here, NAME)
    copy(there, here, shared)
    report = verify(story)
    assert report.verified and len(report.passes) == 1
    assert "is not in this chain" in report.notes[-1]
    story.submit("wait(2)")
    with editing(here, NAME) as edit:
        give_verdict(edit, edit.review.version(), "approved")
    assert verify(story).verified and len(verify(story).passes) == 2


def test_the_work_under_review_cannot_pin_its_own_signer(repo):
    repo.commit({SHARED_SIGNERS: signer_line("lead", KEY.public)})
    story = Story(repo)
    repo.write({SHARED_SIGNERS: signer_line("worker-1", story.workspace.key.public)})
    story.submit("wait(1)")
    approve(story.workspace, NAME)
    assert codes(verify(story)) == {"untrusted-signer"}
    assert "that the base lacks" in verify(story).notes[-1]
    repo.git("branch", "-f", "main", "HEAD")
    assert codes(verify(story)) == {"untrusted-signer"}
    repo.run("trust", "add", "reviewer", "--local")
    repo.run("receipt", "verify", NAME)


def test_the_comment_is_a_verdict_and_a_command_and_no_more(repo):
    story = Story(repo, pr_url=PR)
    story.first_round()
    text, receipt = receipt_comment(story.workspace, NAME)
    assert text.startswith(MARKER) and "request_changes" in text and f"--chain --pr {PR}" in text
    assert receipt.binding["repo"] == "acme/widgets"
    for private in ("No cap", receipt.as_json()["signature"], "PUBLIC KEY"):
        assert private not in text


def test_an_autofix_is_verified_by_its_findings_label(story):
    story.first_round()
    finding = bound_finding(load(story.workspace, NAME).finding("F1"))
    emit_autofix_receipt(story.repo.path, AutofixBinding(finding.hash, "a" * 40, True, "green"))
    assert verify_finding_autofix(story.workspace, NAME, "F1").passes[0].verdict == "gate passed"
    assert "gate passed" in story.repo.run("autofix", "verify", NAME, "F1").stdout
