"""Score line tracking on seeded edits of real files, beside two baselines.

    python -m tests.bench.tracking [--half tune|report] [--seed N] [--files N] [--hard] [PLACE ...]

With no folder or zip file it takes the sources that are installed. Each file falls in one half by
its name, and some languages are only in the half that is reported. Only lines that an edit touched
are asked about. An answer is right if it starts on the line where the old line now starts, or says
"gone" of a deleted line.
"""

import argparse
import random
import re
import shutil
import subprocess
import sysconfig
import tempfile
import zipfile
import zlib
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz

from rereview_core.review.anchors import Anchor
from rereview_core.text import decode_source, encode_source, source_lines
from rereview_core.tracking.line_map import LineMap
from rereview_core.tracking.source import Source
from tests.bench.line_edits import Editor

LANGUAGES = {".java": "Java", ".h": "C", ".js": "JavaScript", ".py": "Python"}
NEVER_TUNED_ON = {".pm": "Perl", ".ts": "TypeScript", ".md": "Markdown"}
LICENCE_LINES = 25


class Case(NamedTuple):
    language: str
    old: list[str]
    new: list[str]
    truth: dict[int, int]
    asked: dict[int, str]


def installed_sources():
    places = [*Path("/usr/lib/jvm").glob("*/lib/src.zip"), Path("/usr/include")]
    places += [Path(sysconfig.get_path("stdlib")), Path("/usr/share/perl")]
    if npm := shutil.which("npm"):
        places.append(Path(npm).resolve().parent.parent)
    return sorted(place for place in places if place.exists())


def source_files(places, half):
    found = defaultdict(list)
    languages = LANGUAGES if half == "tune" else LANGUAGES | NEVER_TUNED_ON
    for place in places:
        if place.is_dir():
            files = sorted(path for path in place.rglob("*") if path.is_file())
        else:
            archive = zipfile.ZipFile(place)
            files = [zipfile.Path(archive, name) for name in sorted(archive.namelist())]
        for file in files:
            if file.suffix in languages and zlib.crc32(file.name.encode()) % 2 == (half == "tune"):
                found[languages[file.suffix]].append(file)
    return found


def make_case(language, old, rng, hard=False):
    editor = Editor(old, rng, hard).run(clusters=max(2, len(old) // rng.choice((15, 30, 60))))
    truth = editor.truth()
    kinds = {**editor.kinds, **{n: "deleted" for n in range(len(old)) if n not in truth}}
    asked = {n: kind for n, kind in kinds.items() if old[n].strip()}
    return Case(language, old, editor.texts(), truth, asked)


def sample_texts(files, count, rng):
    rng.shuffle(files)
    texts = (source_lines(decode_source(file.read_bytes()))[LICENCE_LINES:] for file in files)
    return islice((t for t in texts if 120 <= len(t) <= 900 and max(map(len, t)) < 300), count)


def make_cases(places, half, seed, count, hard=False):
    for language, files in sorted(source_files(places, half).items()):
        rng = random.Random(f"{seed} {language}")
        for old in sample_texts(files, count, rng):
            yield make_case(language, old, rng, hard)


def by_tracker(case):
    line_map = LineMap(Source(case.old), Source(case.new))
    found = {n: line_map.locate(Anchor("f", n + 1, n + 1), "f") for n in case.asked}
    return {n: place.anchor.first - 1 for n, place in found.items() if place.status != "gone"}


def by_git(case):
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in (("old", case.old), ("new", case.new)):
            Path(folder, name).write_bytes(encode_source("\n".join(lines) + "\n"))
        command = ["git", "diff", "--no-index", "--no-color", "-U100000", "old", "new"]
        output = subprocess.run(command, cwd=folder, capture_output=True).stdout
    marks = [line[:1] for line in output.split(b"\n")[5:]]
    old = [n for n, mark in enumerate(m for m in marks if m != b"+") if mark == b" "]
    new = [n for n, mark in enumerate(m for m in marks if m != b"-") if mark == b" "]
    return dict(zip(old, new, strict=True))


def by_greedy_match(case):
    """Git's mapping, then the best remaining pairs by content (60%) and context (40%)."""
    found = by_git(case)
    taken = set(found.values())

    def described(lines, used):
        return [
            (n, text.strip(), set(re.findall(r"\w+", " ".join(lines[max(0, n - 4) : n + 5]))))
            for n, text in enumerate(lines)
            if n not in used and text.strip()
        ]

    new = described(case.new, taken)
    pairs = [
        (0.006 * fuzz.ratio(a, b) + 0.4 * len(near & there) / (len(near | there) or 1), i, j)
        for i, a, near in described(case.old, found)
        for j, b, there in new
    ]
    for score, i, j in sorted(pairs, reverse=True):
        if score >= 0.5 and i not in found and j not in taken:
            found[i] = j
            taken.add(j)
    return found


def score(cases, method):
    """Counts of right, wrong and lost lines: in all, by language and by kind of edit."""
    tallies = defaultdict(Counter)
    for case in cases:
        found = method(case)
        for n, kind in case.asked.items():
            answer = found.get(n)
            verdict = "right" if answer == case.truth.get(n) else "wrong" if n in found else "lost"
            for group in ("All", case.language, kind):
                tallies[group][verdict] += 1
    return tallies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="*", type=Path)
    parser.add_argument("--half", choices=("tune", "report"), default="report")
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--files", type=int, default=25, help="files for each language")
    parser.add_argument("--hard", action="store_true", help="add the harder kinds of edit")
    args = parser.parse_args()
    places = args.places or installed_sources()
    cases = list(make_cases(places, args.half, args.seed, args.files, args.hard))
    scores = [score(cases, method) for method in (by_git, by_greedy_match, by_tracker)]
    print(f"{'right / wrong, %':16}{'lines':>7}{'git':>15}{'greedy':>15}{'rereview':>15}")
    for group in sorted(scores[0]):
        total = scores[0][group].total()
        cells = [
            f"{100 * s[group]['right'] / total:8.1f} /{100 * s[group]['wrong'] / total:5.1f}"
            for s in scores
        ]
        print(f"{group:16}{total:7}{''.join(cells)}")


if __name__ == "__main__":
    main()
