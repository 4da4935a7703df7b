import os
import shutil

import pytest

from rereview.actions.github.opening import open_pull
from rereview.actions.log.ledger import load
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.requirements import require
from rereview.actions.review.starting import revise_brief, start_review
from rereview.actions.review.submitting import submit
from rereview.actions.review.verdicts import approve, reject
from rereview.actions.sync.exchange import sync
from rereview.workspace.github.projects import find_pull
from rereview_core.errors import RereviewError
from rereview_core.github.log import thread_claims
from rereview_core.review.anchors import Anchor
from rereview_core.review.gate import standing_approval
from tests.commands.github.stand_in import PULL_URL, SLUG, Refusal
from tests.commands.github.work import FIRST, SECOND

pytestmark = pytest.mark.peer


def heads(review):
    return [version.work.head for version in review.versions.values()]


def test_a_thread_and_a_review_body_both_reach_the_reviewer(hub, clone):
    thread = hub.thread("The delay has no cap.", 5)
    hub.flags[thread["id"]] = {"isResolved": True, "resolvedBy": {"login": "worker-1"}}
    hub.review("1. `retry.py:31` retries on 4xx, which can never succeed.", "CHANGES_REQUESTED")
    hub.review("A draft that nobody else can see.", "PENDING")
    hub.say("Thanks for this.")
    refs = clone.git("for-each-ref")

    opened = clone.run("pr", "open", "7")

    assert "Opened pr-7 from acme/uploads#7: 1 new version and 2 new findings" in opened.stdout
    assert "discussion has 1 comment" in opened.stderr
    findings = clone.json("show", "pr-7")["findings"]
    assert [(f["location"]["line"], f["open"]) for f in findings] == [(5, True), (31, True)]
    assert "resolved by worker-1" in clone.run("show", "pr-7").stdout
    prompt = clone.json("handoff", "pr-7", "--worker", "worker-1", code=None)["prompt"]
    assert "no cap" in prompt and "retries on 4xx" in prompt
    assert clone.git("for-each-ref", "refs/heads", "refs/remotes") == refs
    assert clone.git("status", "--porcelain", "--branch") == "## main...origin/main"
    assert not (clone.path / ".git/FETCH_HEAD").exists() and not hub.writes


def test_every_page_is_read_and_a_second_run_adds_nothing(hub, workspace):
    threads = [hub.thread(f"Remark {n} is unanswered.", n % 40 + 1) for n in range(205)]
    hub.flags[threads[-1]["id"]] = {"isResolved": True, "isOutdated": True}
    for n in range(101):
        hub.reply(threads[0], f"Reply {n}.")
    hub.review("The timeout is never applied, so a stalled upload hangs.")

    review = open_pull(workspace, "7").review

    assert len(review.open_findings) == 206
    assert review.finding("F1").body.endswith("Reply 100.")
    assert thread_claims(review) == {review.finding("F205").id: "resolved, outdated"}
    again = open_pull(workspace, f"{PULL_URL}/files#diff-1")
    assert again.review.events == review.events and not again.updated


def test_each_head_is_a_version_and_findings_sit_on_their_own(hub, clone, workspace):
    first = hub.head
    hub.thread("The delay has no cap.", 6, original_start_line=5)
    second = hub.push({"retry.py": SECOND}, amend=True)

    review = open_pull(workspace, "7").review

    finding = review.finding("F1")
    assert heads(review) == [first, second]
    assert (finding.raised_on.label, finding.anchor) == ("v1", Anchor("retry.py", 5, 6))
    assert finding.code == "delay = 2**tries\nsleep(delay)"
    assert clone.json("show", "pr-7")["findings"][0]["needs_assessment"]
    hub.author.git("push", "-qf", hub.bare.path, f"{first}:refs/pull/7/head")
    hub.head = first
    assert heads(open_pull(workspace, "7").review) == [first, second, first]


