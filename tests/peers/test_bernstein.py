"""Each tool verifies what the other wrote. Both find the same audit key in the test's home."""

import random

import pytest

from rereview.actions.receipts.of_review import export_receipts
from rereview.actions.review.starting import revise_brief
from rereview_core.receipts.bindings import AutofixBinding
from rereview_core.receipts.layout import PUBLIC_KEY
from rereview_core.receipts.ruleset import parse_ruleset
from tests.peers.bernstein_support import bernstein, bernstein_library
from tests.receipt_support import (
    EMIT,
    FINDING,
    NAME,
    OTHER_PR,
    PR,
    RULES,
    VERIFY,
    Folder,
    Story,
    emit_autofix_receipt,
    outcome,
)
from tests.support import rereview

pytestmark = pytest.mark.peer


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_bernstein_verifies_our_receipt_even_if_repeated_and_after_a_crash(folder):
    for _ in range(3):
        rereview("receipt", "emit", "--pr", PR, *EMIT, cwd=folder.path)
    folder.rows.write_bytes(folder.rows.read_bytes() + b'{"actor":"bern')
    rereview("receipt", "emit", "--pr", OTHER_PR, *EMIT, cwd=folder.path)
    bernstein("verify", *VERIFY, cwd=folder.path)
    bernstein("verify", *VERIFY, "--diff", "plan.md", cwd=folder.path, code=2)


def test_both_append_to_one_spine_under_bernsteins_key(folder):
    bernstein("emit", "--pr", PR, *EMIT, cwd=folder.path)
    rereview("receipt", "emit", "--pr", OTHER_PR, *EMIT, cwd=folder.path)
    bernstein("emit", "--pr", f"{PR}0", *EMIT, cwd=folder.path)
    for pr_url in (PR, OTHER_PR, f"{PR}0"):
        report = folder.verify(signer_files=[PUBLIC_KEY], pr_url=pr_url)
        assert report.verified and outcome(report, "HMAC tags") == "proved"
    bernstein("verify", *VERIFY, "--pr", OTHER_PR, cwd=folder.path)


def test_we_verify_bernsteins_chain(folder):
    finding = FINDING._asdict()
    anchor = bernstein_library("emit_chain", folder.path, pr_url=PR, finding=finding, passes=3)
    report = folder.verify(True, [PUBLIC_KEY], anchor, rules=RULES)
    assert report.verified and len(report.passes) == 3


@pytest.mark.parametrize("restarted", [False, True])
def test_bernstein_verifies_our_exported_chain(repo, tmp_path, restarted):
    story = Story(repo)
    story.two_rounds()
    if restarted:
        revise_brief(story.workspace, NAME, "Cap it at a second.", rules="")
        story.next_approval("wait(1)")
    bundle = tmp_path / "bundle"
    url = export_receipts(story.workspace, NAME, bundle).binding["pr_url"]
    said = bernstein("verify", "--chain", *VERIFY, "--pr", url, "--rules", "rules.md", cwd=bundle)
    assert f"passes  {1 if restarted else 2}" in said


def test_bernstein_verifies_our_autofix_receipt(folder):
    emit_autofix_receipt(folder.path, AutofixBinding(FINDING.hash, "a" * 40, True, "3 passed"))
    result = bernstein_library("verify_autofix", folder.path, finding=FINDING._asdict())
    assert result["ok"], result


def test_ruleset_digests_agree_on_odd_text(folder):
    pieces = ["# Raise", "## guards", "###  GUARD", "####### raise", "# Other", "#", "-", "*", "+"]
    pieces += [
        " ",
        " ",
        "    ",
        "\t",
        "\xa0",
        "\ufeff",
        "\x0c",
        "\x1f",
        "\u2028",
        "é",
        "rule",
        "```",
    ]
    pieces += ["\n"] * 6 + ["\n- ", "\n# raise\n"] * 3
    chance = random.Random(1)
    texts = ["".join(chance.choices(pieces, k=30)) for _ in range(3000)]
    ours = [parse_ruleset(text).digest for text in texts]
    assert ours == bernstein_library("digests", folder.path, texts=texts)
    assert len(set(ours)) > 1000
