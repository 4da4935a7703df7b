import ast
import subprocess
import sys

from tests.support import PROJECT

IMPURE_CALLS = {"open", "print", "input", "exec", "eval"}
CLOCKS = {"now", "utcnow", "today", "time_ns", "monotonic", "perf_counter"}


def test_the_core_opens_nothing_prints_nothing_and_reads_no_clock():
    files = list((PROJECT / "core").rglob("*.py"))
    impure = [
        f"{path.name}:{node.lineno}"
        for path in files
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call)
        and (
            getattr(node.func, "id", "") in IMPURE_CALLS or getattr(node.func, "attr", "") in CLOCKS
        )
    ]
    assert files and impure == []


def test_everyday_commands_import_nothing_heavy():
    names = ("review.reading", "handoff.prompting", "review.assessing")
    modules = ", ".join(f"rereview.commands.{name}" for name in names)
    script = f"import sys, rereview.commands.main, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"textual", "rich", "orjson", "yaml", "rapidfuzz", "cryptography", "dataclasses"}
    assert heavy.isdisjoint(loaded)
