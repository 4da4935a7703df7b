"""The one list of actions. Bindings, footer, help, palette and the key reference come from it."""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from rereview.screens import keys as _scopes


class Key(NamedTuple):
    """`action` names the screen's `action_` method; `keys` is in Textual's comma form."""

    action: str
    keys: str
    help: str
    # Its word in the footer. Without one it is in the help and the palette only.
    label: str = ""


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
    from pkgutil import iter_modules

    return sorted(module.name for module in iter_modules(_scopes.__path__))


def keys_of(scope: str, rebound: Mapping[str, str] | None = None) -> list[Key]:
    """A screen's actions, with the user's keys in place of ours."""
    declared: tuple[Key, ...] = import_module(f"{_scopes.__name__}.{scope}").KEYS
    chosen = rebound or {}
    return [key._replace(keys=chosen.get(key_id(scope, key), key.keys)) for key in declared]


def title_of(scope: str) -> str:
    return str(import_module(f"{_scopes.__name__}.{scope}").__doc__).strip().removesuffix(".")


def key_id(scope: str, key: Key) -> str:
    """The name in the user's config. An action with an argument goes by that argument."""
    name = key.action.removesuffix("')").rpartition("'")[2]
    return f"{scope}.{name}"


def shown(keys: str) -> list[str]:
    """Keys as they are printed on a keyboard."""
    return [_SYMBOLS.get(key, key) for key in keys.split(",") if key]
