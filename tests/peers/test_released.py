"""Beside the released main, installed from this repository's history."""

import json
import os
import subprocess
import sys

import pytest

from rereview.actions.review.requirements import require
from rereview.actions.review.undoing import undo
from rereview.actions.review.verdicts import approve, reject
from rereview.commands.base.parsing import parser_for
from rereview.commands.table import COMMANDS
from rereview.screens.base.keymap import key_id, keys_of, scopes
from rereview_core.review.anchors import Anchor
from tests.peers.released import Released, install_released
from tests.stores.test_released_formats import holds
from tests.sync_support import CODE, Team

pytestmark = pytest.mark.peer

SURFACE = """
import json
from rereview.commands.parsing import parser_for
from rereview.commands.table import COMMANDS
from rereview.screens.keymap import key_id, keys_of, scopes
options = {name: list(parser_for(one)._option_string_actions) for name, one in COMMANDS.items()}
keys = {key_id(scope, key): key.keys for scope in scopes() for key in keys_of(scope)}
print(json.dumps([options, keys]))
"""


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    return install_released(tmp_path_factory.mktemp("released"))


def test_every_released_option_and_key_is_still_there(released):
    env = {**os.environ, "PYTHONPATH": str(released)}
    options, keys = json.loads(subprocess.check_output([sys.executable, "-c", SURFACE], env=env))
    for name, flags in options.items():
        assert set(flags) <= parser_for(COMMANDS[name])._option_string_actions.keys(), name
    ours = {key_id(scope, key): key.keys for scope in scopes() for key in keys_of(scope)}
    assert keys["desk.next_undecided"] == "u"
    keys["desk.next_undecided"] = "U"  # The one exception: `u` is undo now.
    for name, bound in keys.items():
        assert set(filter(None, bound.split(","))) <= set(ours[name].split(",")), name


@pytest.mark.parametrize("old", ["worker", "reviewer"])
def test_a_released_clone_and_ours_review_together(released, old, tmp_path):
    clones = Team(tmp_path).trusting("worker", "reviewer")
    worker, reviewer = (Released(c, released) if c.ws.actor == old else c for c in clones)

    def exchange(sender, receiver):
        sender.run("sync", "--yes")
        receiver.run("sync", "--yes")

    worker.git("switch", "-qc", "retry")
    worker.commit({"x.py": CODE})
    worker.run("new", "retry", "--brief", "-", stdin="Retry.\n\n- [ ] Never twice\n")
    worker.run("submit", "retry", "--worker", "worker")
    exchange(worker, reviewer)
    reviewer.run("finding", "add", "retry", "Wrong", "--at", "x.py:2", "--repro", "grep -q 2b x.py")
    reviewer.run("finding", "add", "retry", "Unclear", "--at", "x.py:9")
    reviewer.run("reject", "retry")
    exchange(reviewer, worker)
    assert "Wrong" in worker.run("handoff", "retry", "--worker", "worker").stdout
    for number, code in enumerate([CODE.replace("line 2\n", "line 2b\n")] * 2):
        worker.commit({"x.py": code, "notes": str(number)})
        worker.run("submit", "retry", "--claim", "F1=Done.")
        exchange(worker, reviewer)
        by = ("--assessor", "reviewer")
        if number:
            reviewer.run("confirm", "retry", *by)
        else:
            reviewer.run("assess", "retry", "F1", "fixed", *by, "--run", "grep -q 2b x.py")
            reviewer.run("assess", "retry", "F2", "waived", *by, "--note", "It will do.")
        reviewer.run("approve", "retry")
        exchange(reviewer, worker)

    for clone in (worker, reviewer):
        clone.run("gate", "retry", "--head", worker.git("rev-parse", "HEAD"))
        clone.run("receipt", "verify", "retry")
        clone.run("doctor")
    for words in (("show", "retry"), ("log", "retry"), ("list",), ("audit",)):
        assert holds(clones[0].json(*words), Released(clones[0], released).json(*words)), words


def converse(clone):
    clone.reply("Which cap?", "asks", by_worker=True)
    clone.reply("60 s.")


def fix(clone):
    clone.commit({"x.py": f"cap\n{CODE}"})
    clone.run("submit", "retry", "--worker", "w")
    clone.assess("F1", "fixed", cites=[Anchor("x.py", 1, 1)])


def meet_a_requirement(clone):
    require(clone.ws, "retry", ["Never twice"])
    clone.assess("F2", "met", cites=[Anchor("x.py", 1, 1)])


def take_back_a_blocker(clone):
    clone.find("Mistaken", severity="blocker")
    undo(clone.ws, "retry")


def answer_a_question(clone):
    clone.find("Why?", kind="question")
    clone.assess("F2", "answered")


@pytest.mark.parametrize(
    ("feature", "needs_upgrade"),
    [
        (converse, True),
        (lambda clone: clone.check("proven", b"1 passed"), True),
        (meet_a_requirement, True),
        (take_back_a_blocker, True),
        (answer_a_question, False),
    ],
)
def test_a_released_clone_asks_for_an_upgrade_and_then_takes_everything_in(
    released, feature, needs_upgrade, tmp_path
):
    ours, theirs = Team(tmp_path).trusting("ours", "theirs")
    old = Released(theirs, released)
    ours.start()
    ours.find("No cap")
    reject(ours.ws, "retry")
    ours.sync(), old.run("sync")
    fix(ours)
    feature(ours)
    approve(ours.ws, "retry", message="Thanks.")
    ours.sync(share=True)
    gate = ("gate", "retry", "--head", ours.git("rev-parse", "HEAD"))

    assert ("Upgrade rereview" in old.run("sync").stderr) == needs_upgrade
    said = old.run(*gate, code=3 * needs_upgrade).stdout
    assert ("pgrade rereview" in said) == needs_upgrade
    for words in (["show", "retry"], ["log", "retry"], ["list"], ["receipt", "verify", "retry"]):
        assert "Traceback" not in old.run(*words, code=None).stderr

    assert theirs.json("sync")["refused"] == []
    theirs.run(*gate), theirs.run("doctor"), theirs.run("receipt", "verify", "retry")
    assert theirs.review().ancestry.heads == ours.review().ancestry.heads
    assert theirs.json("list") == ours.json("list")


def test_what_a_released_clone_says_meanwhile_is_kept(released, tmp_path):
    ours, theirs = Team(tmp_path).trusting("ours", "theirs")
    old = Released(theirs, released)
    ours.start()
    ours.find("No cap")
    ours.sync(), old.run("sync")
    old.run("assess", "retry", "F1", "withdrawn", "--assessor", "theirs", "--note", "Fine.")
    old.run("approve", "retry")
    require(ours.ws, "retry", ["Never twice"])
    ours.sync(), old.run("sync")
    assert not ours.sync().refused and not ours.review().finding("F1").open
    gate = ("gate", "retry", "--head", ours.git("rev-parse", "HEAD"))
    old.run(*gate, code=3), ours.run(*gate, code=3)


def test_every_public_name_is_still_there():
    from rereview import (
        BoundFinding,
        RereviewError,
        run_autofix_in_worktree,
        verify_autofix_receipt,
    )
    from rereview_core import errors, lanes, pointers

    assert BoundFinding("rule", "a.py", 1, "summary").path == "a.py"
    assert RereviewError is errors.RereviewError
    assert callable(run_autofix_in_worktree) and callable(verify_autofix_receipt)
    assert lanes.is_review_rejection_edge("in_review", "in_progress")
    assert pointers.is_non_resolvable_review_ref("review:WP01")
    assert pointers.is_synthetic_review_ref("review:WP01")
