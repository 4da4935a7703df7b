import pytest

from rereview.actions.review.verdicts import approve
from tests.support import Repo
from tests.sync_support import Team


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.fixture
def clones(team):
    worker, reviewer = team.clone("worker"), team.clone("reviewer")
    worker.start()
    worker.sync(), reviewer.sync()
    approve(reviewer.ws, "retry")
    return worker, reviewer


def test_sync_looks_at_origins_trunk_before_it_calls_anyone_a_stranger(team, clones):
    worker, reviewer = clones
    team.pin_on_trunk(reviewer)
    refs = worker.git("for-each-ref", "refs/heads", "refs/remotes")
    assert not reviewer.sync().own_key_unpinned
    outcome = worker.sync()
    assert not outcome.strangers and outcome.changes[0].after.lane == "approved"
    assert worker.obstacles() == []
    assert worker.git("for-each-ref", "refs/heads", "refs/remotes") == refs

    team.remote.git("update-ref", "refs/heads/main", "main~")
    assert [signer.judge for signer in worker.sync().strangers] == ["reviewer"]
    assert worker.obstacles() == ["untrusted"]


def test_a_bad_line_is_reported_and_stops_nothing_else(team, clones):
    worker, reviewer = clones
    seed = Repo(team.folder / "seed")
    (seed.path / ".rereview").mkdir()
    lines = f"# Ren\xe9's team\n<<<<<<< HEAD\n{reviewer.signer_line()}"
    (seed.path / ".rereview/allowed_signers").write_bytes(lines.encode("latin-1"))
    seed.commit()
    seed.git("push", "-q", team.url, "main")
    reviewer.sync(), worker.sync()
    for words in (["list"], ["gate", "retry"], ["receipt", "verify", "retry"]):
        done = worker.run(*words)
        assert "line 2, is not used" in done.stdout + done.stderr, words


def test_sync_does_not_advise_pinning_a_key_that_has_expired(team, clones):
    worker, reviewer = clones
    seed = Repo(team.folder / "seed")
    line = reviewer.signer_line().replace(" ", ' valid-before="20200101" ', 1)
    seed.commit({".rereview/allowed_signers": line})
    seed.git("push", "-q", team.url, "main")
    reviewer.sync()
    done = worker.run("sync")
    said = done.stdout + done.stderr
    assert "expired on 20200101" in said and "trust add" not in said