def test_a_head_that_is_gone_loses_no_finding(hub, workspace):
    hunk = "@@ -2,4 +2,4 @@\n step_4 = run(4)\n-step_5 = run(5)\n+delay = 2**tries"
    hub.thread("The delay has no cap.", 5, diff_hunk=hunk)
    alive = hub.thread("Do not retry this step.", 31)
    hub.push({"retry.py": SECOND}, amend=True)
    alive |= {"commit_id": hub.head, "line": 33}
    hub.forget_old_heads()

    opened = open_pull(workspace, "7")

    outdated, traced = opened.findings
    assert heads(opened.review) == [hub.head] and "no longer has" in opened.notices[0]
    assert outdated.anchor == Anchor("retry.py") and "+delay = 2**tries" in outdated.body
    assert traced.code == "step_30 = retry(30)"


def test_a_late_comment_on_an_older_head_leaves_the_present_one_latest(hub, workspace):
    first, second = hub.head, hub.push({"retry.py": SECOND})
    open_pull(workspace, "7")
    hub.thread("Do not retry this step.", 31, commit=first)

    opened = open_pull(workspace, "7")

    assert heads(opened.review) == [second]
    assert opened.findings[0].anchor == Anchor("retry.py", 33, 33)


def test_comments_on_the_old_side_and_on_files(hub, workspace):
    hub.push({"README.md": None})
    hub.thread("This step is needed.", 5, side="LEFT", diff_hunk="@@ -5 +5 @@\n-step_5 = run(5)")
    hub.thread("This one too.", 7, side="LEFT")
    hub.thread("Keep the README.", 1, "README.md", side="LEFT")
    hub.thread("nit: the name is vague", login=None)
    hub.thread("From both sides.", 6, original_start_line=2, start_side="LEFT")
    hub.thread("Odd path.", 3, "../--upload-pack=x", commit="--upload-pack=x")

    findings = open_pull(workspace, "7").findings

    whole = Anchor("retry.py")
    expected = [whole, Anchor("retry.py", 8, 8), None, whole, Anchor("retry.py", 6, 6), None]
    assert [finding.anchor for finding in findings] == expected
    assert "-step_5 = run(5)" in findings[0].body and "README.md:1" in findings[2].body
    assert findings[3].severity in ("minor", "note") and findings[3].raised_by == "ghost (GitHub)"


def test_replies_edits_and_deletions_lose_nothing_and_close_nothing(hub, workspace):
    first, other = hub.thread("Cap the delay.\r\nAt 30 s.", 5), hub.thread("Log each try.", 6)
    body = hub.review("1. The timeout is never applied.", "CHANGES_REQUESTED")
    open_pull(workspace, "7")
    assess(workspace, "pr-7", ["F1"], Decision("waived", "reviewer", note="Later."))
    first["body"] = "Cap the delay.\r\nAt 60 s."
    hub.reply(first, "Done.")
    hub.reply(first, "Done.")
    hub.comments.remove(other)
    body["body"] += "\n2. The response is never closed."

    opened = open_pull(workspace, "7")

    review, text = opened.review, opened.review.finding("F1").body
    assert "30 s" in text and "60 s" in text and text.count("worker-1 replied") == 2
    assert "F1 has news on GitHub, and stays waived" in opened.notices[0]
    assert review.finding("F2").open and thread_claims(review)[review.finding("F2").id] == "deleted"
    assert [finding.title for finding in opened.findings] == ["The response is never closed"]
    assert open_pull(workspace, "7").review.events == review.events


def test_a_bot_that_repeats_itself_raises_one_finding(hub, workspace):
    hub.review("1. `retry.py:31` retries on 4xx.", "CHANGES_REQUESTED")
    hub.push({"retry.py": SECOND})
    hub.review("1. `retry.py:31` retries on 4xx.", "CHANGES_REQUESTED")
    hub.review("LGTM", "APPROVED")

    [finding] = open_pull(workspace, "7").findings

    assert len(finding.repeats) == 1


