"""The coding agents that `agent install` knows, and where each keeps its settings."""

from collections.abc import Sequence
from typing import NamedTuple

INSTRUCTIONS = "AGENTS.md"
SHARED_SETTINGS, OWN_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"


class Product(NamedTuple):
    # Its command, and the worker's name unless the user gives another.
    name: str
    title: str
    # Paths that show that a repository uses it.
    signs: Sequence[str]
    # It reads the first of these that exists, or else the last.
    instructions: Sequence[str]
    # Likewise, the file that lists its MCP servers.
    servers: Sequence[str]
    # Empty if it has no hooks of the shape that the others share.
    hooks: str
    stop_event: str
    skill: str
    # What the user types to use the skill.
    invocation: str
    # What only the user can do.
    to_approve: str
    # Whether its JSON may hold comments.
    relaxed: bool = False


CLAUDE = Product(
    "claude",
    "Claude Code",
    ("CLAUDE.md", "CLAUDE.local.md", ".claude", ".mcp.json"),
    ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", INSTRUCTIONS),
    (".mcp.json",),
    SHARED_SETTINGS,
    "Stop",
    ".claude/skills/rereview/SKILL.md",
    "/rereview",
    "Start `claude` here once and trust the folder. Until then it may not use rereview's tools.",
)
CODEX = Product(
    "codex",
    "Codex",
    (".codex", "AGENTS.override.md"),
    ("AGENTS.override.md", INSTRUCTIONS),
    (".codex/config.toml",),
    ".codex/hooks.json",
    "Stop",
    ".codex/skills/rereview/SKILL.md",
    "$rereview",
    "Start `codex` here once, trust the project, and approve rereview's hooks under /hooks. "
    "Until then it skips the server and the hooks.",
)
GEMINI = Product(
    "gemini",
    "Gemini",
    ("GEMINI.md", ".gemini"),
    ("GEMINI.md",),
    (".gemini/settings.json",),
    ".gemini/settings.json",
    "AfterAgent",
    ".gemini/commands/rereview.toml",
    "/rereview",
    "Start `gemini` here once and trust the folder. Until then it ignores these settings.",
    relaxed=True,
)
OPENCODE = Product(
    "opencode",
    "opencode",
    ("opencode.json", "opencode.jsonc", ".opencode"),
    (INSTRUCTIONS,),
    ("opencode.jsonc", "opencode.json"),
    "",
    "",
    ".opencode/commands/rereview.md",
    "/rereview",
    "There is nothing to approve. It gets no hooks, so it must call `resume` itself.",
    relaxed=True,
)
PRODUCTS = {product.name: product for product in (CLAUDE, CODEX, GEMINI, OPENCODE)}
STOP_EVENTS = (CLAUDE.stop_event, CODEX.stop_event, GEMINI.stop_event)
