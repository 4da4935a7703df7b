"""Which files a program wrote, so that they need not bury what a person or an agent wrote."""

from collections.abc import Mapping

_GENERATED = ("linguist-generated", "gitlab-generated")
ATTRIBUTES = (*_GENERATED, "diff")
_LOCK_ENDINGS = (".lock", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl")
_LOCK_NAMES = ("go.sum", "go.work.sum", "npm-shrinkwrap.json", "package.resolved", "pylock.toml")


def generated_label(path: str, attributes: Mapping[str, str]) -> str:
    """Empty for any other file. An attribute has the last word, either way."""
    for name in _GENERATED:
        if name in attributes:
            return "" if attributes[name].lower() in ("unset", "false") else "generated"
    name = path.rpartition("/")[2].lower()
    if name.endswith(_LOCK_ENDINGS) or name in _LOCK_NAMES:
        return "lock file"
    return "marked -diff" if attributes.get("diff") == "unset" else ""
