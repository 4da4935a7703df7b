import json
import os

import pytest

from rereview.actions.handoff.drift import find_drift, resume
from rereview.actions.handoff.prompting import hand_off, preview_handoff
from rereview.actions.log.ledger import editing, load
from rereview.actions.review.assessing import Decision, assess, confirm
from rereview.actions.review.findings import Correction, amend_finding, raise_finding
from rereview.actions.review.starting import revise_brief, start_review
from rereview.actions.review.submitting import submit
from rereview.actions.review.verdicts import approve, move, reject
from rereview.workspace.context import Workspace
from rereview_core.handoff.drift.stepping import Retrace
from rereview_core.handoff.prompt import Request, handoff_draft
from rereview_core.log.drafts import NewFinding
from rereview_core.log.moves import Feedback
from tests.support import Repo


class Job:
    """The review `job` on the branch `work`, handed to `agent`."""

    def __init__(self, repo):
        self.repo = repo
        repo.commit({"AGENTS.md": "Run the tests.\n", "a.py": "a = 1\n"})
        repo.git("switch", "-qc", "work")
        repo.commit({"b.py": "b = 1\n"})
        self.ws = Workspace.open(repo.path)
        start_review(self.ws, "job", "Add b.\n")
        self.hand_off()

    def hand_off(self, worker="agent"):
        return hand_off(self.ws, "job", Request(worker))[1]

    def drifted(self, worker="agent"):
        return find_drift(self.ws, load(self.ws, "job"), worker)

    def drift(self, worker="agent"):
        return {item.subject: item for item in self.drifted(worker).items}

    def urgent(self, worker="agent"):
        return {subject for subject, item in self.drift(worker).items() if item.must_act}

    def rejected(self, *titles):
        submit(self.ws, "job")
        for title in titles:
            raise_finding(self.ws, "job", NewFinding(title))
        reject(self.ws, "job")

    def assess(self, label, transition):
        assess(self.ws, "job", [label], Decision(transition, "reviewer", note=f"So: {transition}"))


@pytest.fixture
def job(repo):
    return Job(repo)


def test_a_workers_own_doings_are_news_at_most(job):
    assert job.drift() == {}
    job.repo.commit({"b.py": "b = 2\n"}, "Two")
    job.repo.git("commit", "--amend", "-qm", "Set b to two")
    job.repo.write({"c.py": "c\n"})
    submit(job.ws, "job")
    drift = job.drift()
    assert set(drift) == {"lane", "version", "HEAD", "c.py"} and not job.urgent()
    assert drift["lane"].by == drift["version"].by == "agent"
    assert "Set b to two" in drift["HEAD"].detail
    approve(job.ws, "job")
    assert job.drift()["round"].now == "round 1: approved" and not job.urgent()


def test_a_rejection_must_be_acted_on_until_it_is_resumed(job):
    job.rejected("Too slow")
    assert job.urgent() == {"round", "F1"}
    resumed = resume(job.ws, "job", "Agent")
    text = resumed.prompt.text
    assert text.index("Since your last handoff") < text.index("## F1") < text.index("Add b.")
    assert resumed.review.lane == "in_progress"
    assert job.drift() == {}


def test_each_change_to_a_finding_is_told_for_what_it_is(job):
    job.rejected("One", "Two", "Three", "Four", "Five", "Six")
    job.assess("F1", "waived")
    job.assess("F6", "waived")
    job.hand_off()
    job.assess("F1", "reopened")
    job.assess("F2", "partly-fixed")
    job.assess("F3", "withdrawn")
    amend_finding(job.ws, "job", "F4", Correction(body="Also for empty input."))
    amend_finding(job.ws, "job", "F5", Correction(severity="note", reason="Rare"))
    submit(job.ws, "job")
    confirm(job.ws, "job", "reviewer")
    drift = job.drift()
    assert job.urgent() == {"F1", "F2", "F4"}
    assert (drift["F1"].then, drift["F1"].now) == ("waived, major", "open, major")
    assert drift["F2"].detail == "So: partly-fixed" and drift["F2"].by == "reviewer"
    assert drift["F3"].now == "withdrawn, major"
    assert "+Also for empty input." in drift["F4"].diff
    assert drift["F5"].now == "open, note" and "F6" not in drift


def test_brief_plan_and_rules_each_have_a_diff_and_a_change_undone_is_none(job):
    revise_brief(job.ws, "job", "Add c.\n", plan="First c.\n", rules="No globals.\n")
    drift = job.drift()
    assert {s: d.kind for s, d in drift.items()} == {
        "brief": "brief",
        "plan": "brief",
        "rules": "rules",
    }
    assert drift["brief"].diff.split("\n")[1:] == ["-Add b.", "+Add c."]
    revise_brief(job.ws, "job", "Add b.\n", plan="", rules="")
    assert job.drift() == {}


