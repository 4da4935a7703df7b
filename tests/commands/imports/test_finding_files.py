import io
import json
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from types import SimpleNamespace

import pytest

from rereview.commands.main import main
from rereview_core.imports.formats import read_findings
from tests.core.imports.samples import SAMPLES, sarif, sarif_result
from tests.support import Repo

OLD = "import json\n\n\ndef old():\n    return 1\n"
NEW = "\n\ndef delay(n):\n    unused = n\n    return 2**n == None\n"
REVIEW = """# Review: changes requested

The design is sound, and worth keeping.

## Issue 1: Retry delay has no upper bound
At `app.py:10` it doubles for ever.

Also, nothing is logged.

## Issue 2 (minor): `unused` is never read
See app.py:9.

## Issue 3: The manual is stale
See docs/gone.md:4.
"""


class InProcess(Repo):
    """These tests run dozens of commands, so they spare Python's start-up."""

    def run(self, *args, stdin="", code=0):
        out, err = io.StringIO(), io.StringIO()
        with (
            chdir(self.path),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.MonkeyPatch.context() as patch,
        ):
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
            assert main(list(map(str, args))) == code, err.getvalue()
        return SimpleNamespace(stdout=out.getvalue(), stderr=err.getvalue())


@pytest.fixture
def work(repo):
    repo = InProcess(repo.path)
    repo.commit({"src/app.py": OLD})
    repo.git("switch", "-qc", "work")
    repo.commit({"src/app.py": OLD + NEW})
    repo.run("new", "w", "--brief", "-", "--base", "main", stdin="Add a delay.")
    repo.run("submit", "w")
    return repo


def holds_review(prompt):
    return all(line in prompt for line in REVIEW.split("\n"))


def take(repo, text, *options, **more):
    return repo.json("finding", "import", "w", "-", *options, stdin=text, **more)


def findings(repo):
    return repo.json("finding", "export", "w")["findings"]


def resubmit(repo, text):
    repo.commit({"src/app.py": text})
    repo.run("submit", "w")


def ruff(repo, output_format, *paths):
    options = ["--isolated", "--no-cache", "--select=F401,F841,E711,E902"]
    command = [sys.executable, "-m", "ruff", "check", *options, f"--output-format={output_format}"]
    return subprocess.run([*command, *paths], cwd=repo.path, capture_output=True, text=True).stdout


def test_a_review_is_shown_then_recorded_and_reaches_the_worker_whole(work):
    shown = take(work, REVIEW, "--dry-run")
    assert [(f["severity"], f["source_line"]) for f in shown["findings"]] == [
        ("major", 5),
        ("minor", 10),
        ("major", 13),
    ]
    assert "docs/gone.md" in shown["notices"][0]
    assert findings(work) == []

    take(work, REVIEW)
    places = [
        f["location"] and (f["location"]["path"], f["location"]["line"]) for f in findings(work)
    ]
    assert places == [("src/app.py", 10), ("src/app.py", 9), None]
    assert holds_review(work.json("handoff", "w", "--worker", "worker-1", code=3)["prompt"])
    work.run("reject", "w")
    assert holds_review(work.json("handoff", "w", "--worker", "worker-1")["prompt"])
    assert [f["repeats"] for f in take(work, REVIEW)["findings"]] == ["F1", "F2", "F3"]


def test_split_merge_and_drop(work):
    for wrong in (["--drop", "9"], ["--merge", "1"], ["--split", "5"], ["--repeat", "1=F9"]):
        assert "error" in take(work, REVIEW, *wrong, code=1)
    shown = take(work, REVIEW, "--drop", "1,3", "--dry-run")["findings"]
    assert [f["source_line"] for f in shown] == [10]
    take(work, REVIEW, "--split", "8", "--merge", "2,3")
    _, second, merged = findings(work)
    assert second["title"] == "Also, nothing is logged"
    assert (merged["severity"], "docs/gone.md" in merged["body"]) == ("major", True)


def test_a_declined_finding_comes_back(work):
    said = "src/app.py:10: Retry delay has no upper bound"
    take(work, said)
    work.run("assess", "w", "F1", "withdrawn", "--assessor", "reviewer", "--note", "n is small")
    resubmit(work, "# one\n# two\n# three\n" * 3 + OLD + NEW)
    for text in (said, said.replace(":10:", ":19:")):
        assert take(work, text)["findings"][0]["repeats"] == "F1"
    reworded = "src/app.py:19: The backoff between retries is unbounded"
    [offered] = take(work, reworded, "--dry-run")["findings"]
    assert (offered["repeats"], offered["likely_repeats"]) == (None, "F1")
    take(work, reworded, "--repeat", "1=F1")
    assert take(work, reworded)["findings"][0]["repeats"] == "F1"
    assert [f["state"] for f in findings(work)] == ["withdrawn"]


