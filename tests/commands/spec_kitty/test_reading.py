import json
import shutil
import subprocess
import sys

import pytest

from rereview.actions.doctor.checking import doctor
from rereview.actions.handoff.audit import audit
from rereview.actions.handoff.prompting import hand_off
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.listing import change_mark, list_reviews, review_of_this_branch
from rereview.actions.review.starting import start_review
from rereview.workspace.context import Workspace
from rereview_core.errors import NotFound, Refused
from rereview_core.handoff.prompt import Request
from rereview_core.imports import markdown
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor
from rereview_core.review.summary import summarise
from tests.commands.spec_kitty.missions import (
    MISSION,
    NAME,
    ONE_ISSUE,
    TWO_ISSUES,
    Mission,
    record,
    write,
)
from tests.support import SHARED, Repo, needs_shared, rereview

CAPPED = "def backoff(n):\n    return min(2 ** n, 60)\n"


def codes(workspace, name=NAME):
    return [warning.code for warning in warnings_for(workspace, load(workspace, name))]


def prompt_of(workspace):
    return hand_off(workspace, NAME, Request("worker-1"))[1].text


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def second_version(repo, mission):
    mission.reject(TWO_ISSUES)
    repo.commit({"src/retry.py": CAPPED})
    mission.hand_in()
    repo.commit()


def test_a_package_is_a_review_with_versions_rounds_and_findings(repo, mission):
    second_version(repo, mission)
    shown = repo.json("show", NAME.lower())
    assert (shown["id"], shown["lane"], shown["warnings"]) == (NAME, "for_review", [])
    assert [version["label"] for version in shown["versions"]] == ["v1", "v2"]
    pointer = shown["rounds"][0]["pointer"]
    assert pointer == f"review-cycle://{MISSION}/WP01-retry/review-cycle-1.md"
    assert "MARK-ROUND-1" in repo.run("show", pointer).stdout
    first, second = shown["findings"]
    assert first["location"]["status"] == "changed" and second["needs_assessment"]
    for versions in ((), ("v1", "v2")):
        assert [f["path"] for f in repo.json("diff", NAME, *versions)["files"]] == ["src/retry.py"]
    assert repo.git("status", "--porcelain") == ""


def test_another_packages_files_are_named_and_not_shown(repo, mission, workspace):
    mission.add("WP02", front="owned_files: ['docs/**']\n").reject(ONE_ISSUE)
    repo.commit({"docs/a.md": "Theirs\n", "stray.py": "x = 1\n"})
    mission.hand_in()
    repo.commit()
    assert [f["path"] for f in repo.json("diff", NAME)["files"]] == ["src/retry.py", "stray.py"]
    assert load(workspace, NAME).version().work.left_out == (("docs/a.md", "owned by WP02"),)


def test_without_git_the_handoff_holds_every_round_and_no_file_changes(tmp_path):
    root = tmp_path / "plain"
    Mission(root).add().hand_in().reject(TWO_ISSUES).hand_in().reject(ONE_ISSUE)
    before = files_under(root)
    for words in (("list",), ("audit",), ("log", NAME), ("show", NAME)):
        assert NAME in rereview(*words, cwd=root / "kitty-specs").stdout
    prompt = rereview("handoff", NAME, "--worker", "worker-1", cwd=root).stdout
    assert "MARK-ROUND-1" in prompt and "MARK-ROUND-2" in prompt and "move-task WP01" in prompt
    assert rereview("drift", NAME, "--worker", "worker-1", cwd=root).returncode == 0
    assert files_under(root) == before
    assert load(Workspace.open(root), NAME).lane == "planned"


def test_a_project_may_be_a_folder_of_a_larger_repository(repo):
    mission = Mission(repo.path / "part").add().move("claimed", "in_progress")
    repo.commit()
    repo.commit({"part/a.py": "x = 1\n"})
    mission.move("for_review")
    repo.commit()
    assert [f["path"] for f in Repo(repo.path / "part").json("diff", NAME)["files"]] == [
        "part/a.py"
    ]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_package_that_nobody_claimed_can_be_submitted(repo, is_committed):
    Mission(repo.path).add()
    base = repo.commit() if is_committed else repo.git("rev-parse", "HEAD")
    (repo.commit if is_committed else repo.write)({"src/retry.py": CAPPED})
    repo.run("submit", NAME)
    assert load(Workspace.open(repo.path), NAME).version().work.base == base
    assert "min(2 ** n" in repo.run("diff", NAME).stdout


