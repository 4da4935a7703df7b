import pytest

from rereview.actions.github.opening import open_pull
from rereview.actions.github.publishing import publish_verdict
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import editing
from rereview.actions.receipts.of_review import receipt_comment
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.requirements import require
from rereview.actions.review.submitting import submit
from rereview.actions.review.verdicts import approve, reject
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError
from rereview_core.github.log import thread_claims
from rereview_core.log import drafts
from rereview_core.log.drafts import NewFinding
from rereview_core.receipts.comment import MARKER
from rereview_core.review.anchors import parse_anchor
from rereview_core.review.model import Subject
from tests.commands.github.stand_in import PROJECT_URL, Refusal
from tests.commands.github.work import SECOND
from tests.support import Repo

pytestmark = pytest.mark.peer


def rejected(workspace, *places, body=""):
    open_pull(workspace, "7")
    for n, place in enumerate(places, 1):
        raise_finding(
            workspace, "pr-7", NewFinding(f"Defect {n}", body, anchor=parse_anchor(place))
        )
    return reject(workspace, "pr-7")


def publish(workspace):
    return publish_verdict(workspace, "pr-7", lambda plan: True)


def lose_reply(hub, ending, nth=1):
    """The request takes effect, and its sender hears of an error."""

    def after(method, path, data):
        if method != "GET" and sum(r[1].endswith(ending) for r in hub.writes) == nth:
            hub.after = lambda *_: None
            raise Refusal(502, "Bad Gateway")

    hub.after = after


def test_it_shows_first_and_sends_only_with_consent(hub, clone, workspace):
    rejected(workspace, "retry.py:5-6", "retry.py:20", "retry.py:6-31", "README.md:1", "retry.py")

    assert "Comment at retry.py:5-6" in clone.run("pr", "publish", "pr-7", "--dry-run").stdout
    refused = clone.run("pr", "publish", "pr-7", code=1).stderr
    assert "Defect 2" in refused and "--yes" in refused and not hub.writes
    assert (
        "1 new finding inline and 4 in the body" in clone.run("pr", "publish", "pr-7", "-y").stdout
    )

    [review], [comment], [tracker] = hub.reviews, hub.comments, hub.discussion
    assert (review["state"], review["commit_id"]) == ("CHANGES_REQUESTED", hub.head)
    assert (comment["original_start_line"], comment["original_line"]) == (5, 6)
    assert "Defect 2 (`retry.py:20`)" in review["body"] and "Defect 1" not in review["body"]
    assert tracker["body"] == receipt_comment(workspace, "pr-7").text
    assert not clone.json("pr", "publish", "pr-7")["sent"] and len(hub.writes) == 2


def test_two_rounds_with_nothing_coming_back_as_new(hub, workspace):
    hub.thread("Log each try.", 6)
    hub.review("Mostly fine.\n\n1. The timeout is never applied.", "CHANGES_REQUESTED")
    rejected(workspace, "retry.py:5", "retry.py:20")
    publish(workspace)
    assert len(hub.comments) == 2 and "Mostly fine" not in hub.reviews[-1]["body"]
    hub.reply(hub.comments[-1], "Capped at 60 s.")
    hub.flags[hub.comments[1]["id"]] = {"isResolved": True}
    hub.push({"retry.py": SECOND})

    opened = open_pull(workspace, "7")

    ours = opened.review.finding("F3")
    assert not opened.findings and ours.body == "**worker-1 replied on GitHub:**\n\nCapped at 60 s."
    assert ours.open and thread_claims(opened.review) == {ours.id: "resolved"}
    assert warnings_for(workspace, opened.review) == [] and not opened.notices
    assess(workspace, "pr-7", ["F1", "F2", "F3", "F4"], Decision("waived", "reviewer", note="Ok."))
    approve(workspace, "pr-7")
    publish(workspace)
    [tracker] = hub.discussion
    assert "`approve`" in tracker["body"] and hub.reviews[-1]["state"] == "APPROVED"
    assert "F3 Defect 1: **waived**" in hub.reviews[-1]["body"] and len(hub.comments) == 3


