"""The declared actions by scope, with the user's keys, and how keys are named."""

from collections.abc import Mapping
from string import punctuation

from rereview.screens.base.firm_keys import FIRM
from rereview.screens.base.names import NAMED, class_declaring
from rereview.widgets.base.bindings import Key, declared
from rereview.widgets.base.textual_internals import key_of_character

_SYMBOLS = {
    **{key_of_character(mark): mark for mark in punctuation},
    "escape": "esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
}
# The scopes whose keys are live at the same time as a screen's own.
_BESIDE = {
    "desk": ("diff", "sending", "everywhere"),
    "board": ("sending", "everywhere"),
    "sending": ("board", "desk", "diff", "everywhere"),
    "autofix": ("diff", "everywhere"),
    "preview": ("diff", "everywhere"),
    "diff": ("desk", "autofix", "preview", "sending", "everywhere"),
    "assess": ("form",),
    "form": ("assess",),
}


def beside(scope: str) -> tuple[str, ...]:
    if scope == "everywhere":
        return tuple(other for other in scopes() if other not in ("assess", "form"))
    return _BESIDE.get(scope, ("everywhere",))


def scopes() -> list[str]:
    return list(NAMED)


def keys_of(scope: str, rebound: Mapping[str, str] | None = None) -> list[Key]:
    """A scope's actions, with the user's keys in place of ours."""
    keys, chosen = declared(class_declaring(scope)), rebound or {}
    if scope == "diff":  # Its screen gets these first, since another pane may have the focus.
        keys = [key._replace(action=f"diff('{key.action}')") for key in keys]
    if not chosen:
        return keys
    near = (scope, *beside(scope))
    taken = ",".join(k for name, k in chosen.items() if name.partition(".")[0] in near).split(",")

    def keys_for(key: Key) -> str:
        name = key_id(scope, key)
        if name in chosen or name.partition(".")[2] in FIRM.get(scope, "").split():
            return chosen.get(name, key.keys)
        return ",".join(own for own in key.keys.split(",") if own not in taken)

    return [key._replace(keys=keys_for(key)) for key in keys]


def title_of(scope: str) -> str:
    return NAMED[scope][1]


def key_id(scope: str, key: Key) -> str:
    """The name in the user's config. An action with an argument goes by that argument."""
    name = key.action.removesuffix("')").rpartition("'")[2]
    return f"{scope}.{name}"


def shown(keys: str) -> list[str]:
    """Keys as they are printed on a keyboard."""
    return [_SYMBOLS.get(key, key) for key in keys.split(",") if key]
