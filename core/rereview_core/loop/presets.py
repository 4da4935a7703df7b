"""The command lines of coding agents, which a bare name stands for."""

import re
import shlex
from typing import Literal, NamedTuple

from rereview_core.agents.verbs import SERVER, SERVER_VARIABLES, WORKER_VERBS
from rereview_core.json_codec import format_json

# A worker is sent a handoff and may wait for the verdict. A fixer is a loop's worker. An autofixer
# edits a throwaway worktree, and has nothing to submit.
Role = Literal["reviewer", "fixer", "worker", "autofixer"]

_CLAUDE = "claude -p --output-format json"
# Leaves out the hooks, servers and permissions that the work itself brings.
_CLAUDE_WARY = "--setting-sources user --strict-mcp-config"
_CLAUDE_VERBS = shlex.join(
    [
        "--mcp-config",
        format_json({"mcpServers": {SERVER: {"command": "rereview", "args": ["mcp"]}}}),
        "--allowedTools",
        f"mcp__{SERVER}",
        *(f"Bash(rereview {verb}:*)" for verb in WORKER_VERBS),
    ]
)

# A worktree inherits the trust given to its repository, and Codex would start the work's servers.
# Without trust it would ask before each command, and nobody is there: the sandbox is enough.
_CODEX_WARY = r'-c "projects={\"$PWD\"={trust_level=\"untrusted\"}}" -c approval_policy=never'
# Its sandbox makes .git read-only, so only the server can submit.
_CODEX_VERBS = " ".join(
    f"-c {shlex.quote(f'mcp_servers.{SERVER}.{key}={format_json(value)}')}"
    for key, value in {
        "command": "rereview",
        "args": ["mcp"],
        "env_vars": SERVER_VARIABLES,
        "default_tools_approval_mode": "approve",
        "required": True,
    }.items()
)

# Gemini runs unattended only when given -p, whose text it puts after standard input.
_GEMINI = "gemini -p 'Do as the text above asks.'"
_GEMINI_VERBS = " ".join(
    f"--allowed-tools 'run_shell_command(rereview {verb})'" for verb in WORKER_VERBS
)

PRESETS: dict[str, dict[Role, str]] = {
    "claude": {
        "reviewer": f'{_CLAUDE} --json-schema "$(cat "$REREVIEW_SCHEMA")" {_CLAUDE_WARY}',
        "fixer": f"{_CLAUDE} --verbose --permission-mode acceptEdits {_CLAUDE_VERBS}",
        "autofixer": f"{_CLAUDE} --permission-mode acceptEdits {_CLAUDE_WARY}",
    },
    "codex": {
        "reviewer": f'codex exec --json -s read-only --output-schema "$REREVIEW_SCHEMA" '
        f"{_CODEX_WARY} -",
        "fixer": f"codex exec --json {_CODEX_VERBS} -s workspace-write -",
        "autofixer": f"codex exec --json {_CODEX_WARY} -s workspace-write -",
    },
    "gemini": {
        # It is the folder of GEMINI_REVIEWER_SETTINGS that is trusted here, and not the work.
        "reviewer": f"GEMINI_CLI_TRUST_WORKSPACE=true {_GEMINI} -o json --approval-mode default "
        "--allowed-mcp-server-names none",
        "fixer": f"{_GEMINI} -o stream-json --approval-mode auto_edit {_GEMINI_VERBS}",
        "autofixer": f"{_GEMINI} -o stream-json --approval-mode auto_edit --skip-trust",
    },
}

# Gemini's plan mode can end itself, and an @word that names a file in its folder rewrites the
# prompt. So its reviewer gets a folder with these settings, and the work one level further down.
GEMINI_WORK_FOLDER = "work-under-review"
GEMINI_REVIEWER_SETTINGS = {
    "tools": {"core": ["read_file", "list_directory", "glob", "grep_search"]},
    "context": {"fileFiltering": {"enableRecursiveFileSearch": False}},
    "experimental": {"enableAgents": False},
}
_AT_WORD = re.compile(r"@(?=[^\s@])")


class Agent(NamedTuple):
    """A shell line, and the name that the log gives to what it does."""

    line: str
    name: str
    preset: str = ""
    role: Role = "fixer"

    @property
    def is_preset(self) -> bool:
        return bool(self.preset)

    @property
    def works(self) -> bool:
        return self.role in ("fixer", "worker")

    @property
    def caution(self) -> str:
        """What the user should know before it runs."""
        if not self.works or self.preset not in ("claude", "gemini"):
            return ""
        return (
            f"The {self.preset} preset may run `rereview submit --check`, which runs the commands "
            "that you have accepted on the agent's code, with your rights."
        )

    def worded(self, prompt: str) -> str:
        """The prompt, with what this agent needs to be told besides."""
        notes = []
        if self.preset == "gemini" and self.role == "reviewer":
            notes.append(
                f"The files are in the folder {GEMINI_WORK_FOLDER}; leave that name out of the "
                "paths in your reply. You can run no command, so read the files instead."
            )
        elif self.preset == "gemini" and _AT_WORD.search(prompt):
            prompt = _AT_WORD.sub(r"\\@", prompt)
            notes.append("Above, a backslash was put before each @ that starts a word. Ignore it.")
        if self.preset == "codex" and self.works:
            notes.append(
                "Your sandbox cannot write to the review. Use the rereview MCP tools, which have "
                "the names of the commands."
            )
        if self.is_preset and self.role == "fixer":
            notes.append("Your work is reviewed once you end your turn, so never wait for that.")
        return "\n".join([prompt, *notes])


def agent_for(command: str, role: Role, name: str | None = None) -> Agent:
    """`command` is a preset's name, or else a shell line."""
    word = command.strip().lower()
    preset = word if word in PRESETS else ""
    line = PRESETS[preset]["fixer" if role == "worker" else role] if preset else command
    if role == "worker":
        return Agent(line, name or preset or "agent", preset, role)
    suffix = "reviewer" if role == "reviewer" else "fixer"
    return Agent(line, name or f"{preset or 'loop'}-{suffix}", preset, role)
