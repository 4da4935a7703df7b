"""The ways in which someone who can write only to the work could still make git run a program."""

import os
import re
from pathlib import Path

from rereview.workspace.git.repository import Repository

# The settings that make our calls run a program, or fetch. We turn off hooks and the file monitor.
_RUNNING = re.compile(r"filter\..*\.(clean|smudge|process)|remote\..*|extensions\..*")


def exposure(repository: Repository) -> str | None:
    """What is open to them, if anything is, in words for the user."""
    if repository.git_dir is None:
        return None
    git, root = repository.git, repository.root
    if git.answer("rev-parse", "--path-format=absolute", "--git-dir") != str(repository.git_dir):
        return f"{root / '.git'} no longer leads to {repository.git_dir}. Put it back"

    def is_in_the_work(name: str) -> bool:
        path = root / os.path.expanduser(name)
        # A link in the work can be pointed elsewhere, and a link to the work leads into it.
        places = (Path(os.path.normpath(path)), Path(os.path.realpath(path)))
        return any(
            place.is_relative_to(root) and not place.is_relative_to(repository.common_dir)
            for place in places
        )

    fields = git.text("config", "--list", "--show-origin", "-z").split("\0")
    for origin, entry in zip(fields[::2], fields[1::2], strict=False):
        key, _, value = entry.partition("\n")
        if not _RUNNING.fullmatch(key):
            continue
        if origin.startswith("file:") and is_in_the_work(file := origin.removeprefix("file:")):
            return f"git takes `{key}` from {file}, which is part of the work. Move that setting"
        words = re.findall(r"[^\s'\";|&<>()=]+", value) if key.startswith("filter.") else []
        for word in words:
            if os.path.isfile(root / word) and is_in_the_work(word):
                return f"git's `{key}` runs {word}, which is part of the work. Move that program"
    return None
