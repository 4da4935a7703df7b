"""The command lines of coding agents, which a bare name stands for."""

from typing import Literal, NamedTuple

Role = Literal["reviewer", "fixer"]

# Gemini runs unattended only when given -p, whose text it puts after standard input.
_GEMINI = "gemini -p 'Do as the text above asks.' -o json --approval-mode"
_CLAUDE = "claude -p --output-format json"
PRESETS: dict[str, dict[Role, str]] = {
    "claude": {
        "reviewer": f'{_CLAUDE} --json-schema "$(cat "$REREVIEW_SCHEMA")"',
        "fixer": f"{_CLAUDE} --permission-mode acceptEdits",
    },
    "codex": {
        "reviewer": 'codex exec --json -s read-only --output-schema "$REREVIEW_SCHEMA" -',
        "fixer": "codex exec --json -s workspace-write -",
    },
    "gemini": {"reviewer": f"{_GEMINI} plan", "fixer": f"{_GEMINI} auto_edit"},
}


class Agent(NamedTuple):
    """A shell line, and the name that the log gives to what it does."""

    line: str
    name: str
    is_preset: bool = False


def agent_for(command: str, role: Role, name: str | None = None) -> Agent:
    """`command` is a preset's name, or else a shell line."""
    word = command.strip().lower()
    if word in PRESETS:
        return Agent(PRESETS[word][role], name or f"{word}-{role}", is_preset=True)
    return Agent(command, name or f"loop-{role}")
