"""Runs commands in forks of a process that has the modules loaded, and kills them on request.

A command spends most of its time importing. Here that is over before the clock starts, so a
kill lands in the part that does work. The child reports when each of its writes begins and ends.
"""

import gc
import json
import os
import pkgutil
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NamedTuple

from tests.support import PROJECT

PATIENCE = 120


class Kill(NamedTuple):
    # Counted from the start of this write, or with None from the start of the command.
    write: int | None
    seconds: float
    group: bool


class Run(NamedTuple):
    code: int
    stdout: str
    stderr: str
    seconds: float
    # When each write began and ended, alternately.
    marks: list[float]
    # Both count git too.
    cpu_seconds: float
    peak_bytes: int

    @property
    def killed(self):
        return self.code == -signal.SIGKILL

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def answer(self):
        """What the server sent in answer to its one call, if anything."""
        return self.stdout.partition("\n")[2]


class ForkServer:
    def __init__(self):
        self._process = subprocess.Popen(
            [sys.executable, "-m", "tests.faults.forkserver"],
            cwd=PROJECT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, *words, cwd, kill=None, env=None, code=0):
        """As `support.rereview`. After `mcp` come a tool and its arguments as JSON."""
        request = [[*map(str, words)], str(cwd), {**os.environ, **(env or {})}, kill]
        print(json.dumps(request), file=self._process.stdin, flush=True)
        run = Run(*json.loads(self._process.stdout.readline()))
        assert "Traceback" not in run.stderr, f"{words!r:.200}\n{run.stderr[-900:]}"
        assert code in (None, run.code) or (kill and run.killed), (words, run)
        return run

    def close(self):
        self._process.communicate()


def load_modules():
    layers = ("workspace", "actions", "commands", "mcp")
    for name in (*(f"rereview.{layer}" for layer in layers), "rereview_core"):
        for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            import_module(module.name)
    gc.freeze()


def _serve():
    load_modules()
    for line in sys.stdin:
        words, folder, env, kill = json.loads(line)
        print(json.dumps(_run(words, folder, env, kill and Kill(*kill))), flush=True)


def _run(words, folder, env, kill):
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        heard, told = os.pipe()
        if not (pid := os.fork()):
            _child(words, folder, env, (output, errors), told)
        os.close(told)
        os.read(heard, 1)  # It has its own process group now.
        start = time.perf_counter()
        marks = _watch(pid, heard, kill, start)
        _, status, used = os.wait4(pid, 0)
        os.close(heard)
        seconds = time.perf_counter() - start
        texts = [
            os.pread(f.fileno(), 1 << 24, 0).decode(errors="replace") for f in (output, errors)
        ]
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    code = os.waitstatus_to_exitcode(status)
    return Run(code, *texts, seconds, marks, used.ru_utime + used.ru_stime, peak)


def _watch(pid, heard, kill, start):
    marks = []
    due = kill.seconds if kill and kill.write is None else PATIENCE
    while True:
        if not select.select([heard], [], [], max(0, start + due - time.perf_counter()))[0]:
            with suppress(ProcessLookupError, PermissionError):
                (os.killpg if not kill or kill.group else os.kill)(pid, signal.SIGKILL)
            due = PATIENCE
        if not os.read(heard, 1):
            return marks
        marks.append(time.perf_counter() - start)
        if kill and kill.write is not None and len(marks) == 2 * kill.write + 1:
            due = marks[-1] + kill.seconds


def _child(words, folder, env, streams, told):
    code = 70
    try:
        os.setsid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for number, stream in enumerate(streams, 1):
            os.dup2(stream.fileno(), number)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(env)
        tempfile.tempdir = None
        _mark_writes(told)
        os.write(told, b"!")
        if words[0] == "mcp" and words[1:2] and not words[1].startswith("-"):
            words = _call_tool(*words[1:])
        sys.argv[1:] = words
        code = import_module("rereview.commands.main").run()
    except SystemExit as ending:
        code = ending.code or 0
    except BaseException:  # noqa: BLE001 (shown as Python would, for the test to find)
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(code)


def _call_tool(tool, arguments, *options):
    """Be the server's client: send one call, and hang up once its answer is in the output."""
    hello = {"name": "worker", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": hello}
    call = {"name": tool, "arguments": json.loads(arguments)}
    messages = (
        {"id": "hello", "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": "call", "method": "tools/call", "params": call},
    )
    reading, writing = os.pipe()
    os.dup2(reading, 0)
    output = os.dup(1)

    def converse():
        with open(writing, "w") as requests:
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0", **message}), file=requests, flush=True)
            while os.pread(output, 1 << 24, 0).count(b"\n") < 2:
                time.sleep(0.002)

    threading.Thread(target=converse, daemon=True).start()
    return ["mcp", *options]


def _mark_writes(told):
    from rereview.actions.autofix import isolated as isolated_fix
    from rereview.actions.receipts import emitting
    from rereview.actions.sync import exchange as syncing
    from rereview.workspace.git.command import Git
    from rereview.workspace.store.database import Store

    depth = 0

    @contextmanager
    def marked():
        nonlocal depth
        depth += 1
        os.write(told, b"[" * (depth == 1))
        try:
            yield
        finally:
            depth -= 1
            os.write(told, b"]" * (depth == 0))

    transaction = Store.transaction

    @contextmanager
    def marked_transaction(store):
        with marked(), transaction(store):
            yield

    Store.transaction = marked_transaction
    for owner, name in (
        (Git, "pin"),
        (emitting, "append_receipt"),
        (isolated_fix, "append_receipt"),
        (syncing, "commit_offer"),
        (syncing, "push_log"),
    ):
        setattr(owner, name, marked()(getattr(owner, name)))


if __name__ == "__main__":
    _serve()
