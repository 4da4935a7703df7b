import json
import shlex

from tests.reviewing import BRIEF, V1, V2, V3
from tests.support import Repo


def test_three_rounds_through_the_executable_with_the_worker_in_another_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "work", tmp_path / "lane")
    lane = Repo(tmp_path / "lane")
    repo.run("new", "storage/up", "--brief", "-", stdin=BRIEF)

    def hand_off():
        reply = lane.run("handoff", "storage/up", "--worker", "worker-1")
        assert reply.stderr == ""
        return reply.stdout

    def submit_as_told(prompt):
        command = next(row for row in prompt.split("\n") if row.startswith("rereview submit"))
        lane.run(*shlex.split(command)[1:])

    def assess(*words):
        repo.run("assess", "storage/up", *words, "--assessor", "reviewer")

    first = hand_off()
    assert "wait at most 30 seconds" in first and "finding" not in first
    lane.write({"retry.py": V1})
    submit_as_told(first)
    add = ("finding", "add", "storage/up")
    repo.run(*add, "No cap", "--at", "retry.py:5", "--repro", "grep -q 'min(' retry.py")
    repo.run(*add, "No timeout", "--at", "retry.py:10", "--body", "MARK-2 can hang.")
    repo.run("reject", "storage/up")

    second = hand_off()
    for words in ("F1 (major): No cap", "return 2**attempt", "grep -q 'min(' retry.py", "MARK-2"):
        assert words in second
    lane.commit({"retry.py": f"# Uploads.\n{V2}"})
    submit_as_told(second)
    assert "F1 and F2 still need a decision" in repo.run("approve", "storage/up", code=1).stderr
    assess("F1", "fixed", "--run", "grep -q 'min(' retry.py")
    assess("F2", "still-open", "--note", "Untouched.")
    repo.run(*add, "MARK-3 has no test", "--severity", "minor")
    repo.run("reject", "storage/up", "--to", "in_progress")

    third = hand_off()
    assert "No cap" not in third
    for words in ("MARK-2 can hang.", "retry.py:11 in v2", "Untouched.", "MARK-3"):
        assert words in third
    lane.write({"retry.py": f"# Uploads.\n{V3}"})
    submit_as_told(third)
    repo.run("confirm", "storage/up", "--assessor", "reviewer")
    assess("F2", "fixed", "--cite", "retry.py:11")
    assess("F3", "waived", "--note", "Next change.")
    lane.run("gate", "storage/up", code=3)
    repo.run("approve", "storage/up")

    lane.run("gate", "storage/up")
    repo.run("gate", "storage/up", code=3)
    lane.commit()
    repo.run("gate", "storage/up", "--head", "work")
    shown = lane.json("show", "storage/up")
    assert [(r["verdict"], r["pointer"]) for r in shown["rounds"]] == [
        ("changes_requested", "review-cycle://storage/up/review-cycle-1.md"),
        ("changes_requested", "review-cycle://storage/up/review-cycle-2.md"),
        ("approved", None),
    ]
    assert (shown["lane"], shown["warnings"], shown["overrides"]) == ("approved", [], [])
    assert [version["label"] for version in shown["versions"]] == ["v1", "v2", "v3"]
    assert "MARK-3" in lane.run("show", shown["rounds"][1]["pointer"]).stdout
    assert "MARK-3" in (repo.path / ".rereview/cycles/storage/up/review-cycle-2.md").read_text()
    assert repo.git("status", "--porcelain") == lane.git("status", "--porcelain") == ""
    assert not (lane.path / ".rereview").exists()
    assert json.loads(repo.run("--json", "list").stdout)["reviews"][0]["id"] == "storage/up"
