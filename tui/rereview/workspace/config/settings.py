"""A repository's settings: the team's, as the base has them, and the user's own over those."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rereview.workspace.git.repository import Repository
from rereview.workspace.system.files import (
    MAX_DOCUMENT_BYTES,
    read_document,
    too_large,
    write_atomically,
)
from rereview_core.errors import BadInput
from rereview_core.json_codec import format_json
from rereview_core.text import decode_document

SHARED_CONFIG = ".rereview/config.toml"
SHARED_RULES = ".rereview/rules.md"
READ_FROM_BASE = (SHARED_CONFIG, SHARED_RULES, ".rereview/allowed_signers")

_SECONDS = (lambda value: type(value) in (int, float) and 0 < value <= 86_400, "1 to 86400 seconds")
_COMMAND = (str, "a shell command in quotes")
_SCHEMA: Mapping[str, tuple[Any, str]] = {
    "setup": _COMMAND,
    "setup_inputs": ([str], 'a list of patterns, such as ["package-lock.json"]'),
    "command_timeout": _SECONDS,
    "instructions": ([str], 'a list of paths, such as ["AGENTS.md"]'),
    "reviewer": _COMMAND,
    "fix": _COMMAND,
    "checks": ([str], 'a list of shell commands, such as ["make test"]'),
    "agent_timeout": _SECONDS,
    "tests": ([str], 'a list of patterns, such as ["tests/", "*_test.go"]'),
    "check_on_submit": (bool, "true or false"),
    "proof_patterns": ([str], 'a list of commands, such as ["pytest {}"]'),
    "open_with": _COMMAND,
    "agent": _COMMAND,
}
# These start programs unasked, so they are never taken from the committed file.
_OWN_ONLY = ("check_on_submit", "proof_patterns", "open_with", "agent")


class Settings(NamedTuple):
    # Runs in each throwaway worktree before anything else.
    setup: str = ""
    # Patterns for the files that it reads. None: any file may matter.
    setup_inputs: Sequence[str] | None = None
    command_timeout: float = 600
    # The files that tell a coding agent how to work here.
    instructions: Sequence[str] = ("AGENTS.md", "CLAUDE.md")
    # The loop's defaults.
    reviewer: str = ""
    fix: str = ""
    checks: Sequence[str] = ()
    agent_timeout: float = 3600
    # Patterns for the files that are tests. None: the usual layouts.
    tests: Sequence[str] | None = None
    # Run the findings' commands on each version as it comes in.
    check_on_submit: bool = False
    # A worker's proof may run if it is one of these, with one argument in place of `{}`.
    proof_patterns: Sequence[str] = ()
    # Opens the app when a worker calls the reviewer.
    open_with: str = ""
    # The coding agent that the app sends a handoff to: a preset's name, or a command.
    agent: str = ""
    # The keys whose value came from the committed file. Commands among them need accepting.
    shared: frozenset[str] = frozenset()
    # The keys that the committed file sets, and may not.
    ignored: tuple[str, ...] = ()


def read_settings(repository: Repository, base: str | None) -> Settings:
    """The work under review cannot change these, since they are read from `base`."""
    shared = _parse(committed_text(repository, base, SHARED_CONFIG), f"{SHARED_CONFIG} in the base")
    ignored = tuple(key for key in _OWN_ONLY if shared.pop(key, None) is not None)
    own = _parse(own_config_text(repository), str(_own_config(repository)))
    return Settings(
        **{**shared, **own}, shared=frozenset(shared.keys() - own.keys()), ignored=ignored
    )


def own_config_text(repository: Repository) -> str:
    path = _own_config(repository)
    return read_document(path) if path.exists() else ""


def add_to_setting(repository: Repository, key: str, item: str) -> None:
    """Add to a list in the user's own file. All else in it stays as it is written."""
    path, text = _own_config(repository), own_config_text(repository)
    before = _parse(text, str(path))
    if item in before.get(key, ()):
        return
    quoted = format_json(item, ensure_ascii=False)
    start = re.search(rf"""^[ \t]*["']?{key}["']?\s*=\s*\[""", text, re.MULTILINE)
    if start:
        text = f"{text[: start.end()]}{quoted}, {text[start.end() :]}"
    else:
        text = f"{text.rstrip()}\n{key} = [{quoted}]\n".lstrip()
    if _parse(text, str(path)) != {**before, key: [item, *before.get(key, ())]}:
        raise BadInput("bad-config", f"Cannot edit `{key}` in {path}. Add {quoted} to it by hand.")
    write_atomically(path, text.encode())


def committed_text(repository: Repository, commit: str | None, path: str) -> str:
    data = repository.git.read_file(commit, path) if commit and repository.git_dir else None
    source = f"{path} in the base"
    if data and len(data) > MAX_DOCUMENT_BYTES:
        raise too_large(source, MAX_DOCUMENT_BYTES)
    return decode_document(data, source) if data else ""


def differing_settings(repository: Repository, base: str, head: str) -> list[str]:
    """The settings files that the work changes. Those changes do not apply to its own review."""
    asked = ("diff-tree", "-r", "--name-only", "--no-renames", base, head, "--", *READ_FROM_BASE)
    return repository.git.text(*asked).split()


def _own_config(repository: Repository) -> Path:
    return repository.store_folder / "config.toml"


def _parse(text: str, source: str) -> dict[str, Any]:
    if not text:
        return {}
    from rereview.workspace.config.toml_files import (
        TomlFile,  # Most repositories have no such file.
    )

    file = TomlFile(text, source)
    return file.checked(file.values, _SCHEMA)