@pytest.mark.parametrize("lane", ["canceled", "blocked"])
def test_work_that_is_set_aside_stops_the_worker(job, lane):
    move(job.ws, "job", lane, reason="Not needed")
    item = job.drift()["lane"]
    assert (item.then, item.now, item.by, item.detail) == (
        "in_progress",
        lane,
        "reviewer",
        "Not needed",
    )
    assert item.must_act and f"# job is {lane}" in resume(job.ws, "job", "agent").prompt.text


def test_a_send_back_is_a_new_round_with_its_words(job):
    move(job.ws, "job", "planned", Feedback("Use a list."))
    assert job.urgent() == {"round", "F1"} and job.drift()["round"].detail == "Use a list."


def test_work_handed_to_someone_else_and_their_version(job):
    job.hand_off("other")
    submit(job.ws, "job")
    assert job.urgent() == {"worker", "version"} and not job.urgent("other")
    assert "never had a handoff. It was handed to other and agent" in job.drift("x")["handoff"].mend


@pytest.mark.parametrize("ref", ["refs/heads/main", "refs/remotes/origin/main"])
def test_a_moved_base_names_its_commits(job, ref):
    job.repo.git("update-ref", ref, "main")
    job.hand_off()
    tip = job.repo.git("commit-tree", "-p", "main", "-m", "Upstream change", "main^{tree}")
    job.repo.git("update-ref", ref, tip)
    (item,) = job.drift().values()
    assert (item.kind, item.now, item.must_act) == ("base", tip[:10], True)
    assert "Upstream change" in item.detail


def test_commits_on_the_trunk_itself_are_no_moved_base(repo):
    workspace = Workspace.open(repo.path)
    start_review(workspace, "job", "Add b.")
    review, _ = hand_off(workspace, "job", Request("agent"))
    repo.commit({"b.py": "b\n"})
    repo.git("switch", "-qc", "mine")
    items = find_drift(workspace, review, "agent").items
    assert [(item.kind, item.must_act) for item in items] == [("branch", False), ("head", False)]


def test_uncommitted_files_of_every_sort(job):
    odd = os.fsdecode(b"caf\xe9\n[x].py")
    job.repo.write({"a.py": "a = 2\n", "blob.bin": b"\x89PNG\0\1", odd: "1\n", "same.py": "s\n"})
    (job.repo.path / "link").symlink_to("/nowhere")
    job.repo.write({"huge.log": b"x" * (11 << 20)})
    job.hand_off()
    assert job.drift() == {}
    job.repo.git("restore", "a.py")
    job.repo.write({"blob.bin": b"\x89PNG\0\2", odd: "2\n", "b.py": None, "huge.log": b"y"})
    drift = job.drift()
    assert set(drift) == {"a.py", "blob.bin", odd, "b.py", "huge.log"}
    assert drift["a.py"].now == "the uncommitted change is gone" and "-a = 2" in drift["a.py"].diff
    assert drift["b.py"].now == "deleted, uncommitted" and "-b = 1" in drift["b.py"].diff
    assert "+2" in drift[odd].diff and not drift["blob.bin"].diff


def test_file_contents_stay_out_of_the_event_and_its_blobs(job):
    job.repo.write({".env": "TOKEN=MARK\n", **{f"f/{n}.txt": str(n) for n in range(300)}})
    job.hand_off()
    event = load(job.ws, "job").events[-1]
    assert len(event.body) < 1500
    assert not any(b"MARK" in text for text in [event.body, *map(job.ws.store.blob, event.blobs)])


def test_instruction_files_are_configurable_and_read_as_people_save_them(job):
    config = job.ws.repository.store_folder / "config.toml"
    config.write_text('instructions = ["AGENTS.md", "CLAUDE.md", "rules/**/*.md"]\n')
    (job.repo.path / "CLAUDE.md").symlink_to("a.py")
    job.hand_off()
    job.repo.commit({"rules/py/style.md": "Short lines.\n"})
    job.repo.write({"AGENTS.md": "Run the tests.\r\n".encode("utf-16"), "a.py": "a = 3\n"})
    drift = job.drift()
    assert job.urgent() == {"CLAUDE.md", "rules/py/style.md"}
    assert drift["rules/py/style.md"].by == "reviewer" and "+a = 3" in drift["CLAUDE.md"].diff
    config.write_text('instructions = ["../secret"]\n')
    assert "Add b." in job.hand_off().text
    assert "'../secret'" in job.drifted().notices[0]


