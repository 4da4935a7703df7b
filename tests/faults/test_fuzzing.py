"""Damaged input is read or refused: no traceback, no hang.

Diffs, findings, Spec Kitty's rows and the core's events are fuzzed beside their parsers' tests.
"""

import json
import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from random import Random

import pytest

from rereview.actions.log.ledger import editing
from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.system.processes import run_shell
from rereview.workspace.trust.signers import signers_in
from rereview_core.agents import settings as entries
from rereview_core.agents.json_file import JsonFile
from rereview_core.agents.products import GEMINI
from rereview_core.errors import RereviewError
from rereview_core.log.events import Draft
from rereview_core.log.kinds import KINDS
from rereview_core.loop.envelopes import denied_calls, journal_in, unwrap
from rereview_core.receipts.bindings import parse_finding
from rereview_core.receipts.journal import journal_head
from rereview_core.receipts.public_keys import keys_in, to_openssh, to_pem
from rereview_core.text import decode_document
from tests.faults.damage import damaged_bytes, damaged_json, damaged_json_lines
from tests.faults.effort import SEED, effort
from tests.faults.world import CODE, NAME, World
from tests.mcp.client import Server
from tests.planting import plant
from tests.receipt_support import KEY, OTHER_PR, Folder

CONFIG = b'setup = "make"\ncommand_timeout = 60\nchecks = ["make test"]\ninstructions = ["A.md"]\n'


def test_receipts_spines_and_heads(tmp_path):
    folder, random, outcomes = Folder(tmp_path), Random(SEED), Counter()
    signed = folder.emit_chain(2)
    sound = folder.snapshot()
    targets = (folder.rows, folder.rows, folder.head, folder.receipt(1), folder.receipt(2))
    for turn in range(effort(400, 5_000)):
        target = random.choice(targets)
        target.write_bytes(damaged_json_lines(sound[target], random))
        try:
            report = folder.verify(chain=True)
            json.dumps(report.as_json())
            assert not report.verified or [one.receipt for one in report.passes] == signed
            outcomes[report.verified] += 1
            if turn % 8 == 0:
                folder.emit(OTHER_PR)
                assert folder.verify(chain=True).verified == report.verified
        except RereviewError:
            outcomes["refused"] += 1
        for path in {target, folder.rows, folder.head}:
            path.write_bytes(sound[path])
    assert outcomes[False] > outcomes[True]


@pytest.mark.parametrize(
    ("sound", "read"),
    [
        (b'{"tool": "edit", "args": {"path": "a.py"}}\n{"tool": "test"}\n', journal_head),
        (b'{"rule": "F1", "path": "a.py", "line": 1, "summary": "No cap"}', parse_finding),
        (f'reviewer valid-after="20200101" {to_openssh(KEY.public)}\n'.encode(), signers_in),
        (to_openssh(KEY.public).encode(), keys_in),
        (to_pem(KEY.public).encode(), keys_in),
    ],
    ids=["journal", "finding", "signers", "openssh", "pem"],
)
def test_the_small_formats(sound, read):
    random, refusals = Random(SEED), 0
    damage = damaged_json_lines if sound.startswith(b"{") else damaged_bytes
    assert read(sound.decode(), "file")
    for _ in range(effort(500, 20_000)):
        try:
            found = read(decode_document(damage(sound, random), "file"), "file")
            getattr(found, "hash", None)
        except RereviewError as error:
            refusals += 1
            assert "file" in error.message
    assert refusals


def test_an_agents_settings_and_output():
    def install(text):
        file = JsonFile(text, "file", relaxed=True)
        entries.hook_workers(file)
        entries.add_hook(file, "SessionStart", "worker")
        entries.add_server(file, GEMINI, "worker", rename=True)
        entries.allow_tools(file)
        entries.remove_hooks(file, GEMINI)
        entries.remove_server(file, GEMINI)
        entries.disallow_tools(file)

    def read_output(text):
        unwrap(text), denied_calls(text)
        if journal := journal_in(text):
            journal_head(journal, "file")

    hook = {"type": "command", "command": "rereview agent hook --worker='a b'"}
    theirs = {"hooks": {"SessionStart": [{"hooks": [hook]}]}, "permissions": {"allow": ["Edit"]}}
    theirs["mcpServers"] = {"rereview": {"command": "rereview", "args": ["mcp"]}}
    denial = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    rows = [
        {"type": "init"},
        {"type": "tool_result", "tool_id": "1", "error": {"type": "policy_violation"}},
        {"type": "item.completed", "item": {"type": "agent_message", "text": "Done."}},
        {"type": "result", "result": "Done.", "permission_denials": [denial]},
    ]
    random = Random(SEED)
    install_for_codex = partial(entries.with_codex_server, source="file", worker="worker")
    for sound, damage, read in (
        (json.dumps(theirs), damaged_json_lines, install),
        ('a = 1\n[mcp_servers.b]\nc = "d"\n', damaged_bytes, install_for_codex),
        ("\n".join(map(json.dumps, rows)), damaged_json_lines, read_output),
    ):
        read(sound)
        for _ in range(effort(300, 10_000)):
            try:
                read(decode_document(damage(sound.encode(), random), "file"))
            except RereviewError as error:
                assert "file" in error.message


