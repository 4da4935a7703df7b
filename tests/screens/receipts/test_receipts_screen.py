import pytest

from rereview.actions.review.findings import raise_finding
from rereview.actions.review.starting import revise_brief
from rereview.actions.review.verdicts import reject
from rereview.screens.receipts.screen import ReceiptsScreen
from rereview.workspace.trust.signers import own_signers_path
from rereview_core.log.drafts import NewFinding
from rereview_core.receipts.allowed_signers import signer_line
from rereview_core.receipts.comment import MARKER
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
