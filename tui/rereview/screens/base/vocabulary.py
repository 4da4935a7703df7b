"""Checking the user's config against the themes, actions and keys that exist."""

from collections.abc import Mapping

from textual.keys import Keys
from textual.theme import BUILTIN_THEMES

from rereview.screens.base.keymap import beside, key_id, keys_of, scopes
from rereview.screens.base.themes import THEMES
from rereview.widgets.base.textual_internals import key_of_character
from rereview.workspace.config.preferences import Vocabulary
from rereview_core.text import listed


def spelled(keys: str) -> str:
    """`?, Ctrl+A` as Textual names those keys."""
    words = [word.strip() for word in keys.split(",")] if keys != "," else [keys]
    return ",".join(key_of_character(w) if len(w) == 1 else w.lower() for w in words if w)


def _theme_problem(name: str) -> str:
    known = dict.fromkeys([*(theme.name for theme in THEMES), *BUILTIN_THEMES])
    return "" if name in known else f"names no theme. Use {listed(known, 'or')}."


def _key_problem(action: str, rebound: Mapping[str, str]) -> str:
    scope = action.partition(".")[0]
    if scope not in scopes() or action not in (key_id(scope, key) for key in keys_of(scope)):
        return "is not an action. docs/keys.md lists them, such as desk.approve."
    wanted = set(filter(None, spelled(rebound[action]).split(",")))
    named = {key.value for key in Keys} | {key_of_character(chr(code)) for code in range(32, 127)}
    for key in sorted(wanted):
        if key not in named and len(key) > 1 and not key.startswith("alt+"):
            return (
                f"has '{key}', which is not a key. Write a character, or a name like ctrl+a or f2."
            )
    for other in (scope, *beside(scope)):
        for rival in keys_of(other, {name: spelled(keys) for name, keys in rebound.items()}):
            name, taken = key_id(other, rival), wanted & set(rival.keys.split(","))
            if taken and name != action:
                return f"takes '{min(taken)}' from {name}. Give that another key too."
    return ""


VOCABULARY = Vocabulary(_theme_problem, _key_problem)
