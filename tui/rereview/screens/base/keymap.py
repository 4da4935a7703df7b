"""The declared actions by scope, with the user's keys, and how keys are named."""

from collections.abc import Mapping

from rereview.screens.base.names import NAMED, class_named
from rereview.widgets.base.bindings import Key, declared

_SYMBOLS = {
    "question_mark": "?",
    "slash": "/",
    "colon": ":",
    "dollar_sign": "$",
    "less_than_sign": "<",
    "greater_than_sign": ">",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "left_curly_bracket": "{",
    "right_curly_bracket": "}",
    "escape": "esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
}


def scopes() -> list[str]:
    return list(NAMED)


def keys_of(scope: str, rebound: Mapping[str, str] | None = None) -> list[Key]:
    """A scope's actions, with the user's keys in place of ours."""
    keys, chosen = declared(class_named(scope)), rebound or {}
    if scope == "diff":  # Its screen gets these first, since another pane may have the focus.
        keys = [key._replace(action=f"diff('{key.action}')") for key in keys]
    return [key._replace(keys=chosen.get(key_id(scope, key), key.keys)) for key in keys]


def title_of(scope: str) -> str:
    return NAMED[scope][1]


def key_id(scope: str, key: Key) -> str:
    """The name in the user's config. An action with an argument goes by that argument."""
    name = key.action.removesuffix("')").rpartition("'")[2]
    return f"{scope}.{name}"


def shown(keys: str) -> list[str]:
    """Keys as they are printed on a keyboard."""
    return [_SYMBOLS.get(key, key) for key in keys.split(",") if key]
