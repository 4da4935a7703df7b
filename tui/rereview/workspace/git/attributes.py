"""What a commit's own `.gitattributes` files say of some paths."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from rereview.workspace.git.command import Git
from rereview.workspace.git.plain import plain_git
from rereview_core.text import decode_source, encode_source


def attributes_at(
    git: Git, commit: str, paths: Sequence[str], names: Sequence[str]
) -> dict[str, dict[str, str]]:
    """By path, then by name: "set", "unset" or a value. What is unspecified is left out."""
    folders = {path.rpartition("/")[0] for path in paths}
    above = {parent for folder in folders for parent in PurePosixPath(folder, "_").parents}
    texts = git.read_files([(commit, str(folder / ".gitattributes")) for folder in above])
    if not any(name.encode() in text for text in texts if text for name in names):
        return {}
    with plain_git(git, commit) as plain:
        if "GIT_ATTR_SOURCE" in plain.env:
            plain.env["GIT_ATTR_SOURCE"] = plain.trees[0]
        plain.run("read-tree", plain.trees[0])
        asked = b"".join(encode_source(path) + b"\0" for path in paths)
        said = plain.run("check-attr", "--cached", "-z", "--stdin", *names, stdin=asked)
    fields = decode_source(said).split("\0")
    found: dict[str, dict[str, str]] = {}
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        if value != "unspecified":
            found.setdefault(path, {})[name] = value
    return found
