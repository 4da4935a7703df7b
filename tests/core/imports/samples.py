"""The same two findings in each format: app.py:3-4, and util.py:7."""

import json


def sarif_result(path, line, text, **more):
    place = {"artifactLocation": {"uri": path}, "region": {"startLine": line}}
    return {"message": {"text": text}, "locations": [{"physicalLocation": place}], **more}


def sarif(*results, **run):
    runs = [{"tool": {"driver": {"name": "scanner"}}, "results": list(results), **run}]
    return json.dumps({"version": "2.1.0", "runs": runs}, indent=1)


def diagnostic(path, start, end, message, **more):
    lines = {"start": {"line": start}, "end": {"line": end}}
    return {"message": message, "location": {"path": path, "range": lines}, **more}


def codex_finding(path, start, end, title, priority):
    place = {"absolute_file_path": path, "line_range": {"start": start, "end": end}}
    return {"title": title, "body": "Why.", "priority": priority, "code_location": place}


_FIRST = sarif_result("app.py", 3, "No cap", level="error")
_FIRST["locations"][0]["physicalLocation"]["region"]["endLine"] = 4
_DIAGNOSTICS = [
    diagnostic("app.py", 3, 4, "No cap", severity="ERROR"),
    diagnostic("util.py", 7, 7, "Poor name", severity=2),
]
CODEX_PROSE = """The patch has problems.

Full review comments:

- [P1] No cap — app.py:3-4
  It grows.

  - Without end.

- [P2] Poor name — util.py:7-7
  Rename it.
"""
_EVENTS = [
    {"type": "thread.started", "thread_id": "1"},
    {"type": "item.completed", "item": {"type": "error", "message": "a mere warning"}},
    {"type": "item.completed", "item": {"type": "agent_message", "text": CODEX_PROSE}},
    {"type": "turn.completed"},
]
_CODEX = [
    codex_finding("app.py", 3, 4, "[P1] No cap", 1),
    codex_finding("util.py", 7, 7, "Poor name", 2),
]
_TUICR = [
    {
        "path": "app.py",
        "start_line": 3,
        "end_line": 4,
        "comment_type": "issue",
        "content": "No cap",
    },
    {"path": "util.py", "start_line": 7, "comment_type": "suggestion", "content": "Poor name"},
]
_OURS = [
    {"title": "No cap", "location": {"path": "app.py", "line": 3, "end_line": 4}},
    {"title": "Poor name", "severity": "minor", "location": "util.py:7"},
]

# By file name: the format, the text, and the lines on which the two findings start.
SAMPLES = {
    "scan.sarif": ("sarif", sarif(_FIRST, sarif_result("util.py", 7, "Poor name")), (11, 30)),
    "rd.json": ("rdjson", json.dumps({"diagnostics": _DIAGNOSTICS}), (1, 1)),
    "rd.jsonl": ("rdjson", "\n".join(map(json.dumps, _DIAGNOSTICS)), (1, 2)),
    "codex.txt": ("codex", CODEX_PROSE, (5, 10)),
    "codex.jsonl": ("codex", "\n".join(map(json.dumps, _EVENTS)), (3, 3)),
    "codex.json": ("codex", json.dumps({"findings": _CODEX}), (1, 1)),
    "tuicr.md": (
        "tuicr",
        "## Session: work\n\nPlease address these.\n\n"
        "1. **[ISSUE]** `app.py:3-4` (commit abc1234) - No cap\n   It grows.\n"
        "2. **[PRAISE]** `app.py:9` - Neat\n3. **[SUGGESTION]** `util.py:7` - Poor name\n",
        (5, 8),
    ),
    "tuicr.json": ("tuicr", json.dumps(_TUICR), (1, 1)),
    "lines.txt": ("lines", "app.py:3-4: No cap\nutil.py:7: warning: Poor name\n", (1, 2)),
    "ours.json": ("json", json.dumps({"findings": _OURS}), (1, 1)),
    "fenced.txt": ("json", f"\n```json\n{json.dumps(_OURS)}\n```\n", (3, 3)),
    "review.md": (
        "markdown",
        "## Findings\n- [major] `app.py:3-4` — No cap\n- [minor] `util.py:7` — Poor name\n",
        (2, 3),
    ),
}