def test_what_was_stored_outlasts_the_files_and_the_splitter(repo, mission, workspace, monkeypatch):
    second_version(repo, mission)
    cite = Anchor("src/retry.py", 2, 2)
    stored = assess(workspace, NAME, ["F1"], Decision("fixed", "reviewer", [cite])).review
    with monkeypatch.context() as patch:
        patch.setattr(markdown, "split_markdown", lambda *_, **__: [])
        assert load(workspace, NAME).events == stored.events
    mission.reject(ONE_ISSUE)
    write(mission.folder / "tasks/WP01-retry.md", "Never retry a 4xx.\n")
    assert "MARK-ROUND-2" in prompt_of(workspace)
    shutil.rmtree(repo.path / "kitty-specs")
    repo.git("gc", "-q", "--prune=now")
    review = load(workspace, NAME)
    assert [f.state for f in review.findings.values()] == ["fixed", "open", "open"]
    assert (review.lane, review.brief.label) == ("planned", "r2")
    assert "min(2 ** n" in repo.run("diff", NAME, "v1", "v2").stdout
    assert [w.code for w in list_reviews(workspace)[0].warnings] == ["log-unreachable"]
    assert [problem.code for problem in audit(workspace).problems] == ["log-unreachable"]


def test_the_doctor_pins_a_stored_packages_versions_again(repo, mission, workspace):
    prompt_of(workspace)
    assert doctor(workspace).problems == []
    head = load(workspace, NAME).version().work.head
    repo.git("update-ref", "-d", f"refs/rereview/pins/{head}")
    assert [problem.code for problem in doctor(workspace, repair=True).repaired] == ["pin-missing"]
    repo.git("gc", "-q", "--prune=now")
    assert doctor(workspace).problems == []


def test_a_record_that_changes_or_goes_is_noticed_and_loses_nothing(mission, workspace):
    mission.reject(TWO_ISSUES)
    prompt_of(workspace)
    write(mission.record_path(1), record(ONE_ISSUE))
    assert "record-edited" in codes(workspace)
    assert all(mark in prompt_of(workspace) for mark in ("MARK-ROUND-1", "MARK-ROUND-2"))
    mission.record_path(1).unlink()
    assert "record-missing" in codes(workspace) and "MARK-ROUND-1" in prompt_of(workspace)
    assert "MARK-ROUND-1" in audit(workspace).failed[0].text
    assert len(load(workspace, NAME).findings) == 3 and not mission.record_path(1).exists()


def test_the_same_feedback_again_is_a_round_and_no_new_finding(mission, workspace):
    mission.reject(TWO_ISSUES).hand_in().reject(TWO_ISSUES)
    review = load(workspace, NAME)
    assert (len(review.verdicts), len(review.findings)) == (2, 2)


def test_its_approval_closes_its_own_findings_and_never_ours(mission, workspace):
    mission.reject(TWO_ISSUES).hand_in()
    raise_finding(workspace, NAME, NewFinding("Ours"))
    mission.approve()
    review = load(workspace, NAME)
    assert [finding.title for finding in review.open_findings] == ["Ours"]
    assert review.finding("F1").closing.assessor == "reviewer-2"
    assert list_reviews(workspace)[0].flag == "stale"


def test_a_marker_is_flagged_with_the_round_that_is_served_instead(repo, mission):
    mission.reject(TWO_ISSUES).hand_in()
    result = {"verdict": "changes_requested", "reference": "The token is logged."}
    mission.move("in_review", "in_progress", review_ref="review:WP01", review_result=result)
    first, second = repo.json("audit", code=3)["rejections"]
    assert (first["feedback"], second["feedback"]) == ("ok", "no-pointer")
    assert second["served_instead"] == first["pointer"]
    assert "│ The token is logged." in repo.run("audit", "--failed", code=3).stdout
    handed = repo.json("handoff", NAME, "--worker", "worker-1", code=3)
    assert [warning["code"] for warning in handed["warnings"]] == ["no-pointer", "stale-handoff"]
    assert "The token is logged." in handed["prompt"]


@pytest.mark.parametrize(("minute", "is_found"), [("09:04", True), ("09:01", False)])
def test_a_record_that_no_row_points_to_belongs_to_the_review_it_was_written_in(
    mission, workspace, minute, is_found
):
    write(mission.record_path(1), record(ONE_ISSUE).replace("09:00", minute))
    mission.move("in_review", "in_progress")
    assert codes(workspace) == ["no-pointer"]
    assert ("MARK-ROUND-2" in prompt_of(workspace)) == is_found


def test_old_references_are_followed_but_never_out_of_the_project(
    repo, mission, workspace, tmp_path
):
    write(repo.path / ".git/spec-kitty/feedback/m/WP01/a.md", "Old form.")
    write(repo.path / "notes.md", "A path.")
    write(tmp_path / "private.md", "PRIVATE")
    linked = mission.keep("")
    mission.record_path(1).unlink()
    mission.record_path(1).symlink_to(tmp_path / "private.md")
    refs = ["feedback://m/WP01/a.md", "notes.md", "../private.md", linked, "no\0file"]
    for ref in refs:
        mission.move("in_review", "planned", review_ref=ref).hand_in()
    assert [(r.feedback, r.text) for r in audit(workspace).rejections] == [
        ("ok", "Old form."),
        ("ok", "A path."),
        ("record-unreadable", ""),
        ("record-unreadable", ""),
        ("record-missing", ""),
    ]


