"""Reject, reject and approve through the real Spec Kitty, with its own worker in between."""

import json
import os
import random
import subprocess

import pytest

from rereview_core.spec_kitty.packages import read_package
from rereview_core.spec_kitty.rows import read_log
from tests.commands.spec_kitty.missions import row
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
    rejected = root.run("reject", name, "--to", "in_progress")
    assert "makes commits" in rejected.stderr and "⚠" not in rejected.stderr
    assert root.json("show", name)["lane"] == mission.lane() == "in_progress"
    mission.hand_in(CAPPED, subtasks_open=False)

    # Someone else holds the claim this time, and we work from the lane's worktree.
    mission.agent("tasks", "move-task", "WP01", "--to", "in_review", "--agent", "reviewer-2")
    assert "+    return min(2 ** n, 60)" in checkout.run("diff", name, "v1", "v2").stdout
    checkout.run("assess", name, "F1", "fixed", *decided, "--cite", "src/retry.py:2")
    checkout.run("assess", name, "F2", "still-open", *decided, "--note", "Not touched")
    checkout.run("finding", "add", name, "The cap is not documented", "--severity", "minor")
    assert "⚠" not in checkout.run("reject", name).stderr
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


def test_tangled_logs_end_in_the_lanes_that_its_own_reducer_gives():
    chance, rows = random.Random(6), []
    lanes = ("planned", "in_progress", "for_review", "in_review", "in_review", "approved", "done")
    for number in range(12_000):
        fields = {
            "at": row(chance.randrange(5), "", "")["at"],
            "actor": chance.choice(("worker-1", "worker-1", "migration:backfill")),
            "force": chance.random() < 0.15,
            "review_ref": chance.choice((None, "action-review-claim")),
            "mission_slug": "m",
            "execution_mode": "worktree",
        }
        rows.append(row(number, *chance.choices(lanes, k=2), f"WP{number // 6}", **fields))
    script = (
        "import json, sys; from spec_kitty_events.diary import reduce\n"
        "rows = json.load(sys.stdin)\n"
        "states = (reduce(rows[n : n + 6]).work_packages for n in range(0, len(rows), 6))\n"
        "print(json.dumps({key: state[key]['lane'] for state in states for key in state}))"
    )
    command = [peer_bin(REQUIREMENT) / "python", "-c", script]
    theirs = json.loads(subprocess.check_output(command, input=json.dumps(rows), text=True))
    log = read_log("\n".join(map(json.dumps, rows)).encode())
    assert {key: read_package("m", key, "", log.rows[key]).lane for key in log.rows} == theirs
