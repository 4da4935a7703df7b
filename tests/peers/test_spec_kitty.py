"""Reject, reject and approve through the real Spec Kitty, with its own worker in between."""

import os

import pytest

from tests.peers.environments import peer_bin
from tests.peers.spec_kitty_support import OFFLINE, REQUIREMENT, RealMission

pytestmark = pytest.mark.peer

UNCAPPED = "def backoff(n):\n    return 2 ** n\n"
CAPPED = "def backoff(n):\n    return min(2 ** n, 60)\n"
FINISHED = CAPPED + "\n\ndef retries(status):\n    return status >= 500\n"


@pytest.fixture
def mission(request, tmp_path, monkeypatch):
    folder = peer_bin(REQUIREMENT)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{folder}")
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)
    return RealMission(tmp_path / "project", folder, request.param)


@pytest.mark.parametrize("mission", ["single_branch", "coord"], indirect=True)
def test_three_rounds_through_spec_kitty(mission):
    name, root, checkout = mission.name, mission.repo, mission.checkout
    decided = ("--assessor", "reviewer")
    mission.implement()
    mission.hand_in(UNCAPPED)

    root.run("finding", "add", name, "The delay has no cap", "--at", "src/retry.py:2")
    root.run("finding", "add", name, "Client errors are retried", "--body", "MARK-ROUND-1")
    rejected = root.run("reject", name)
    assert "makes commits" in rejected.stderr and "⚠" not in rejected.stderr
    assert root.json("show", name)["lane"] == mission.lane() == "planned"
    assert "The delay has no cap" in mission.implement()
    mission.hand_in(CAPPED)

    # Someone else holds the claim this time, and we work from the lane's worktree.
    mission.agent("tasks", "move-task", "WP01", "--to", "in_review", "--agent", "reviewer-2")
    assert "+    return min(2 ** n, 60)" in checkout.run("diff", name, "v1", "v2").stdout
    checkout.run("assess", name, "F1", "fixed", *decided, "--cite", "src/retry.py:2")
    checkout.run("assess", name, "F2", "still-open", *decided, "--note", "Not touched")
    checkout.run("finding", "add", name, "The cap is not documented", "--severity", "minor")
    assert "⚠" not in checkout.run("reject", name, "--to", "in_progress").stderr
    assert checkout.json("writeback", name)["written"] is False
    prompt = mission.implement()
    assert "MARK-ROUND-1" in prompt and "The cap is not documented" in prompt
    assert "The delay has no cap" not in prompt
    mission.hand_in(FINISHED)

    root.run("confirm", name, *decided)
    root.run("assess", name, "F2", "fixed", *decided, "--cite", "src/retry.py:5-6")
    root.run("assess", name, "F3", "waived", *decided, "--note", "The number speaks for itself")
    assert "⚠" not in root.run("approve", name).stderr

    shown = root.json("show", name)
    assert shown["lane"] == mission.lane() == "approved" and shown["warnings"] == []
    verdicts = [round_["verdict"] for round_ in shown["rounds"]]
    assert verdicts == ["changes_requested", "changes_requested", "approved"]
    assert [len(shown[key]) for key in ("versions", "findings", "overrides")] == [3, 3, 0]
    assert "kitty-specs" not in root.run("diff", name).stdout
    assert [entry["feedback"] for entry in root.json("audit")["rejections"]] == ["ok", "ok"]
    assert checkout.json("gate", name)["open"]
