"""What `agent install` puts into a repository's files, and how it is taken out again."""

import re
import shlex
from collections.abc import Callable
from typing import Any

from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.json_codec import JsonError, format_json, parse_json
from rereview_core.text import decode_document, marked_encoding

# Past this, Claude Code gives the model a file's path and the first 2,000 characters.
HOOK_LIMIT = 10_000
HOOK_EVENT = "SessionStart"

_BEGIN, _END = "<!-- rereview:begin -->", "<!-- rereview:end -->"
_BLOCK = f"""\
{_BEGIN}
## Reviews

Work here is reviewed with `rereview`. `rereview list` gives the ID. Keep to one worker NAME.

- When you start or have lost context, run `rereview resume ID --worker NAME` and follow it.
- Before you submit, run `rereview drift ID --worker NAME`. If it exits 3, resume first.
- Submit with `rereview submit ID --worker NAME --claim F1='what you did'`, one claim a finding.
- A line that starts with ⚠ means that feedback went astray. Follow it, and tell the user.
- Only a reviewer closes findings or approves. Never assess or approve your own work.
{_END}"""
_OUR_COMMAND = re.compile(r"(?:\S*/)?rereview agent hook(?: --worker[ =](?:'[^']*'|\S)+)?")


def edited(data: bytes, source: str, change: Callable[[str], str]) -> bytes:
    """Change a file's text, and keep its encoding, byte order mark and line endings."""
    plain = decode_document(data, source)
    if (wanted := change(plain)) == plain:
        return data
    codec = marked_encoding(data)
    raw = data.decode(codec)
    mark = "\ufeff" if raw.startswith("\ufeff") else ""
    ending = found[0] if (found := re.search("\r\n?|\n", raw)) else "\n"
    return (mark + wanted.replace("\n", ending)).encode(codec, "backslashreplace")


def with_block(text: str, source: str) -> str:
    if span := _block_span(text, source):
        return text[: span[0]] + _BLOCK + text[span[1] :]
    return f"{text}\n{_BLOCK}\n" if text else f"{_BLOCK}\n"


def without_block(text: str, source: str) -> str:
    if not (span := _block_span(text, source)):
        return text
    before, after = text[: span[0]], text[span[1] :].removeprefix("\n")
    return (before.removesuffix("\n") if before.endswith("\n\n") or not after else before) + after


def _block_span(text: str, source: str) -> tuple[int, int] | None:
    marks = list(re.finditer(f"^({_BEGIN}|{_END})[ \t]*$", text, re.MULTILINE))
    if not marks:
        return None
    if [mark[1] for mark in marks] != [_BEGIN, _END]:
        line = text.count("\n", 0, marks[-1].start()) + 1
        raise BadInput(
            "bad-block",
            f"{source}, line {line}: rereview's marks do not make one pair. Leave one {_BEGIN} "
            f"and one {_END} after it, or remove them.",
        )
    return marks[0].start(), marks[1].end()


def with_hook(text: str, source: str, worker: str | None) -> str:
    """With no matcher, the hook runs on start, resume, clear and compaction alike."""
    command = "rereview agent hook" + (f" --worker={shlex.quote(worker)}" if worker else "")
    settings = _read_settings(text, source)
    groups = settings.setdefault("hooks", {}).setdefault(HOOK_EVENT, [])
    ours = [hook for group in groups for hook in _hooks_of(group) if _is_ours(hook)]
    if ours and (not worker or all(hook["command"] == command for hook in ours)):
        return text
    for hook in ours:
        hook["command"] = command
    if not ours:
        groups.append({"hooks": [{"type": "command", "command": command}]})
    return _written_like(text, settings)


def without_hook(text: str, source: str) -> str:
    """Empty if the hook was all that the file held."""
    if "rereview" not in text:
        return text
    settings = _read_settings(text, source)
    groups = settings.get("hooks", {}).get(HOOK_EVENT, [])
    touched = [group for group in groups if any(map(_is_ours, _hooks_of(group)))]
    if not touched:
        return text
    for group in touched:
        group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
        if not group["hooks"]:
            groups.remove(group)
    if not groups:
        del settings["hooks"][HOOK_EVENT]
    if not settings["hooks"]:
        del settings["hooks"]
    return _written_like(text, settings) if settings else ""


def hook_length(text: str) -> int:
    """As JavaScript counts, which is the stricter way: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _hooks_of(group: Any) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and bool(_OUR_COMMAND.fullmatch(str(hook.get("command"))))


def _read_settings(text: str, source: str) -> Json:
    def refuse(problem: str) -> BadInput:
        return BadInput("bad-settings", f"{source}{problem}. Fix it; nothing was changed.")

    def once_each(pairs: list[tuple[str, Any]]) -> Json:
        if len(found := dict(pairs)) < len(pairs):
            raise refuse(" has one key twice in an object, and writing it would lose one")
        return found

    try:
        settings = parse_json(text, object_pairs_hook=once_each) if text.strip() else {}
    except JsonError as error:
        raise refuse(f", line {error.lineno}, is not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise refuse(" is nested too deeply, or holds too long a number") from None
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise refuse(" must be an object, and so must its 'hooks'")
    if not isinstance(settings.get("hooks", {}).get(HOOK_EVENT, []), list):
        raise refuse(f" must have a list as 'hooks.{HOOK_EVENT}'")
    return settings


def _written_like(before: str, settings: Json) -> str:
    indent = found[1] if (found := re.search(r'\n([ \t]+)"', before)) else "  "
    return format_json(settings, indent=indent, ensure_ascii=False) + "\n"