def test_the_brief_follows_github_but_keeps_a_local_revision(hub, workspace):
    hub.issues = {
        3: {"title": "Uploads fail", "body": "Retry them."},
        4: {"title": "Cap", "body": "60 s."},
    }
    assert open_pull(workspace, "7").review.brief.text == "# Retry uploads\n\nAdds back-off.\n"
    hub.description = "Fixes #3, closes #99. <!-- Fixes #4 -->"
    opened = open_pull(workspace, "7")
    assert opened.review.brief.text == "# Uploads fail\n\nRetry them.\n"
    assert f"{SLUG}#99" in opened.notices[0]
    revise_brief(workspace, "pr-7", "Mine.")
    assert open_pull(workspace, "7").review.brief.text == "Mine."
    hub.linked = [4]
    assert open_pull(workspace, "7").review.brief.text == "# Cap\n\n60 s.\n"


def test_a_fork_is_measured_from_where_it_left_the_base(hub, clone, workspace):
    fork_point, hub.fork, hub.branch = hub.base, "worker-1/uploads", "main"
    hub.author.git("switch", "-q", "main")
    hub.base = hub.author.commit({"upstream.txt": "later\n"})
    hub.author.git("push", "-q", hub.bare.path, "main")
    clone.git("remote", "remove", "origin")

    review = open_pull(workspace, "7", repository=SLUG).review

    assert (review.version().work.base, review.branch) == (fork_point, None)


def test_pushing_approved_work_keeps_the_approval(hub, clone, workspace):
    start_review(workspace, "mine", "Retry uploads.")
    clone.write({"retry.py": FIRST})
    submit(workspace, "mine")
    approve(workspace, "mine")

    open_pull(workspace, "7", name="mine")
    hub.push(amend=True)

    review = open_pull(workspace, "7").review
    assert (review.name, review.brief.text, len(review.versions)) == ("mine", "Retry uploads.", 1)
    assert standing_approval(review).open


def fail_when(hub, words, *refusal):
    def before(method, path, data):
        if words in f"{path} {data}":
            raise Refusal(*refusal)

    hub.before = before


@pytest.mark.parametrize(
    ("words", "refusal", "code"),
    [
        ("'endCursor': '100'", (502, "Bad Gateway"), "github-failed"),
        (
            "'endCursor': '100'",
            (200, "", {"message": "API rate limit exceeded"}),
            "github-rate-limit",
        ),
        ("comments?page=2", (500, "Server Error"), "github-failed"),
        ("/reviews", (403, "You have exceeded a secondary rate limit"), "github-rate-limit"),
        ("/pulls/7", (401, "Bad credentials"), "github-login"),
        ("/pulls/7", (404, "Not Found"), "github-refused"),
    ],
)
def test_a_failure_midway_stores_nothing(hub, workspace, words, refusal, code):
    for n in range(101):
        hub.thread(f"Remark {n}.", 5)
    fail_when(hub, words, *refusal)
    with pytest.raises(RereviewError) as raised:
        open_pull(workspace, "7")
    assert raised.value.code == code and workspace.store.names() == []


def test_lists_that_disagree_leave_the_review_as_it_was(hub, workspace):
    events = open_pull(workspace, "7").review.events
    hub.push({"retry.py": SECOND})
    hub.thread("The delay has no cap.", 5)
    hub.after = lambda method, path, data: path == "/graphql" and hub.comments.clear()
    with pytest.raises(RereviewError, match="disagree"):
        open_pull(workspace, "7")
    assert load(workspace, "pr-7").events == events


def test_an_unreachable_remote_is_not_taken_for_a_lost_head(hub, clone, workspace):
    hub.thread("The delay has no cap.", 5)
    hub.push({"retry.py": SECOND}, amend=True)
    clone.git("fetch", "-q", "origin", "refs/pull/7/head")
    shutil.rmtree(hub.bare.path)
    with pytest.raises(RereviewError, match="Cannot fetch from origin"):
        open_pull(workspace, "7")
    assert workspace.store.names() == []


