"""Score the Markdown splitter on labelled review records.

    python -m tests.bench.splitting [DATA_FOLDER] [--half even|odd] [--misses]
    python -m tests.bench.splitting --marked FILE...

The folder holds findings.json and kitty-specs/. A hit starts inside a labelled finding, once each.

A marked file is any review, with lines of its own for labels: `@@3` above finding 3, `@@=3` above
another mention of it, and `@@end` below either. `@@no` is above a passage that is narrowly no
finding. A `?` after a mark says that it is doubtful, and changes no score.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path

from rereview_core.imports.markdown import split_markdown
from rereview_core.review.severity import blocks_approval

DATA = Path(__file__).resolve().parents[3] / "shared/data/spec-kitty"


def labelled(folder):
    return json.loads((folder / "findings.json").read_text(encoding="utf-8"))


def score(folder, records, report=lambda line: None):
    tally = Counter()
    for record in records:
        text = (folder / "kitty-specs" / record["file"]).read_text(encoding="utf-8")
        unmatched = list(record["findings"])
        found = split_markdown(text)
        tally.update(found=len(found), labelled=len(unmatched))
        for candidate in found:
            line = candidate.source_line
            label = next((f for f in unmatched if f["line"] <= line <= f["end"]), None)
            if label is None:
                report(f"extra   {record['file']}:{line} {candidate.title}")
                continue
            unmatched.remove(label)
            tally.update(hits=1, graded=blocks_approval(candidate.severity) == label["blocking"])
            if label["path"]:
                path = candidate.anchor.path if candidate.anchor else "?"
                same = path.endswith(label["path"]) or label["path"].endswith(path)
                tally.update(with_path=1, placed=same)
        for label in unmatched:
            report(f"missed  {record['file']}:{label['line']}-{label['end']}")
    return tally


def score_marked(path):
    lines, owners, owner, wanted = [], [None], None, set()
    for line in path.read_text(encoding="utf-8").split("\n"):
        if mark := re.fullmatch(r"@@(?:end|no|(=?)(\d+))\??", line.strip()):
            owner = mark[2]
            wanted |= {owner} if mark[1] == "" else set()
        elif lines or not line.startswith("SOURCE:"):
            lines.append(line)
            owners.append(owner)
    found = [owners[candidate.source_line] for candidate in split_markdown("\n".join(lines))]
    return Counter(found=len(found), labelled=len(wanted), hits=len(wanted.intersection(found)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--half", choices=("even", "odd"))
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--marked", nargs="+", type=Path)
    args = parser.parse_args()
    records = args.marked or labelled(args.folder)
    if args.half:
        records = records[args.half == "odd" :: 2]
    started = time.process_time()
    if args.marked:
        tally = sum(map(score_marked, records), Counter())
    else:
        tally = score(args.folder, records, print if args.misses else lambda line: None)
    each = (time.process_time() - started) / len(records)
    print(f"{len(records)} records, {each * 1000:.2f} ms each")
    for name, part, whole in (
        ("precision", "hits", "found"),
        ("recall", "hits", "labelled"),
        ("blocking or not", "graded", "hits"),
        ("same file", "placed", "with_path"),
    ):
        if tally[part]:
            print(f"{name:16}{tally[part] / tally[whole]:.3f}  {tally[part]}/{tally[whole]}")


if __name__ == "__main__":
    main()