def test_ruffs_formats_give_the_same_findings_on_changed_lines(work):
    first = take(work, ruff(work, "sarif"))
    assert [f["title"][:4] for f in first["findings"]] == ["F841", "E711"]
    assert first["left_out_by_reason"] == {"outside the changed lines": 1}
    for output_format in ("rdjson", "concise", "full", "pylint"):
        again = take(work, ruff(work, output_format), "--dry-run")
        assert [f["repeats"] for f in again["findings"]] == ["F1", "F2"], output_format
        assert again["left_out"] == 1
    take(work, ruff(work, "concise"), "--all-lines")
    assert [f["title"][:4] for f in findings(work)] == ["F841", "E711", "F401"]
    assert take(work, ruff(work, "sarif", "no.py"), code=1)["error"]["code"] == "scan-failed"


def test_a_scan_of_unsubmitted_work_is_pointed_out(work):
    assert take(work, sarif(), "--dry-run")["notices"] == []
    work.write({"src/app.py": OLD})
    assert "working tree is not v1" in take(work, sarif(), "--dry-run")["notices"][0]


def test_absence_closes_nothing_but_can_be_the_evidence(work):
    take(work, ruff(work, "sarif"), "--all-lines")
    work.run("finding", "add", "w", "Poor name", "--at", "src/app.py:8")
    close = ("--assessor", "reviewer", "--fixed")
    assert (
        "has not changed"
        in take(work, "All checks passed!", *close, "F2", code=1)["error"]["message"]
    )

    resubmit(work, OLD + "\n\ndef delay(n):\n    return 2**n\n")
    scan = ruff(work, "sarif")
    assert take(work, scan)["absent"] == ["F2", "F3"]
    assert all(f["open"] for f in findings(work))
    driver = {"driver": {"name": "ruff"}}
    muted = sarif_result("src/app.py", 1, findings(work)[0]["title"], suppressions=[{}])
    for text, label, why in (
        (scan, "F1", "still reports"),
        (sarif(muted, tool=driver), "F1", "still reports"),
        (scan, "F4", "no scan raised"),
        (sarif(), "F2", "ruff raised it"),
    ):
        assert why in take(work, text, *close, label, code=1)["error"]["message"]
    assert take(work, scan, *close, "absent")["fixed"] == ["F2", "F3"]
    assert [f["state"] for f in findings(work)] == ["open", "fixed", "fixed", "open"]


def test_every_export_imports_again_as_the_open_findings(work):
    take(work, REVIEW)
    body = "Run:\n```\n## Issue 9: no finding\n\n- x\nStatus: fixed"
    work.run("finding", "add", "w", "Token is resolved twice", "--severity", "note", "--body", body)
    work.run("assess", "w", "F2", "waived", "--assessor", "reviewer", "--note", "Harmless")
    wanted = [(f["title"], f["severity"]) for f in findings(work) if f["open"]]
    for name in ("markdown", "json", "sarif"):
        text = work.run("finding", "export", "w", "--format", name).stdout
        again = take(work, text, "--dry-run")
        assert again["format"] == name
        assert [(f["title"], f["severity"]) for f in again["findings"]] == wanted
        assert again["findings"][0]["repeats"] == "F1"
    waived = json.loads(text)["runs"][0]["results"][1]
    assert waived["suppressions"][0]["justification"] == "Harmless"


def test_a_windows_file_with_places_that_the_version_lacks(work, tmp_path):
    saved = tmp_path / "comments.txt"
    saved.write_text(SAMPLES["lines.txt"][1].replace("3-4", "99"), "utf-16", newline="\r\n")
    said = Repo(work.path).run("finding", "import", "w", saved, env={"LC_ALL": "C"}).stdout
    assert "Imported 2 new findings from lines." in said
    past_the_end, no_file = findings(work)
    assert (past_the_end["location"]["line"], past_the_end["body"]) == (None, "At src/app.py:99.")
    assert (no_file["location"], no_file["body"]) == (None, "At util.py:7.")


def test_what_is_set_aside_is_listed_and_can_be_raised(work):
    aside = take(work, REVIEW, "--dry-run")["set_aside"]
    assert any(entry["line"] == 3 and entry["why"] for entry in aside)
    listed = work.run("finding", "import", "w", "-", "--dry-run", stdin=REVIEW).stdout
    assert "The design is sound" in listed
    take(work, REVIEW, "--raise", "3")
    assert findings(work)[0]["title"].startswith("The design is sound")


def test_an_approval_that_gives_no_finding_still_reaches_the_worker(work):
    assert take(work, "LGTM. The wording of the log is odd.\n\nApproved.")["findings"] == []
    prompt = work.json("handoff", "w", "--worker", "worker-1")["prompt"]
    assert "wording of the log" in prompt


@pytest.mark.parametrize(
    "command", [("finding", "import", "w"), ("reject", "w", "--feedback-file")]
)
def test_a_claim_that_a_finding_is_fixed_is_noted_and_closes_nothing(work, command):
    take(work, REVIEW)
    work.run(*command, "-", stdin="F2: fixed.\n\n- [major] The name `delay` is misleading.\n")
    listed = findings(work)
    assert [f["state"] for f in listed] == ["open"] * 4
    assert "F2: fixed" in json.dumps(listed[1]["thread"])


