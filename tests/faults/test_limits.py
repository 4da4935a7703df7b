"""Past a stated limit, input is refused at once and nothing is recorded."""

import json
import re
from importlib import import_module

import pytest

from tests.faults.world import NAME
from tests.support import PROJECT

MIB = 1 << 20
# A guard against a hang, some fifty times what a refusal takes.
AT_ONCE = 5
PR = "https://example.com/pull/1"
EMIT = f"receipt emit --pr {PR} --repo acme/widgets --issue app.py --plan app.py --diff app.py"
VERIFY = f"receipt verify --pr {PR} --issue app.py --diff app.py"
ASSESS = f"assess {NAME} F1 still-open --assessor reviewer"
CONFIG = ".git/rereview/config.toml"
DEEP = '{"findings": ' + "[" * 100 + "]" * 100 + "}"
MANY = "".join(f"- major: cap delay {n} in app.py:2\n" for n in range(2_001))

# The command, the file that it reads, that file's text or size, and a part of the refusal.
CASES = {
    "brief": (f"brief {NAME} big", "big", 4 * MIB + 1, "4 MiB"),
    "endless brief": (f"brief {NAME} /dev/zero", "big", "", "4 MiB"),
    "feedback": (f"reject {NAME} --feedback-file big", "big", 4 * MIB + 1, "4 MiB"),
    "feedback lines": (f"reject {NAME} --feedback-file big", "big", "- a\n" * 500_000, "20,000"),
    "feedback findings": (f"reject {NAME} --feedback-file big", "big", MANY, "2,000"),
    "patch": (f"submit {NAME} --patch big", "big", 256 * MIB + 1, "256 MiB"),
    "journal": (f"submit {NAME} --journal big", "big", 256 * MIB + 1, "256 MiB"),
    "journal nesting": (f"submit {NAME} --journal big", "big", "[" * MIB, "nested"),
    "import": (f"finding import {NAME} big", "big", 32 * MIB + 1, "32 MiB"),
    "import prose": (f"finding import {NAME} big", "big", "word " * MIB, "4 MiB"),
    "import lines": (f"finding import {NAME} big", "big", "- a\n" * 20_001, "20,000"),
    "import nesting": (f"finding import {NAME} big", "big", DEEP, "100"),
    "import findings": (f"finding import {NAME} big", "big", MANY, "2,000"),
    "event": (f"brief {NAME} big", "big", "\x01" * (3 * MIB), "16 MiB"),
    "receipt diff": (
        EMIT.replace("--diff app.py", "--diff big"),
        "big",
        1024 * MIB + 1,
        "1024 MiB",
    ),
    "signers": (f"{VERIFY} --signer big", "big", 4 * MIB + 1, "4 MiB"),
    "settings": (f"{ASSESS} --run true", CONFIG, "#\n" * MIB, "256 KiB"),
    "settings key": (f"{ASSESS} --run true", CONFIG, "a." * 100_000 + "a = 1", "nested"),
    "settings nesting": (f"{ASSESS} --run true", CONFIG, "a = " + "[" * 100_000, "nested"),
    "settings number": (f"{ASSESS} --run true", CONFIG, "a = " + "9" * 100_000, "digits"),
    "command": (f"{ASSESS} --run {'x' * 102_401}", "big", "", "100 KiB"),
    "name": (f"new {'n' * 121} --brief app.py", "big", "", "120"),
    "person": (f"handoff {NAME} --worker {'w' * 201}", "big", "", "200"),
    "title": (f"finding add {NAME} {'t' * 1_001}", "big", "", "1,000"),
    "citation": (f"{ASSESS} --cite long.py:1-2001", "big", "", "2,000"),
    "agent file": ("agent install --yes", "AGENTS.md", 4 * MIB + 1, "4 MiB"),
}


def refusal(world, command):
    before = world.events()
    run = world.fork(*command.split(), "--json", code=1)
    assert run.cpu_seconds < AT_ONCE and world.events() == before
    return run.json["error"]["message"]


def test_each_limit_is_named_in_its_refusal(world):
    world.commit({"long.py": "line\n" * 2_001})
    world.fork("submit", NAME)
    world.fork(*ASSESS.split(), "--note", "Yet.")
    for case, (command, name, content, limit) in CASES.items():
        with open(path := world.path / name, "w") as file:
            file.truncate(content) if isinstance(content, int) else file.write(content)
        assert limit in refusal(world, command), case
        path.unlink()
    world.fork(*EMIT.split())
    world.fork(*VERIFY.split())


def test_a_committed_file_has_the_limit_of_any_other(world):
    world.commit({".rereview/rules.md": "rule\n" * MIB})
    assert "4 MiB" in refusal(world, "new other --brief app.py --base HEAD")


def test_a_receipt_past_its_limits(world):
    receipt = world.path / world.fork(*EMIT.split(), "--json").json["path"]
    fields = json.loads(receipt.read_text())
    receipt.write_text(json.dumps(fields | {"deep": json.loads("[" * 33 + "]" * 33)}))
    assert "nested too deeply" in world.fork(*VERIFY.split(), code=2).stdout
    receipt.write_text(json.dumps(fields))
    rows = world.path / ".sdd/lineage/reviews/spine.jsonl"
    rows.write_text(rows.read_text().replace("{", "{" + " " * (32 << 10), 1))
    world.fork(*VERIFY.split(), code=2)
    with open(receipt, "w") as file:
        file.truncate(16 * MIB + 1)
    assert "16 MiB" in refusal(world, VERIFY)


def test_a_reviewers_reply_past_its_limits(world):
    findings = [{"title": f"Finding {n}", "severity": "minor"} for n in range(2_001)]
    world.write({"../reply.json": json.dumps({"verdict": "approve", "findings": findings})})
    for reviewer, limit in (
        (f"cat {world.path.parent}/reply.json", "2,000"),
        (f"head -c {16 * MIB + 1} /dev/zero", "16 MiB"),
    ):
        run = world.fork("loop", NAME, "--reviewer", reviewer, "--max-passes=1", code=None)
        assert run.code and limit in run.stdout + run.stderr, run
    assert [event.kind for event in world.events()].count("finding") == 1


ROWS = re.findall(
    r"(?m)^\|[^|]+\| ([\d,]+) ?([KMG]iB)?[^|]*\|.*`([a-z_.]+)\.([A-Z_]+)` \|$",
    (PROJECT / "docs/limits.md").read_text(),
)


@pytest.mark.parametrize(("number", "unit", "module", "name"), ROWS, ids=[row[3] for row in ROWS])
def test_the_docs_state_what_the_code_holds(number, unit, module, name):
    package = (
        "rereview"
        if module.startswith(("workspace", "actions", "commands", "widgets"))
        else "rereview_core"
    )
    scale = {"": 1, "KiB": 1 << 10, "MiB": MIB, "GiB": 1 << 30}[unit]
    assert (
        getattr(import_module(f"{package}.{module}"), name) == int(number.replace(",", "")) * scale
    )
