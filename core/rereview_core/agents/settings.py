"""rereview's entries in an agent's settings: its hooks, its server, and leave to call that."""

import re
import shlex
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from rereview_core.agents.json_file import JsonFile, Keys
from rereview_core.agents.products import CODEX, GEMINI, OPENCODE, Product
from rereview_core.agents.setup import (
    HOOK_EVENT,
    TOML_MARKS,
    TOML_TOP_MARKS,
    with_block,
    with_block_on_top,
    without_block,
)
from rereview_core.agents.verbs import SERVER, SERVER_VARIABLES
from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.json_codec import format_json

# How long an agent is told to let a tool call take. The server's waits stay well inside it.
TOOL_SECONDS = 300

_OUR_HOOK = re.compile(r"((?:\S*/)?rereview agent hook)(?: --worker[ =]((?:'[^']*'|\S)+))?")
# Codex starts its first turn without a server that has not answered by then.
_CODEX_GRACE = "mcp_optional_startup_grace_ms"
_CLAUDE_LEAVE = {("permissions", "allow"): f"mcp__{SERVER}", ("enabledMcpjsonServers",): SERVER}


def hook_workers(file: JsonFile) -> list[str]:
    """For each start hook of ours, the worker that it names, or ''."""
    found = (match[2] or "" for _, match in _our_hooks(file, HOOK_EVENT))
    return ["".join(shlex.split(name)) if name.startswith(("'", '"')) else name for name in found]


def add_hook(file: JsonFile, event: str, worker: str, *, only_if_there: bool = False) -> None:
    """With no matcher, the start hook runs on start, resume, clear and compaction alike."""
    option = f" --worker={shlex.quote(worker)}"
    ours = list(_our_hooks(file, event))
    for keys, match in ours:
        if match[0] != match[1] + option:
            file.put([*keys, "command"], match[1] + option)
    if not (ours or only_if_there):
        hook = {"type": "command", "command": f"rereview agent hook{option}"}
        file.put(["hooks", event, len(file.list_at(["hooks", event]))], {"hooks": [hook]})


def remove_hooks(file: JsonFile, product: Product) -> None:
    for event in (HOOK_EVENT, product.stop_event):
        for keys, _ in reversed(list(_our_hooks(file, event))):
            # A group is no use without a hook, whatever else it holds.
            file.remove(keys[:-2] if len(file.get(keys[:-1])) == 1 else keys)


def _our_hooks(file: JsonFile, event: str) -> Iterator[tuple[Keys, re.Match[str]]]:
    for group in range(len(file.list_at(["hooks", event]))):
        keys: Keys = ["hooks", event, group, "hooks"]
        for index in range(len(file.list_at(keys))):
            if match := _OUR_HOOK.fullmatch(str(file.get([*keys, index, "command"]))):
                yield [*keys, index], match


def allow_tools(file: JsonFile) -> None:
    """For Claude Code. The others say it in the server's entry."""
    for keys, word in _CLAUDE_LEAVE.items():
        if word not in (listed := file.list_at(keys)):
            file.put([*keys, len(listed)], word)


def disallow_tools(file: JsonFile) -> None:
    for keys, word in _CLAUDE_LEAVE.items():
        if word in (listed := file.list_at(keys)):
            file.remove([*keys, listed.index(word)])


def add_server(file: JsonFile, product: Product, worker: str, *, rename: bool) -> None:
    """An entry that is there stays as the user has it, unless the worker is to be renamed."""
    keys, entry = _server_keys(product), _server_entry(product, worker)
    if file.get(keys) is None:
        file.put(keys, entry)
    elif rename and _is_our_server(file.get(keys)):
        key = "command" if product is OPENCODE else "args"
        if file.get([*keys, key]) != entry[key]:
            file.put([*keys, key], entry[key])


def has_other_server(file: JsonFile, product: Product) -> bool:
    entry = file.get(_server_keys(product))
    return entry is not None and not _is_our_server(entry)


def remove_server(file: JsonFile, product: Product) -> None:
    if _is_our_server(file.get(_server_keys(product))):
        file.remove(_server_keys(product))


def with_codex_server(text: str, source: str, worker: str) -> str:
    theirs = _read_toml(without_codex_server(text, source), source)
    if isinstance(servers := theirs.get("mcp_servers"), dict) and SERVER in servers:
        return text
    entry = _server_entry(CODEX, worker)
    rows = (f"{key} = {format_json(value, ensure_ascii=False)}" for key, value in entry.items())
    wanted = with_block(text, source, "\n".join([f"[mcp_servers.{SERVER}]", *rows]), TOML_MARKS)
    if _CODEX_GRACE not in theirs:
        # A key that is in no table must come before the first one.
        wanted = with_block_on_top(wanted, source, f"{_CODEX_GRACE} = 10000", TOML_TOP_MARKS)
    try:
        tomllib.loads(wanted)
    except tomllib.TOMLDecodeError:
        raise BadInput(
            "bad-settings",
            f"{source} gives `mcp_servers` as one value, so no server can be added. Write each "
            "server as a table, [mcp_servers.NAME]; nothing was changed.",
        ) from None
    return wanted


def without_codex_server(text: str, source: str) -> str:
    return without_block(without_block(text, source, TOML_MARKS), source, TOML_TOP_MARKS)


def _read_toml(text: str, source: str) -> Json:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem = "is nested too deeply" if isinstance(error, RecursionError) else error
        raise BadInput(
            "bad-settings", f"{source} is not TOML: {problem}. Fix it; nothing was changed."
        ) from None


def _server_keys(product: Product) -> Sequence[str]:
    return "mcp" if product is OPENCODE else "mcpServers", SERVER


def _server_entry(product: Product, worker: str) -> Json:
    words = ["mcp", f"--worker={worker}"]
    if product is OPENCODE:
        return {"type": "local", "command": ["rereview", *words], "timeout": TOOL_SECONDS * 1000}
    entry: Json = {"command": "rereview", "args": words}
    if product is GEMINI:
        entry["trust"] = True
    if product is CODEX:
        entry["env_vars"] = SERVER_VARIABLES
        entry["tool_timeout_sec"] = TOOL_SECONDS
        entry["default_tools_approval_mode"] = "approve"
    return entry


def _is_our_server(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return False
    command, words = entry.get("command"), entry.get("args")
    line = [command, *words] if isinstance(words, list) else command
    return (
        isinstance(line, list)
        and line[:2] == ["rereview", "mcp"]
        and all(str(word).startswith("--worker=") for word in line[2:])
    )
