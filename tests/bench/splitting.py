"""Score the Markdown splitter on labelled review records.

    python -m tests.bench.splitting [DATA_FOLDER] [--half even|odd] [--misses]

The folder holds findings.json and kitty-specs/. A hit starts inside a labelled finding, once each.
"""

import argparse
import json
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--half", choices=("even", "odd"))
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    records = labelled(args.folder)
    if args.half:
        records = records[args.half == "odd" :: 2]
    started = time.process_time()
    tally = score(args.folder, records, print if args.misses else lambda line: None)
    each = (time.process_time() - started) / len(records)
    print(f"{len(records)} records, {each * 1000:.2f} ms each")
    for name, part, whole in (
        ("precision", "hits", "found"),
        ("recall", "hits", "labelled"),
        ("blocking or not", "graded", "hits"),
        ("same file", "placed", "with_path"),
    ):
        print(f"{name:16}{tally[part] / max(tally[whole], 1):.3f}  {tally[part]}/{tally[whole]}")


if __name__ == "__main__":
    main()
