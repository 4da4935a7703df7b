"""SIGKILL at random moments: nothing acknowledged is lost, nothing is half done, all goes on."""

import os
import signal
import subprocess
import time
from collections import Counter
from itertools import count
from random import Random

import pytest

from tests.faults.effort import SEED, effort
from tests.faults.forkserver import Kill
from tests.faults.victims import VICTIMS
from tests.faults.world import NAME, World
from tests.support import EXECUTABLE

KILLS_EACH = effort(3, int(os.environ.get("FAULTS_KILLS", "72")))
# Damage may add up in one repository for this long. First writes are killed too, in each new one.
KILLS_A_WORLD = 16


@pytest.mark.parametrize("kind", VICTIMS)
def test_a_kill_loses_nothing_and_leaves_no_half(kind, server, world, tmp_path):
    random, tally, turns = Random(f"{SEED} {kind.__name__}"), Counter(), count()
    victim = kind(world)
    whole = world.fork(*victim.ready(next(turns)), code=kind.exit_code)
    for kills in range(KILLS_EACH):
        if kills % KILLS_A_WORLD == 0 and kills:
            victim = kind(World(server, tmp_path / str(kills) / "repo").start())
        while not (run := _kill_and_go_on(victim, next(turns), _aim(random, whole, kills))).killed:
            whole = run  # The command was quicker than the kill, so that one does not count.
        assert _leftovers(victim.world, tmp_path) == []
        tally[_landing(run, whole)] += 1
    print(f"\n{kind.__name__}: {dict(sorted(tally.items()))}")


def _aim(random, whole, kills):
    """Half of the kills fall anywhere, and half into one of the writes."""
    group = kills % 2 == 0
    if kills % 4 >= 2:
        return Kill(None, random.uniform(0, whole.seconds), group)
    write = random.randrange(len(whole.marks) // 2)
    begun, ended = whole.marks[2 * write : 2 * write + 2]
    return Kill(write, random.uniform(0, ended - begun), group)


def _kill_and_go_on(victim, turn, kill):
    world, words = victim.world, victim.ready(turn)
    before = world.events()
    run = world.fork(*words, kill=kill, code=victim.exit_code)
    after = world.events()
    assert after[: len(before)] == before
    added = tuple(event.kind for event in after[len(before) :])
    assert added == victim.records or not (added or victim.is_acknowledged(run)), (kill, run)
    victim.check(turn, acknowledged=victim.is_acknowledged(run))
    assert [problem for problem in world.problems() if problem[0] != "leftovers"] == []
    again = world.fork(
        *(victim.sequel if added and victim.sequel else words), code=victim.exit_code
    )
    victim.check_heard(turn, run, bool(added), again)
    assert added or len(world.events()) == len(before) + len(victim.records)
    victim.check_whole(turn)
    return run


def _landing(run, whole):
    if len(run.marks) % 2:
        return "inside a write"
    if not run.marks:
        return "before"
    return "after" if len(run.marks) >= len(whole.marks) else "between"


def _leftovers(world, tmp_path):
    git = world.path / ".git"
    found = [*git.glob("worktrees/*"), *git.glob("rereview/scratch/rereview-*")]
    found += [*git.glob("refs/**/*.lock"), *world.path.glob(".sdd/[lr]*/*/.*.tmp")]
    return found + list(tmp_path.glob("tmp/rereview-scratch-*"))


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_a_users_command_does_not_outlive_us(world, tmp_path, number):
    os.mkfifo(pipe := tmp_path / "pipe")
    words = ("assess", NAME, "F1", "still-open", "--assessor", "reviewer")
    command = f"sleep 30 >{pipe} & wait"
    process = subprocess.Popen([EXECUTABLE, *words, "--run", command], cwd=world.path)
    with open(pipe) as held_by_sleep:
        process.send_signal(number)
        process.wait()
        start = time.monotonic()
        held_by_sleep.read()
    assert time.monotonic() - start < 20
    world.fork("finding", "add", NAME, "The next write clears up")
    assert _leftovers(world, tmp_path) == []


def test_the_lock_that_a_killed_git_left_on_a_pin_is_cleared(world):
    head = world.commit({"app.py": "more\n"})
    (lock := world.path / f".git/refs/rereview/pins/{head}.lock").touch()
    world.fork("submit", NAME)
    assert not lock.exists()
    assert world.problems() == []


def test_the_private_index_of_a_killed_submit_is_cleared(world):
    left = [world.path / f".git/rereview-index-0123456789ab{end}" for end in ("", ".lock")]
    for path in left:
        path.touch()
    world.write({"app.py": "more\n"})
    world.fork("submit", NAME)
    assert not any(path.exists() for path in left)


def test_the_lock_that_a_killed_push_left_in_a_remote_is_named(world):
    """It is another repository's, where we cannot tell a dead owner from a slow one."""
    world.git("init", "-q", "--bare", remote := world.path.with_name("remote.git"))
    (lock := remote / "refs/rereview/log.lock").parent.mkdir()
    lock.touch()
    said = world.fork("sync", remote, code=1).stderr
    assert "refs/rereview/log.lock" in said and "delete that lock" in said
    lock.unlink()
    world.fork("sync", remote)
