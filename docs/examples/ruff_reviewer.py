"""Ruff as the loop's reviewer. Arguments go to `ruff check`."""

import json
import os
import subprocess
import sys
from pathlib import Path

command = ["ruff", "check", "--exit-zero", "--output-format=json", *sys.argv[1:]]
report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
found = {}
for row in report:
    path = os.path.relpath(row["filename"])
    title = f"{path}: {row['code']} {row['message']}"
    found[title] = {"title": title, "severity": "major", "at": f"{path}:{row['location']['row']}"}
verdict = "request_changes" if found else "approve"

assessments = []
for prior in json.loads(Path(os.environ["REREVIEW_FINDINGS"]).read_text()):
    path, is_open = prior["title"].partition(": ")[0], prior["state"] == "open"
    if again := found.pop(prior["title"], None):
        decision = {"transition": "still-open" if is_open else "reopened", "cite": again["at"]}
    else:
        decision = {"transition": "fixed" if is_open else "holds", "cite": f"{path}:1"}
    if prior["needs_assessment"]:
        assessments.append({"finding": prior["finding"], **decision})

print(json.dumps({"verdict": verdict, "assessments": assessments, "findings": [*found.values()]}))