def test_a_repeat_that_is_graver_or_says_more_tells_the_worker(work):
    said = {"title": "No cap", "severity": "minor", "location": "src/app.py:10"}
    take(work, json.dumps([said]))
    again = said | {"severity": "blocker", "body": "It hung production.", "cwe": "CWE-400"}
    [repeat] = take(work, json.dumps([again]))["findings"]
    assert (repeat["repeats"], "blocker" in repeat["news"]) == ("F1", True)
    prompt = work.json("handoff", "w", "--worker", "worker-1", code=3)["prompt"]
    assert "It hung production." in prompt
    assert "CWE-400" in prompt


def test_a_compile_error_counts_on_a_line_that_did_not_change(work):
    output = (
        "src/app.py:4:1: error: too few arguments\nsrc/app.py:1:1: warning: unused [-Wunused]\n"
    )
    shown = take(work, output)
    assert [f["title"] for f in shown["findings"]] == ["too few arguments"]
    assert [entry["why"] for entry in shown["set_aside"]] == ["outside the changed lines"]


def test_a_result_counts_when_only_a_related_place_changed(work):
    related = sarif_result("src/app.py", 10, "")["locations"]
    scan = sarif(sarif_result("src/app.py", 1, "Tainted", relatedLocations=related))
    assert [f["title"] for f in take(work, scan)["findings"]] == ["Tainted"]


@pytest.mark.parametrize("output_format", ["sarif", "concise"])
def test_a_result_in_a_notebook_is_placed_on_its_line_of_the_file(work, output_format):
    cells = [
        {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "outputs": [],
            "source": code,
        }
        for code in (["a = 1\n", "print(a)"], ["b = 2\n", "import os"])
    ]
    text = json.dumps(
        {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    )
    work.commit({"n.ipynb": text})
    work.run("submit", "w")
    take(work, ruff(work, output_format, "n.ipynb"))
    [finding] = findings(work)
    assert "import os" in text.split("\n")[finding["location"]["line"] - 1]


@pytest.mark.parametrize("output_format", ["sarif", "json", "markdown"])
def test_an_export_keeps_a_question_with_no_place_as_it_is(work, output_format):
    take(work, json.dumps([{"title": "Why double?", "kind": "question"}]))
    exported = work.run("finding", "export", "w", "--format", output_format).stdout
    if output_format == "sarif":
        [result] = json.loads(exported)["runs"][0]["results"]
        assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    [candidate] = read_findings(exported, "export")[1].candidates
    assert (candidate.title, candidate.kind, candidate.anchor) == ("Why double?", "question", None)


@pytest.mark.parametrize(
    ("body", "is_news"),
    [
        ("Wait 10 seconds before the try, not after it. See app.py:10.", True),
        ("Wait 30 seconds after the try, not before it. See app.py:10.", True),
        ("2. **Wait** 30 seconds before the try, not after it.\nSee app.py:14-15", False),
        ("See app.py:10.", False),
    ],
)
def test_a_repeat_with_another_number_or_order_is_news_and_a_moved_line_is_not(work, body, is_news):
    said = {"title": "Wrong wait", "location": "src/app.py:10"}
    first = "Wait 30 seconds before the try, not after it. See app.py:10."
    take(work, json.dumps([said | {"body": first}]))
    [repeat] = take(work, json.dumps([said | {"body": body}]))["findings"]
    assert (repeat["repeats"], repeat.get("news") or "") == ("F1", body if is_news else "")


def test_unknown_keys_are_kept_beside_keys_like_ours_and_inside_a_place(work):
    tracked = {"title": "A", "label": "bug", "state": "new", "description": "MARK-1"}
    placed = {"title": "B", "location": {"path": "src/app.py", "symbol": "MARK-2"}}
    take(work, json.dumps([tracked, placed]))
    first, second = findings(work)
    assert "MARK-1" in first["body"] and "MARK-2" in second["body"]


def test_a_run_that_skipped_a_test_does_not_show_it_fixed(work):
    work.write({"test_app.py": "def test_cap():\n    assert False\n"})
    work.run("submit", "w")
    take(work, "FAILED test_app.py::test_cap - assert False\n1 failed, 1 passed in 0.01s\n")
    work.run("reject", "w")
    work.write({"test_app.py": "import pytest\n\n\ndef test_cap():\n    pytest.skip()\n"})
    work.run("submit", "w")
    closing = ("finding", "import", "w", "-", "--fixed", "F1", "--assessor", "me")
    refused = work.run(*closing, stdin="1 passed, 1 skipped in 0.01s\n", code=1)
    assert "not everything was run (1 skipped)" in refused.stderr
    work.run(*closing, stdin="2 passed in 0.01s\n")
