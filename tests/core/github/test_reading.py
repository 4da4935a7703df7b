import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.errors import RereviewError
from rereview_core.github import comments as remarks
from rereview_core.github import markers
from rereview_core.github.address import (
    Project,
    issues_closed_by,
    project_at,
    project_named,
    pull_at,
)
from rereview_core.github.replies import documents, read_comment, read_post, read_pull
from rereview_core.github.rollup import read_rollup
from rereview_core.github.threads import join_threads
from rereview_core.log.rules import MAX_TITLE

HOME = Project("github.com", "acme", "up.loads")
COMMIT = "a" * 40


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:acme/up.loads.git",
        "ssh://git@ssh.github.com:443/acme/up.loads",
        "https://user:token@GitHub.com/acme/up.loads.git/",
        "github.com:acme/up.loads",
    ],
)
def test_remotes_as_people_write_them(url):
    assert project_at(url) == HOME


@pytest.mark.parametrize("text", ["../acme/x.git", "-R/x", "a/..", "a/{repo}", "a/b?c", "a/b c"])
def test_what_could_be_an_option_or_another_path_is_no_repository(text):
    assert project_named(text, "github.com") is None
    assert pull_at(f"https://github.com/{text}/pull/1") is None


def test_closing_keywords():
    text = (
        "Fixes #1, closes: other/repo#2 and RESOLVED https://github.com/acme/up.loads/issues/3. "
        "See #4, prefixes #5, `fixes #6`, fixes https://example.com/a/b/issues/7, fix #1."
    )
    found = list(map(str, issues_closed_by(text, HOME)))
    assert found == ["acme/up.loads#1", "other/repo#2", "acme/up.loads#3"]


def test_pages_come_joined_or_apart_but_never_broken():
    assert documents("[1][2]\n [3] ") == [[1], [2], [3]]
    for broken in ("[1][2,", "<html>", "[" * 100_000):
        with pytest.raises(RereviewError):
            documents(broken)


def check_run(conclusion, status="COMPLETED"):
    return {"name": "tests", "status": status, "conclusion": conclusion}


@pytest.mark.parametrize(
    ("rows", "state"),
    [
        (None, "unsettled"),
        ([], "unsettled"),
        ([check_run("SUCCESS"), check_run("", "QUEUED")], "unsettled"),
        ([check_run("SUCCESS"), {"context": "ci", "state": "EXPECTED"}], "unsettled"),
        ([check_run("NEUTRAL"), {"context": "ci", "state": "SUCCESS"}], "passed"),
        ([check_run("SUCCESS"), check_run("CANCELLED")], "failed"),
        ([check_run("STALE")], "failed"),
        ([check_run("SOMETHING_NEW")], "failed"),
        ([{"context": "ci", "state": "ERROR"}], "failed"),
    ],
)
def test_rollups(rows, state):
    assert read_rollup({"headRefOid": COMMIT, "statusCheckRollup": rows}).state == state


def test_a_draft_thread_is_passed_over_and_a_reply_to_a_reply_stays_in_its_thread():
    rows = [{"id": 3, "in_reply_to_id": 2}, {"id": 2, "in_reply_to_id": 1}, {"id": 1}]
    draft = {"comments": {"nodes": [{"fullDatabaseId": "9", "state": "PENDING"}]}}
    [thread] = join_threads(list(map(read_comment, rows)), [draft])
    assert [comment.id for comment in thread.comments] == ["1", "2", "3"]


def test_a_quoted_marker_is_not_ours():
    marked = markers.marked_finding("f" * 64, "Cap it.")
    assert markers.finding_in(marked) == ("f" * 64, markers.digest(markers.unmarked(marked)))
    assert markers.finding_in(f"> {marked}") == ("", "")


_KEYS = ("user", "body", "path", "line", "original_line", "original_start_line", "side", "state")
_TEXT = st.text(st.sampled_from("a #`-*|\n\r\x00\ud800é"), max_size=40)
_VALUES = st.recursive(st.none() | st.integers() | st.booleans() | _TEXT, st.lists, max_leaves=3)


@given(st.dictionaries(st.sampled_from((*_KEYS, "diff_hunk", "base")), _VALUES))
def test_odd_fields_still_give_findings_that_can_be_stored(fields):
    comment = read_comment({**fields, "id": 1})
    post = read_post({**fields, "id": 1, "state": "CHANGES_REQUESTED"})
    assert read_pull({**fields, "head": {"sha": COMMIT, "ref": "--force"}}).branch is None
    assert 0 <= comment.first <= comment.last and remarks.where_it_was(comment).encode()
    for found in (remarks.thread_candidate(comment), *remarks.review_candidates(post)):
        assert 0 < len(found.title.strip().encode()) <= MAX_TITLE


@pytest.mark.parametrize(
    ("body", "severities"),
    [
        ("## Overview\n\nThis change adds retrying with back-off to uploads.", ["note"]),
        ("## Summary\n\nThe response should be closed on every path.", ["major"]),
        ("The delay reaches 17 minutes after ten tries.", ["major"]),
        ("LGTM", []),
    ],
)
def test_a_comment_with_no_verdict(body, severities):
    found = remarks.review_candidates(read_post({"id": 1, "body": body, "state": "COMMENTED"}))
    assert [candidate.severity for candidate in found] == severities
