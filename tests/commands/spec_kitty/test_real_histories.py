"""What Spec Kitty's own repository holds: shared branches, squashes, repeats and workers' notes."""

import pytest

from tests.commands.spec_kitty.missions import MISSION, NAME, TWO_ISSUES, Mission
from tests.reviewing import Cli


def squashed(repo, others):
    """One commit with the whole mission: one file of WP01's, and so many of WP02's."""
    mission = Mission(repo.path).add(front="owned_files: [src/retry.py]\n")
    mission.add("WP02", front="owned_files: [lib/]\n").hand_in().reject(TWO_ISSUES).hand_in()
    files = {f"lib/{number}.py": f"n = {number}\n" for number in range(others)}
    repo.commit({"src/retry.py": "def backoff(n):\n    return 2 ** n\n", **files})
    return Cli(repo)


def test_another_packages_files_are_named_and_can_be_shown(repo):
    cli = squashed(repo, 1)
    plain = cli("diff", NAME)
    assert "lib/0.py is out of scope: WP02 owns it" in plain.stderr and "lib/" not in plain.stdout
    assert "+n = 0" in cli("diff", NAME, "--out-of-scope").stdout


@pytest.mark.parametrize(("others", "guess"), [(1, False), (3, True)])
def test_a_version_from_a_squash_that_is_mostly_others_is_called_a_guess(repo, others, guess):
    shown = squashed(repo, others).json("show", NAME)
    assert any("v1 is only a guess" in n and "3 of the 4" in n for n in shown["notices"]) == guess


def test_list_and_show_agree_on_the_version(repo):
    cli = squashed(repo, 1)
    for _ in ("as read", "as stored"):
        listed = {row["id"]: row["version"] for row in cli.json("list")["reviews"]}
        assert listed == {NAME: "v1", f"{MISSION}/WP02": None}
        assert cli.json("show", NAME)["versions"][-1]["label"] == "v1"
        cli("finding", "add", NAME, "Ours")


def test_a_missing_object_costs_only_the_diff(repo):
    cli = squashed(repo, 1)
    tree = repo.git("rev-parse", "HEAD:src")
    (repo.path / ".git/objects" / tree[:2] / tree[2:]).unlink()
    shown = cli.json("show", NAME)
    assert (len(shown["findings"]), shown["brief"]["text"]) == (2, "Retry uploads.")
    assert "There is no version" in shown["notices"][0] and "git cannot" in shown["notices"][0]
    assert cli.json("list")["reviews"][-1]["version"] is None


def test_a_record_that_is_rejected_twice_gives_its_findings_once(repo):
    mission = Mission(repo.path).add().hand_in().reject(TWO_ISSUES)
    pointer = mission.rows()[-1]["review_ref"]
    mission.hand_in().approve().move("planned", review_ref=pointer, force=True)
    findings = Cli(repo).json("show", NAME)["findings"]
    assert [(f["label"], f["open"]) for f in findings] == [("F1", True), ("F2", True)]


@pytest.mark.parametrize(
    ("lanes", "actor", "findings"),
    [
        (("in_progress", "planned"), "worker-1", 0),
        (("in_progress", "planned"), "reviewer-2", 1),
        (("in_progress", "for_review", "in_progress", "planned"), "worker-1", 1),
    ],
)
def test_a_workers_own_note_is_no_finding(repo, lanes, actor, findings):
    Mission(repo.path).add().move("claimed", *lanes, actor=actor, reason="Start on a new base.")
    assert len(Cli(repo).json("show", NAME)["findings"]) == findings