def test_a_bad_line_or_file_is_named_and_hides_nothing(repo, mission, workspace):
    mission.add("WP02")
    lines = mission.log.read_text().split("\n")
    mission.log.write_text("\n".join([lines[0], "<<<<<<< HEAD", *lines[1:]]))
    write(mission.folder / "meta.json", "{\n,")
    (mission.folder / "tasks/WP02-retry.md").write_bytes(b"caf\xe9")
    listed = repo.run("list", "--json")
    assert {r["lane"] for r in json.loads(listed.stdout)["reviews"]} == {"planned", "for_review"}
    for place in ("status.events.jsonl, line 2,", "meta.json, line 2,", "WP02-retry.md, line 1,"):
        assert listed.stderr.count(place) == 1
    assert len(audit(workspace).problems) == 2


def test_an_emptied_log_does_not_pass_for_a_new_mission(mission, workspace):
    mission.log.write_text("")
    assert codes(workspace) == ["log-unreachable"]


def test_the_log_comes_from_the_worktree_then_the_branch_and_is_then_unreachable(repo):
    branch, coord = f"kitty/mission-{MISSION}", repo.path / f".worktrees/{MISSION}-coord"
    lane = Repo(repo.path / f".worktrees/{MISSION}-lane-a")
    repo.commit({".gitignore": ".worktrees/\n"})
    repo.git("worktree", "add", "-q", "-b", branch, coord)
    mission = Mission(repo.path, coord).add()
    write(mission.folder / "meta.json", json.dumps({"coordination_branch": branch}))
    write(mission.folder / "lanes.json", '{"lanes": [{"lane_id": "lane-a", "wp_ids": ["WP01"]}]}')
    start = repo.commit()
    repo.git("worktree", "add", "-q", "-b", f"{branch}-lane-a", lane.path)
    mission.move("claimed", policy_metadata={"lane_head": start})
    head = lane.commit({"src/retry.py": CAPPED})
    mission.move("in_progress", "for_review", policy_metadata={"lane_head": head}).reject(ONE_ISSUE)
    Repo(coord).commit()
    stale = Mission(lane.path).record_path(1)
    write(stale, record("STALE"))
    workspace = Workspace.open(lane.path)
    assert review_of_this_branch(workspace) == NAME
    for place in ("the coordination worktree", f"the branch {branch}"):
        review, (rejection,) = load(workspace, NAME), audit(workspace).rejections
        assert (review.lane, review.version().work.head) == ("planned", head)
        assert (rejection.feedback, rejection.log, rejection.text) == (
            "ok",
            place,
            ONE_ISSUE.strip(),
        )
        if coord.exists():
            repo.git("worktree", "remove", coord)
    repo.git("branch", "-D", branch)
    (line,) = list_reviews(workspace)
    assert (line.flag, [warning.code for warning in line.warnings]) == ("unknown", codes(workspace))
    handed = lane.json("handoff", NAME, "--worker", "worker-1", code=3)
    assert [warning["code"] for warning in handed["warnings"]] == ["log-unreachable"]


def test_names_are_shared_with_our_own_reviews(mission, workspace):
    with pytest.raises(Refused, match="already"):
        start_review(workspace, NAME, "Mine")
    with pytest.raises(NotFound, match=f"Did you mean {NAME}"):
        load(workspace, f"{MISSION}/WP07")
    start_review(workspace, f"{MISSION}/WP02", "Mine")
    mission.add("WP02")
    assert sorted(line.title for line in list_reviews(workspace)) == ["Mine", "Retry uploads"]


def test_a_new_row_changes_the_mark_that_the_app_watches(mission, workspace):
    before = change_mark(workspace)
    assert change_mark(workspace) == before
    mission.move("in_review")
    assert change_mark(workspace) != before


def test_other_repositories_import_nothing_of_spec_kitty(repo):
    repo.run("new", "m/WP01", "--brief", "-", stdin="Mine")
    script = (
        "import sys; from rereview.commands.main import main\n"
        "for words in (['list'], ['show', 'm/WP01'], ['audit'], ['move', 'm/WP01', 'claimed']):\n"
        "    assert main(words) == 0\n"
        "assert not [name for name in sys.modules if 'spec_kitty' in name or 'yaml' in name]"
    )
    subprocess.run([sys.executable, "-c", script], cwd=repo.path, check=True, capture_output=True)


@needs_shared
def test_real_missions_agree_with_spec_kitty():
    folder = SHARED / "data/spec-kitty"
    expected, workspace = json.loads((folder / "expected.json").read_text()), Workspace.open(folder)
    lines = list_reviews(workspace)
    assert {line.name: line.lane for line in lines} == expected["lanes"]
    found = audit(workspace)
    assert {f"{r.review} {r.event}": r.feedback for r in found.rejections} == expected["rejections"]
    assert not found.problems
    for line in (line for line in lines if line.rounds > 1 or line.flag):
        whole = summarise(load(workspace, line.name))
        assert whole[:3] + whole[6:10] == line[:3] + line[6:10]
        assert line.lane not in ("approved", "done") or not (line.open_findings or line.warnings)
