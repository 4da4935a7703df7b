"""The released main reads a loop's log in which a journal was added to a version."""

import json

import pytest

from tests.loop_support import CAP, NAME, REJECT, Bench, deciding
from tests.peers.released import Released, install_released

pytestmark = pytest.mark.peer


def test_it_verifies_the_journal_and_opens_the_gate(repo, monkeypatch, tmp_path):
    bench, rows = Bench(repo, monkeypatch).start(), [{"type": "system"}, {"result": "Done."}]
    submit = f"rereview submit {NAME} --claim F1=Capped >&2"
    bench.program("claude", f"cat >/dev/null; {CAP}; {submit}; echo '{json.dumps(rows)}'")
    bench.loop(bench.replying(REJECT, deciding("approve", "fixed", cite="retry.py:5")), "claude")
    (journal := tmp_path / "journal").write_text("\n".join(map(json.dumps, rows)))
    released = Released(repo, install_released(tmp_path))
    assert "is not a command" in released.run("mcp", code=1).stderr
    assert "as the journal of v2" in released.run("log", NAME).stdout
    released.run("receipt", "verify", NAME, "--journal", journal)
    released.run("gate", NAME)
    assert released.json("doctor")["problems"] == []