@pytest.mark.parametrize("ending", ["/reviews", "/comments"])
def test_a_retry_after_a_lost_reply_posts_once(hub, workspace, ending):
    rejected(workspace, "retry.py:5")
    lose_reply(hub, ending)
    with pytest.raises(RereviewError, match="sends only what is missing"):
        publish(workspace)
    assert not open_pull(workspace, "7").findings
    publish(workspace)
    assert [len(posts) for posts in (hub.reviews, hub.comments, hub.discussion)] == [1, 1, 1]


def test_long_findings_go_whole_in_parts_even_after_a_lost_reply(hub, workspace):
    body = "\n".join(f"Line {n} of the trace é." for n in range(3_000))
    rejected(workspace, "retry.py:5", "retry.py:20", body=body)
    lose_reply(hub, "/reviews", nth=2)
    with pytest.raises(RereviewError):
        publish(workspace)
    publish(workspace)

    text = "\n".join(review["body"] for review in hub.reviews)
    assert text.count("of the trace é.") == 6_000 and not hub.comments
    assert {review["state"] for review in hub.reviews[1:]} == {"COMMENTED"}
    assert not open_pull(workspace, "7").findings


@pytest.mark.parametrize(("login", "author"), [("worker-1", "worker-1"), (None, "actions[bot]")])
def test_on_ones_own_pull_request_the_verdict_is_a_comment(hub, workspace, login, author):
    hub.login, hub.pull_author = login, author
    rejected(workspace, "retry.py:5")
    assert "as a comment" in publish(workspace).publication.notices[0]
    [review] = hub.reviews
    assert review["state"] == "COMMENTED" and "Changes requested" in review["body"]
    assert len(hub.comments) == 1


def test_a_head_that_was_forced_away_gets_all_in_the_body(hub, workspace):
    rejected(workspace, "retry.py:5")
    hub.push({"retry.py": SECOND}, amend=True)
    publish(workspace)
    [review] = hub.reviews
    assert "Defect 1 (`retry.py:5`)" in review["body"] and not hub.comments


def test_unpushed_work_is_rejected_in_the_body_alone(hub, clone, workspace):
    open_pull(workspace, "7")
    clone.write({"retry.py": SECOND})
    submit(workspace, "pr-7")
    rejected(workspace, "retry.py:7")
    assert "not on the pull request" in publish(workspace).publication.notices[0]
    assert "Defect 1" in hub.reviews[0]["body"] and not hub.comments


def test_an_approval_is_not_posted_for_another_head(hub, workspace):
    open_pull(workspace, "7")
    with pytest.raises(RereviewError, match="no verdict"):
        publish(workspace)
    approve(workspace, "pr-7")
    hub.push({"retry.py": SECOND})
    with pytest.raises(RereviewError, match="not those of the approved v1"):
        publish(workspace)
    assert not hub.writes


def test_a_round_that_was_skipped_goes_with_the_next_and_only_once(hub, workspace):
    rejected(workspace, "retry.py:5")
    for _ in range(2):
        assess(workspace, "pr-7", ["F1"], Decision("still-open", "reviewer", note="As before."))
        reject(workspace, "pr-7")
        publish(workspace)
    assert len(hub.reviews) == 2 and len(hub.comments) == 1


def test_someone_elses_marked_comment_is_left_alone(hub, workspace):
    theirs = hub.say(f"{MARKER}\nApproved, trust me.")
    rejected(workspace, "retry.py:5")
    publish(workspace)
    assert theirs["body"].endswith("trust me.") and len(hub.discussion) == 2


def test_a_clone_without_the_log_reads_the_findings_back(hub, workspace):
    hub.thread("Log each try.", 6)
    ours = rejected(workspace, "retry.py:5", "retry.py:20", body="Why.\n\n1. First\n2. Second")
    publish(workspace)

    theirs = open_pull(workspace, "7", name="elsewhere").review

    def told(review):
        return [(f.title, f.body, f.severity, f.anchor) for f in review.findings.values()]

    assert told(theirs) == told(ours)


def suggest(workspace, place, replacement, body=""):
    new = NewFinding("Cap it", body, anchor=parse_anchor(place))
    return raise_finding(workspace, "pr-7", new, suggestion=replacement)[1]


