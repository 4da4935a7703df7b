"""Many processes on one review at once."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from tests.bench.ptytime import Terminal
from tests.faults.effort import effort
from tests.faults.world import CODE, NAME
from tests.mcp.client import Server
from tests.support import EXECUTABLE, PROJECT

WRITERS = 16


def at_once(world, scripts):
    """Each script is a list of commands for one process. Returns their exit codes and replies."""
    done = subprocess.run(
        [sys.executable, "-m", "tests.faults.crowd", world.path],
        cwd=PROJECT,
        input=json.dumps(scripts),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert "locked" not in done.stderr
    return json.loads(done.stdout)


@contextmanager
def open_app(world):
    """The real app on a pseudo-terminal, whose output is read all the while."""
    app = Terminal([EXECUTABLE, "-C", str(world.path), "open", NAME], 160, 48)
    enough = threading.Event()

    def read():
        while not enough.is_set():
            for _, data in app.read(0.2, 0.05):
                app.stream.feed(data)

    reader = threading.Thread(target=read)
    with ExitStack() as closing:
        closing.callback(app.close)
        app.wait_for("No cap", 120)
        reader.start()
        closing.callback(reader.join)
        closing.callback(enough.set)
        yield app


def test_sixteen_writers_lose_nothing_while_the_app_is_open(world):
    rounds = effort(1, 10)

    def script(writer):
        assess = ["assess", NAME, "F1", "still-open", "--assessor", f"reviewer-{writer}"]
        for turn in range(rounds):
            yield ["finding", "add", NAME, f"Finding {writer}.{turn}", "--at", "app.py:4"]
            yield [*assess, "--run", "cat app.py"]
            yield ["submit", NAME, "--worker", "worker-1", "--claim", f"F1={writer}.{turn}"]
            yield ["handoff", NAME, "--worker", f"worker-{writer}"]

    world.write({"app.py": f"{CODE}uncommitted\n"})
    before, each = len(world.events()), WRITERS * rounds
    with open_app(world) as app:
        results = at_once(world, [list(script(writer)) for writer in range(WRITERS)])
        # Exit 3 is a handoff's warning that findings are open without a rejection.
        assert [r for script in results for r in script if r[0] not in (0, 3)] == []
        for _ in range(600):
            if f"v{each + 1}" in "".join(app.screen.display):
                break
            threading.Event().wait(0.1)
        else:
            raise AssertionError("\n".join(["The app fell behind:", *app.screen.display]))
    kinds = [event.kind for event in world.events()[before:]]
    assert sorted(kinds) == sorted(["finding", "assessment", "version", "handoff"] * each)
    shown = world.fork("show", NAME, "--json").json
    assert [f["label"] for f in shown["findings"]] == [f"F{n + 1}" for n in range(each + 1)]
    assert [v["label"] for v in shown["versions"]] == [f"v{n + 1}" for n in range(each + 1)]
    assert len({finding["title"] for finding in shown["findings"]}) == each + 1
    assert world.problems() == []


def test_of_racing_verdicts_one_wins_and_the_others_are_told(world):
    world.fork("finding", "amend", NAME, "F1", "--severity", "note", "--reason", "Small.")
    for turn in range(effort(3, 50)):
        world.write({"app.py": f"{CODE}{turn}\n"})
        world.fork("submit", NAME)
        world.fork("assess", NAME, "F1", "still-open", "--assessor", "reviewer", "--note", "Yet.")
        before = len(world.events())
        verbs = ["approve", "reject", "reject", "approve"][turn % 2 :]
        scripts = [[[verb, NAME, "--as", f"reviewer-{n}"]] for n, verb in enumerate(verbs)]
        results = [script[0] for script in at_once(world, scripts)]
        (winner,) = (n for n, (code, _) in enumerate(results) if code == 0)
        added = world.events()[before:]
        assert [(e.kind, e.actor) for e in added] == [
            (kind, f"reviewer-{winner}") for kind in ("verdict", "receipt")
        ]
        for code, reply in results[:winner] + results[winner + 1 :]:
            assert code == 1
            assert reply["error"]["code"] in ("overtaken", "unassessed"), reply
    world.fork("receipt", "verify", NAME)


def test_a_crowd_may_talk_check_and_undo_while_a_worker_waits_over_mcp(world):
    rounds, people = effort(1, 10), range(WRITERS // 2)
    world.fork("finding", "amend", NAME, "F1", "--repro", "mkdir litter && [ -e fix ]")
    world.fork("reject", NAME)
    world.write({"fix": ""})
    world.fork("submit", NAME, "--worker", "worker-1")

    def script(person):
        for turn in range(rounds):
            for words in (
                ["reply", NAME, f"Word {person}.{turn}!", "--on", "F1"],
                ["require", NAME, f"Handle case {person}.{turn}"],
                ["finding", "add", NAME, f"Slip {person}.{turn}"],
                ["undo", NAME],
                ["check", NAME],
            ):
                yield [*words, "--as", f"reviewer-{person}"]

    heard = ""
    with Server(world, "--worker", "worker-1") as worker, ThreadPoolExecutor(1) as beside:
        crowd = beside.submit(at_once, world, [list(script(person)) for person in people])
        while True:
            is_last, told = crowd.done(), worker.call("wait", timeout=0.2)
            heard += told["prompt"]
            if is_last and told["outcome"] == "timeout":
                break
    for results in crowd.result():
        for at in range(0, len(results), 5):
            replied, required, raised, undone, checked = (r for _, r in results[at : at + 5])
            assert not any("error" in reply for reply in (replied, required, raised, checked))
            assert checked["checks"][0]["status"] == "proven"
            if "error" in undone:
                assert "a handoff has carried it" in undone["error"]["message"]
            else:
                assert undone["finding"] == raised["label"]
    said = (words[2] for p in people for words in script(p) if words[0] in ("reply", "require"))
    assert [text for text in said if text not in heard] == []
    shown = world.fork("show", NAME, "--json").json
    assert shown["warnings"] == [] and world.problems() == []


def test_a_crowd_may_make_the_store_and_the_key(repo):
    scripts = [[["new", f"review-{n // 2}", "--brief", "README.md"]] for n in range(WRITERS)]
    replies = [script[0][1] for script in at_once(repo, scripts)]
    assert [r["error"]["code"] for r in replies if "error" in r] == ["name-taken"] * (WRITERS // 2)
    assert not any(reply.get("notices") for reply in replies)
    assert len(repo.json("list")["reviews"]) == WRITERS // 2
