import pytest

from rereview.actions.receipts.of_review import export_receipts
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.requirements import require
from rereview.actions.review.starting import revise_brief
from rereview.actions.review.verdicts import approve, reject
from rereview.screens.receipts.screen import ReceiptsScreen
from rereview.workspace.trust.signers import own_signers_path
from rereview_core.log.drafts import NewFinding
from rereview_core.receipts.allowed_signers import signer_line
from rereview_core.receipts.comment import MARKER
from rereview_core.review.anchors import Anchor
from tests.receipt_support import KEY, NAME, Story
from tests.screens.driving import driving


@pytest.fixture
def story(repo):
    return Story(repo)


def receipts(story, size=(160, 48)):
    return driving(lambda: ReceiptsScreen(story.workspace, NAME), size)


async def test_shows_every_chain_pass_by_pass_and_exports_the_last(story, tmp_path):
    story.two_rounds()
    revise_brief(story.workspace, NAME, "Cap it at a second.")
    story.next_approval("wait(1)")
    async with receipts(story) as ui:
        assert "✓ Verified" in ui.text and "Chain 2 · current" in ui.text
        assert "because the brief changed" in ui.words and "? signer not known" in ui.words
        await ui.keys("k", "k")
        assert "F1 No cap" in ui.words and "✓ signature nothing was changed" in ui.words
        await ui.keys("y")
        assert ui.app.clipboard.startswith(MARKER)
        await ui.keys("e", "enter")
        assert "receipt verify --chain" in ui.words
    assert (tmp_path / f"{NAME}-receipts/issue.md").read_text() == "Cap it at a second."


async def test_follows_the_store_and_leads_with_what_failed_on_a_small_screen(story):
    story.submit("wait(1)")
    async with receipts(story, (80, 24)) as ui:
        await ui.keys("j", "e", "tab", "j")
        assert "no receipt yet" in ui.words and "export" not in ui.text
        raise_finding(story.workspace, NAME, NewFinding("list[int] [/x] \x1b[8m"))
        reject(story.workspace, NAME)
        await ui.sees("✓ Verified")
        await ui.keys("G")
        assert "list[int] [/x] ␛[8m" in ui.words
        pins = own_signers_path(story.workspace.repository.store_folder)
        pins.write_text(signer_line("lead", KEY.public))
        await ui.keys("g", "r")
        assert "✗ Mismatch" in ui.text and "Pass 1 ✗ signer" in ui.words


async def test_weak_evidence_and_requirements_lead_and_travel_with_the_bundle(story, tmp_path):
    story.first_round()
    require(story.workspace, NAME, ["Cap [b]it[/b]", "Log each try"])
    story.submit("wait(60)")
    for label, decision in {
        "F1": Decision("fixed", "reviewer", runs=["true"], typed=["true"]),
        "F2": Decision("met", "reviewer", [Anchor("retry.py", 1, 1)]),
        "F3": Decision("waived", "reviewer", note="Later."),
    }.items():
        assess(story.workspace, NAME, [label], decision)
    approve(story.workspace, NAME)
    async with receipts(story, (100, 30)) as ui:
        assert "Weak evidence ! F1 `true` passed" in ui.words
        assert "1 of 2 requirements met, 1 waived met F2 Cap [b]it[/b] waived F3" in ui.words
    export_receipts(story.workspace, NAME, tmp_path / "bundle")
    said = story.repo.run("receipt", "verify", tmp_path / "bundle").stdout
    assert "weak evidence for F1" in said and "F3 Log each try" in said