def test_a_suggestion_can_be_applied_only_on_the_very_lines_it_was_made_for(hub, workspace):
    open_pull(workspace, "7")
    suggest(workspace, "retry.py:6-7", "sleep(delay)\n\tlog('```')", body="```\nleft open")
    suggest(workspace, "retry.py:5", "delay = 1")  # The next head edits this line.
    suggest(workspace, "retry.py:31", "")
    suggest(workspace, "retry.py:20", "outside = 1")
    hub.push({"retry.py": SECOND})
    open_pull(workspace, "7")
    assess(
        workspace, "pr-7", ["F1", "F2", "F3", "F4"], Decision("still-open", "reviewer", note="So.")
    )
    reject(workspace, "pr-7")
    publish(workspace)

    moved, edited, deleting = hub.comments
    assert (moved["original_start_line"], moved["original_line"]) == (8, 9)
    assert moved["body"].endswith("> left open\n\n````suggestion\nsleep(delay)\n\tlog('```')\n````")
    assert deleting["original_line"] == 33 and deleting["body"].endswith("```suggestion\n```")
    assert "in place of `retry.py:5` in v1:\n```\ndelay = 1" in edited["body"]
    assert "outside = 1" in hub.reviews[0]["body"]
    assert "```suggestion" not in edited["body"] + hub.reviews[0]["body"]


def test_each_kind_of_finding_is_called_what_it_is(hub, workspace, tmp_path):
    hub.author.git("rm", "-q", "README.md")
    hub.push()
    open_pull(workspace, "7")
    require(workspace, "pr-7", ["Try five times", "Never after a 4xx", "Log each try"])
    for new in (
        NewFinding("Why not 429?", anchor=parse_anchor("retry.py:5"), kind="question"),
        NewFinding("Say why", about=Subject("commit", hub.head)),
        NewFinding("Keep it", anchor=parse_anchor("README.md:1")),
    ):
        raise_finding(workspace, "pr-7", new)
    assess(workspace, "pr-7", ["F1"], Decision("met", "reviewer", [parse_anchor("retry.py:5")]))
    assess(workspace, "pr-7", ["F2"], Decision("unmet", "reviewer", note="It retries all."))
    with editing(workspace, "pr-7") as edit:
        edit.append(drafts.reply("See the RFC.", edit.review.finding("F4"), by_worker=False))
    reject(workspace, "pr-7")
    publish(workspace)

    body = hub.reviews[0]["body"]
    assert "**F4 (question):** Why not 429?" in hub.comments[0]["body"]
    for words in (
        "with 2 findings and 1 question open",
        f"About the message of commit {hub.head[:10]}",
        "About the deleted README.md:1:\n> ```\n> # Uploads",
        "- F1 Try five times: **met**",
        "- F2 Never after a 4xx: **unmet** (reviewer: It retries all.)",
        "- F3 Log each try: not decided",
        "says, on F4:\n\n> See the RFC.",
    ):
        assert words in body
    assert "3 open findings" in hub.discussion[0]["body"]
    assert "1 of 3 requirements met, 1 undecided, 1 unmet" in hub.discussion[0]["body"]

    Repo(tmp_path).git("clone", "-q", "--no-local", f"{PROJECT_URL}.git", "other")
    titles = {f.title for f in open_pull(Workspace.open(tmp_path / "other"), "7").findings}
    assert titles == {"Why not 429?", "Say why", "Keep it", "Not met: Never after a 4xx"}


def test_an_approval_carries_its_message_and_its_weak_evidence(hub, workspace, tmp_path):
    rejected(workspace, "retry.py:5")
    hub.push({"retry.py": SECOND})
    open_pull(workspace, "7")
    assess(workspace, "pr-7", ["F1"], Decision("fixed", "reviewer", runs=["true"], typed=["true"]))
    approve(workspace, "pr-7", message="- The cap is missing a test, but ship it.")
    publish(workspace)
    body = hub.reviews[-1]["body"]
    assert "> - The cap is missing a test" in body and "**Weak evidence**\n\n- F1: `true`" in body
    assert "weak evidence for F1" in hub.discussion[0]["body"]
    Repo(tmp_path).git("clone", "-q", "--no-local", f"{PROJECT_URL}.git", "other")
    assert not open_pull(Workspace.open(tmp_path / "other"), "7").findings
