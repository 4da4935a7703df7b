"""A commit that no branch has any longer is not published unasked."""

import pytest

from rereview.actions.doctor.checking import doctor
from rereview.actions.review.submitting import submit
from rereview.actions.review.verdicts import approve, reject
from rereview.workspace.sync.remotes import LOG_REF
from tests.sync_support import Team


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


def amend_away(clone):
    clone.write({"x.py": "clean = 1\n"})
    clone.git("commit", "-qa", "--amend", "-m", "Clean")


@pytest.mark.parametrize("share", [None, False])
def test_an_amended_commit_and_its_diff_wait_for_a_yes(team, share):
    one, other = team.trusting("one", "other")
    one.start(code="SECRET\n")
    one.find("A key is committed")
    reject(one.ws, "retry")
    amend_away(one)
    submit(one.ws, "retry")
    assert one.sync(share=share).withheld == {"abandoned": 1}
    assert not team.has("SECRET") and team.has("clean = 1")
    other.sync()
    assert "clean = 1" in other.run("diff", "retry").stdout
    assert doctor(other.ws).problems == []
    assert one.sync(share=True).published == {"abandoned": 1}
    assert team.has("+SECRET")


def test_a_yes_to_snapshots_does_not_cover_the_commit_under_one(team):
    one = team.clone("one")
    one.start()
    one.write({"new.py": "1"})
    submit(one.ws, "retry")
    one.sync(share=True)
    one.commit({"x.py": "SECRET\n"})
    one.write({"x.py": "clean = 1\n"})
    submit(one.ws, "retry")
    approve(one.ws, "retry", self_review="Alone")
    amend_away(one)
    asked = []
    outcome = one.sync(ask=lambda _, counts: asked.append(counts))
    assert asked == [{"abandoned": 1}]
    assert outcome.withheld == {"abandoned": 1, "uncommitted": 1}
    assert not team.has("SECRET")


@pytest.mark.parametrize("keep", ["tag kept", "push -q origin HEAD:old", "switch -q --detach"])
def test_a_commit_that_is_still_held_goes(team, keep):
    one = team.clone("one")
    one.start(code="EARLIER\n")
    one.git(*keep.split())
    if "detach" in keep:
        one.git("branch", "-D", "retry")
    else:
        amend_away(one)
    assert not one.sync().withheld and team.has("EARLIER")


def test_what_came_from_the_remote_is_put_back_unasked(team):
    one, other = team.trusting("one", "other")
    one.start()
    one.sync(), other.sync()
    team.remote.git("update-ref", "-d", LOG_REF)
    outcome = other.sync()
    assert outcome.attachments_sent and not outcome.withheld


def test_committing_withheld_work_makes_a_version_that_others_can_review(team):
    one, other = team.trusting("one", "other")
    one.start()
    one.write({"new.py": "fresh = 1\n"})
    submit(one.ws, "retry")
    one.sync(share=False)
    assert not submit(one.ws, "retry").new
    one.commit()
    assert submit(one.ws, "retry").new
    one.sync(), other.sync()
    assert "fresh = 1" in other.run("diff", "retry").stdout
    one.git("commit", "-q", "--amend", "-m", "Reworded")
    assert not submit(one.ws, "retry").new