def test_the_mcp_server_outlives_damaged_requests(world):
    random, before = Random(SEED), world.events()
    call = {"name": "show", "arguments": {"id": NAME}}
    sound = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": call}).encode()
    with Server(world) as server:
        requests = [damaged_json_lines(sound, random) for _ in range(effort(60, 2_000))]
        last = sound.replace(b'"id": 0', b'"id": "last"')
        with ThreadPoolExecutor(2) as beside:
            errors = beside.submit(server.process.stderr.read)
            beside.submit(
                os.write, server.process.stdin.fileno(), b"\n".join([*requests, last, b""])
            )
            answers = map(json.loads, server.process.stdout)
            answer = next(answer for answer in answers if answer.get("id") == "last")
            server.process.stdin.close()
            server.process.stdout.read()
        assert server.process.wait() == 0 and b"Traceback" not in errors.result()
    assert answer["result"]["structuredContent"]["id"] == NAME and world.events() == before


def test_settings(repo):
    repository, random, read = Workspace.open(repo.path).repository, Random(SEED), 0
    repository.store_folder.mkdir()
    for _ in range(effort(1_000, 20_000)):
        (repository.store_folder / "config.toml").write_bytes(damaged_bytes(CONFIG, random))
        try:
            settings = read_settings(repository, None)
        except RereviewError as error:
            assert "config.toml" in error.message
        else:
            read += 1
            assert 0 < settings.command_timeout <= 86_400 and isinstance(settings.setup, str)
    assert read


@pytest.mark.parametrize("line", ["echo \0", "echo \ud800"])
def test_a_command_that_no_shell_could_take(tmp_path, line):
    with pytest.raises(RereviewError, match="must be text"):
        run_shell(line, tmp_path, 10)


def test_patches(world, tmp_path):
    world.write({"app.py": CODE.replace("line 3", "three"), "logo.bin": bytes(range(256))})
    (world.path / "link").symlink_to("app.py")
    world.commit()
    sound, random = world.git("diff", "--binary", "main").encode() + b"\n\n", Random(SEED)
    patch = tmp_path / "work.patch"
    for turn in range(effort(15, 300)):
        patch.write_bytes(damaged_bytes(sound, random) if turn else sound)
        run = world.fork("submit", NAME, "--patch", patch, "--json", code=None if turn else 0)
        if run.code:
            assert run.json["error"]["code"] in ("bad-patch", "not-text"), run
        else:
            world.fork("diff", NAME)
    assert world.git("status", "--porcelain") == ""


def test_an_import_needs_no_summary(world):
    with editing(Workspace.open(world.path), NAME) as edit:
        plant(edit, Draft("import", {"text": "No jitter.", "report": ""}))
    assert "No jitter." in world.fork("show", NAME).stdout


def test_what_another_clone_may_put_in_an_event(world, tmp_path):
    """Whatever the rules admit, every command must be able to read."""
    (findings := tmp_path / "findings.md").write_text("1. No jitter in app.py:4\n")
    worker, reply = ("--worker", "worker-1"), json.dumps({"verdict": "approve", "findings": []})
    world.fork("finding", "import", NAME, findings)
    world.fork("autofix", "run", NAME, "F1", "--fix", "echo >>app.py", "--gate", "true")
    world.fork("loop", NAME, "--reviewer", f"echo '{reply}'", "--max-passes=1", code=None)
    for words in (
        ("finding", "amend", NAME, "F1", "--repro", "false"),
        ("require", NAME, "Log each try"),
        ("finding", "add", NAME, "Slip"),
        ("undo", NAME),
        ("check", NAME),
    ):
        world.fork(*words, code=3 if "check" in words else 0)
    world.fork("reject", NAME)
    world.fork("handoff", NAME, *worker)
    world.fork("reply", NAME, "It has one.", "--on", "F1", "--dispute", *worker)
    events = world.events()
    readers = [
        *(("show", NAME), ("log", NAME), ("doctor",), ("gate", NAME), ("resume", NAME, *worker)),
        *(("receipt", "verify", NAME), ("receipt", "comment", NAME)),
        *(("receipt", "export", NAME, "bundle"), ("finding", "import", NAME, findings)),
        *(("autofix", "verify", NAME, "F1"), ("autofix", "apply", NAME, "F1")),
        ("assess", NAME, "F1", "fixed", "--assessor", "reviewer", "--autofix"),
        ("assess", NAME, "F1,F2", "still-open", "--assessor", "reviewer", "--note", "Yet."),
        *(("check", NAME), ("reply", NAME, "Where?", "--on", "F1"), ("undo", NAME)),
        *(("wait", NAME, *worker, "--timeout", "0"), ("require", NAME, "Stop at five")),
        *(("mcp", "show", "{}"), ("reject", NAME), ("submit", NAME)),
    ]
    random, copy = Random(SEED), World(world.server, tmp_path / "copy")
    passable = [name for name, kind in KINDS.items() if kind.passable]
    groups = ((*passable, "handoff"), ("finding", "version"), ("reply", "check", "requirements"))
    for turn in range(effort(3, 30)):
        kinds = (*groups[turn % 3], "undo")
        sources = [event for event in events if event.kind in kinds]
        shutil.copytree(world.path, copy.path)
        workspace = Workspace.open(copy.path)
        with editing(workspace, NAME) as edit:
            while len(edit.appended) < 12:
                event = random.choice(sources)
                data = event.data | ({"lanes": []} if "lanes" in event.data else {})
                with suppress(RereviewError):
                    plant(edit, Draft(event.kind, damaged_json(data, random), event.blobs))
        workspace.store.close()
        for words in readers:
            run = copy.fork(*words, code=None)
            assert "\x1b" not in run.stdout + run.stderr
        shutil.rmtree(copy.path)