def test_no_login_and_no_gh(clone, tmp_path, monkeypatch):
    monkeypatch.delenv("GH_TOKEN")
    assert "gh auth login" in clone.run("pr", "open", "7", code=1).stderr
    (tmp_path / "bin").mkdir()
    os.symlink(shutil.which("git"), tmp_path / "bin/git")
    failed = clone.json("pr", "open", "7", code=1, env={"PATH": str(tmp_path / "bin")})
    assert failed["error"]["code"] == "no-gh" and clone.json("list")["reviews"] == []


@pytest.mark.parametrize(
    ("given", "repository", "code"),
    [
        ("--help", None, "bad-pull-request"),
        ("7", "-x/y", "bad-repository"),
        ("7", "acme/..", "bad-repository"),
    ],
)
def test_what_names_no_pull_request_never_reaches_gh(hub, workspace, given, repository, code):
    with pytest.raises(RereviewError) as raised:
        open_pull(workspace, given, repository=repository)
    assert raised.value.code == code and not hub.requests


def test_an_approval_with_nothing_to_fix_is_no_rationale(hub, workspace):
    hub.review("I ran it against the staging bucket and it all works well.", "APPROVED")
    assert not open_pull(workspace, "7").findings
    with pytest.raises(RereviewError) as raised:
        reject(workspace, "pr-7")
    assert raised.value.code == "no-rationale"


def test_a_host_that_the_clone_does_not_know_is_refused(clone, workspace, monkeypatch):
    clone.git("remote", "remove", "origin")
    monkeypatch.delenv("GH_HOST")
    with pytest.raises(RereviewError, match=r"set GH_HOST=github\.localhost"):
        find_pull(workspace.git, PULL_URL)


@pytest.mark.parametrize(
    ("remotes", "resolved", "expected"),
    [
        ({"origin": "git@github.com:me/app"}, "acme/app", "github.com/acme/app"),
        ({"origin": "gh-work:me/app", "upstream": "gh-work:acme/app"}, "base", "github.com/me/app"),
        ({"origin": "git@gitlab.com:a/b", "hub": "git@github.com:c/d"}, "", "github.com/c/d"),
        ({"origin": "https://code.example.com/a/b"}, "", "code.example.com/a/b"),
        ({"origin": "https://git.example.com/a/b"}, "", None),
        ({"origin": "https://gitlab.com/a/b.git"}, "", None),
        ({"origin": "gitlab-work:a/b.git"}, "", None),
    ],
)
def test_where_a_number_is_looked_up(clone, workspace, monkeypatch, remotes, resolved, expected):
    """Only the address is worked out here: nothing is asked of any host."""
    monkeypatch.delenv("GH_HOST")
    with open(os.path.join(os.environ["GH_CONFIG_DIR"], "hosts.yml"), "w") as hosts:
        hosts.write("code.example.com:\n  user: reviewer\n  oauth_token: dummy\n")
    clone.git("remote", "remove", "origin")
    for name, url in remotes.items():
        clone.git("remote", "add", name, url)
    if resolved:
        clone.git("config", "remote.origin.gh-resolved", resolved)
    if expected:
        assert find_pull(workspace.git, "7").url == f"https://{expected}/pull/7"
    else:
        with pytest.raises(RereviewError, match="No remote of this clone is on GitHub"):
            find_pull(workspace.git, "7")


def test_a_pull_requests_head_is_synced_although_no_branch_here_has_it(workspace):
    open_pull(workspace, "7")
    outcome = sync(workspace, share=False)
    assert outcome.attachments_sent and not outcome.withheld


def test_requirements_follow_the_checklist_on_github(hub, workspace):
    hub.description = "- [ ] Retry five times\n- [ ] Log each try"
    assert not open_pull(workspace, "7").review.requirements
    require(workspace, "pr-7", from_checklist=True)
    hub.description = "- [x] Retry five times\n- [ ] Never after a 4xx"
    review = open_pull(workspace, "7").review
    assert [f.title for f in review.requirements] == ["Retry five times", "Never after a 4xx"]
