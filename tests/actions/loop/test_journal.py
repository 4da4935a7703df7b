import json

import pytest

from tests.loop_support import CAP, NAME, REJECT, TOUCH, Bench, deciding

ROWS = [{"type": "system"}, {"type": "result", "result": "Done."}]
SUBMIT = f"rereview submit {NAME} --claim F1=Capped >&2"


@pytest.mark.parametrize(
    ("steps", "label"),
    [(CAP, "v2"), (f"{CAP}; {SUBMIT}", "v2"), (f"{CAP}; {SUBMIT}; {TOUCH}", "v3")],
)
def test_the_receipt_binds_the_transcript_whoever_submitted(repo, monkeypatch, steps, label):
    bench = Bench(repo, monkeypatch).start()
    bench.program("claude", f"cat >/dev/null; {steps}; echo '{json.dumps(ROWS)}'")
    reviewer = bench.replying(REJECT, deciding("approve", "fixed", cite="retry.py:5"))
    looped = bench.loop(reviewer, "claude")
    assert (looped.ending.outcome, looped.review.version().label) == ("approved", label)
    journal = bench.folder / "journal.jsonl"
    for rows, code in ((ROWS, 0), (ROWS[:1], 2)):
        journal.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        repo.run("receipt", "verify", NAME, "--journal", journal, code=code)
