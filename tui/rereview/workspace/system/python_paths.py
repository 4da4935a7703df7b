"""Making Python import a check's files, where an editable install points at the user's."""

import os
import re
from collections.abc import Iterator, Sequence
from glob import escape, glob
from pathlib import Path

_QUOTED_PATH = re.compile(r"'(/[^']+)'")


def redirected(trees: Sequence[Path], checkout: Path, words: Sequence[str]) -> dict[str, str]:
    """A `PYTHONPATH` that starts with the checkout's copy of each folder imported from `trees`.

    `words` are the command's, which may name a Python that is not on the PATH.
    """
    given = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    programs = [*map(Path, os.get_exec_path()), *(Path(word).parent for word in words)]
    environments = dict.fromkeys(folder.parent for folder in programs if folder.is_absolute())
    imported = [*given, *(path for one in environments for path in _editable_in(one))]
    copies = []
    for folder in (Path(os.path.realpath(path)) for path in imported if os.path.isabs(path)):
        # A worktree may lie inside another.
        if tree := max((tree for tree in trees if folder.is_relative_to(tree)), default=None):
            copies.append(str(checkout / folder.relative_to(tree)))
    return {"PYTHONPATH": os.pathsep.join(dict.fromkeys(copies + given))} if copies else {}


def _editable_in(environment: Path) -> Iterator[str]:
    """Installers list the folders in a `.pth` file. setuptools may list the packages instead."""
    for packages in glob(f"{escape(str(environment))}/lib/python*/site-packages"):
        for listing in Path(packages).glob("*.pth"):
            yield from _text(listing).splitlines()
        for finder in Path(packages).glob("__editable___*_finder.py"):
            mapping = re.search(r"(?m)^MAPPING\b.*", _text(finder))
            yield from map(os.path.dirname, _QUOTED_PATH.findall(mapping[0] if mapping else ""))


def _text(file: Path) -> str:
    return os.fsdecode(file.read_bytes()) if os.access(file, os.R_OK) else ""