def test_a_reviewer_in_the_main_checkout_sees_the_workers_worktree(job, tmp_path):
    job.repo.git("switch", "-q", "main")
    job.repo.git("worktree", "add", "-q", tmp_path / "lane", "work")
    lane = Repo(tmp_path / "lane")
    job.repo.write({"reviewers-notes.txt": "x"})
    job.hand_off()
    assert find_drift(Workspace.open(lane.path), load(job.ws, "job"), "agent").items == []
    lane.git("switch", "-qc", "elsewhere")
    assert job.drift()["branch"].now == "elsewhere" and job.urgent() == {"branch"}
    assert str(lane.path) in job.drifted().notices[0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda stood: {},
        lambda stood: {**stood, "head": "--output=x"},
        lambda stood: {**stood, "bases": {"refs/heads/main": 3}},
        lambda stood: {**stood, "instructions": ["AGENTS.md"]},
    ],
)
def test_an_unreadable_standing_leaves_the_logs_drift_and_says_so(job, damage):
    record_handoff_with(job, damage)
    revise_brief(job.ws, "job", "Add c.")
    assert job.urgent() == {"brief"} and "not compared" in job.drifted().notices[0]
    assert not resume(job.ws, "job", "agent").prompt.warnings
    assert job.drifted() == ([], [], [])


def test_lost_commits_and_texts_still_give_then_and_now(job):
    lost = {"head": "1" * 40, "files": "2" * 64, "instructions": {"AGENTS.md": "3" * 64}}
    record_handoff_with(job, lambda stood: {**stood, **lost})
    assert set(job.drift()) == {"HEAD", "uncommitted", "AGENTS.md"}


def test_another_clones_checkout_is_not_compared_with_this_one(job):
    job.repo.commit({"c.py": "c\n"})
    job.ws.store.query("DELETE FROM local_signers")
    assert job.drift() == {} and "another clone" in job.drifted().notices[0]


def record_handoff_with(job, change):
    with editing(job.ws, "job") as edit:
        prompt = preview_handoff(job.ws, edit.review, Request("agent"))
        stood = json.loads(json.dumps(change(edit.review.handoffs[-1].stood)))
        edit.append(handoff_draft(edit.review, prompt, job.ws.store.put_blob(b""), stood))


def test_under_a_budget_the_drift_that_matters_most_survives(job):
    submit(job.ws, "job")
    for number in range(40):
        raise_finding(job.ws, "job", NewFinding(f"Finding {number}", "word " * 120))
    reject(job.ws, "job")
    job.repo.write({"AGENTS.md": "A rule.\n" * 2000})
    prompt = resume(job.ws, "job", "agent", 10_000).prompt
    assert len(prompt.text) <= 10_000 and prompt.warnings[0].code == "truncated"
    assert "Read AGENTS.md again" in prompt.text and prompt.findings
    retrace = Retrace(load(job.ws, "job"), "agent")
    holds = {row.subject: row.holds for row in retrace.rows(retrace.review, present=True)}
    assert holds["F1"] == "open, major" and holds["F40"] == "left out by a size budget"


def test_what_a_budget_left_out_is_drift_until_a_whole_resume(job):
    revise_brief(job.ws, "job", plan="Step. " * 900)
    submit(job.ws, "job")
    for title, words in (("Short", 1), ("Long", 900), ("Long too", 900)):
        raise_finding(job.ws, "job", NewFinding(title, "word " * words))
    reject(job.ws, "job")
    resume(job.ws, "job", "agent", 3_000)
    assert job.urgent() == {"prompt", "F2", "F3"} and "the plan" in job.drift()["prompt"].then
    assert Retrace(load(job.ws, "job"), "agent").states[-1] == "stale"
    job.assess("F3", "withdrawn")
    assert job.urgent() == {"prompt", "F2"} and job.drift()["F3"].now == "withdrawn, major"
    prompt = resume(job.ws, "job", "agent").prompt
    assert not prompt.warnings and prompt.text.startswith("Your last handoff was cut")
    assert job.drift() == {}


def test_a_renamed_branch_is_news_and_a_deleted_one_is_not(job):
    job.repo.git("branch", "-m", "renamed")
    assert job.drift()["branch"].now == "renamed" and not job.urgent()
    job.repo.git("switch", "-q", "main")
    job.repo.git("branch", "-qD", "renamed")
    assert job.urgent() == {"branch"} and "work is gone" in job.drift()["branch"].mend
