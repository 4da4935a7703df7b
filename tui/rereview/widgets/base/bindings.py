"""Declaring an action, once, on the method that does it.

Bindings, footer, help, palette, the names in the user's config and the key reference follow.
"""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

# Whether an action is worth offering now: a function of the method's object, or its attribute.
When = Callable[[Any], object] | str
_Method = TypeVar("_Method", bound=Callable[..., None])


class Key(NamedTuple):
    """`action` names an `action_` method; `keys` is in Textual's comma form."""

    action: str
    keys: str
    help: str
    # Its word in the footer. Without one it is in the help and the palette only.
    label: str
    when: When
    # It may lead to a change of the review, so a read-only screen refuses it.
    writes: bool
    method: str
    arguments: tuple[object, ...]

    def suits(self, owner: object) -> bool:
        ask = attrgetter(self.when) if isinstance(self.when, str) else self.when
        return bool(ask(owner))


def binding(
    keys: str,
    help: str,
    label: str = "",
    *,
    when: When = lambda _: True,
    writes: bool = False,
    call: tuple[str, object] | None = None,
) -> Callable[[_Method], _Method]:
    """A method may serve several actions: `call` gives each its name, and its argument."""

    def declare(method: _Method) -> _Method:
        action = call[0] if call else method.__name__.removeprefix("action_")
        key = Key(
            action, keys, help, label, when, writes, method.__name__, call[1:] if call else ()
        )
        vars(method).setdefault("bindings", []).insert(0, key)
        return method

    return declare


def declared(owner: type) -> list[Key]:
    """The actions of the classes in its `PARTS`, then its own, each in the order of the source."""
    return [key for holder in (*vars(owner).get("PARTS", ()), owner) for key in _own(holder)]


def adopt(owner: object, *parts: object) -> dict[str, object]:
    """Put the parts' actions where Textual looks for them. Returns the part for each action."""
    keys = [(key, part) for part in parts for key in _own(type(part))]
    for key, part in keys:
        setattr(owner, f"action_{key.action}", partial(getattr(part, key.method), *key.arguments))
    return {key.action: part for key, part in keys}


def _own(holder: type) -> list[Key]:
    return [key for member in vars(holder).values() for key in getattr(member, "bindings", ())]
