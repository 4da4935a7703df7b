"""Write docs/keys.md and docs/commands.md from the code: `python -m scripts.references`."""

from argparse import SUPPRESS
from pathlib import Path

from rereview.commands.base.parsing import parser_for
from rereview.commands.table import GROUPS
from rereview.screens.base.keymap import key_id, keys_of, scopes, shown, title_of

DOCS = Path(__file__).resolve().parent.parent / "docs"

MADE = "<!-- Made by `python -m scripts.references`. Change the code, not this file. -->"
SHARED_OPTIONS = ("help", "json", "actor", "directory")


def row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def keys_page():
    lines = [
        f"{MADE}\n\n# Keys\n",
        "`?` shows a screen's keys, and `:` finds an action by name. To rebind one, put its name",
        "under `[keys]` in [your config](configuration.md#the-app).",
    ]
    for scope in scopes():
        lines += [f"\n## {title_of(scope)}\n", row("Key", "Action", "Name"), "|---|---|---|"]
        for key in keys_of(scope):
            pressed = " ".join(f"`{name}`" for name in shown(key.keys))
            lines.append(row(pressed, key.help, f"`{key_id(scope, key)}`"))
    return "\n".join(lines) + "\n"


def argument_row(action):
    value = action.metavar or (action.dest.upper() if action.nargs != 0 else "")
    written = " ".join(filter(None, [", ".join(action.option_strings), value]))
    required = " (required)" if action.required and action.option_strings else ""
    return row(f"`{written}`", f"{action.help or ''}{required}")


def commands_page():
    lines = [
        f"{MADE}\n\n# Commands\n",
        "Every command also takes `--json`, `--as NAME` and `-C DIR`. [Scripting](scripting.md)",
        "has those, the exit codes and the JSON keys. `--help` adds examples.",
    ]
    for title, commands in GROUPS.items():
        lines.append(f"\n## {title}")
        for command in commands:
            parser = parser_for(command)
            own = [
                a for a in parser._actions if a.dest not in SHARED_OPTIONS and a.help != SUPPRESS
            ]
            lines += [f"\n### {command.name}\n", f"{parser.description}\n"]
            if own:
                lines += [row("Argument", "Meaning"), "|---|---|", *map(argument_row, own)]
    return "\n".join(lines) + "\n"


PAGES = {"keys.md": keys_page, "commands.md": commands_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), encoding="utf-8")
