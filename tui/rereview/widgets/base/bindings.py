"""Declaring an action, once, on the method that does it.

Bindings, footer, help, palette, the names in the user's config and the key reference follow.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

_Method = TypeVar("_Method", bound=Callable[..., None])


class Key(NamedTuple):
    """`action` names an `action_` method; `keys` is in Textual's comma form."""

    action: str
    keys: str
    help: str
    # Its word in the footer. Without one it is in the help and the palette only.
    label: str
    # Asked of the method's object: whether the action is worth offering now.
    when: Callable[[Any], object] | None
    # It may lead to a change of the review, so a read-only screen refuses it.
    writes: bool


def binding(
    keys: str,
    help: str,
    label: str = "",
    *,
    when: Callable[[Any], object] | None = None,
    writes: bool = False,
) -> Callable[[_Method], _Method]:
    def declare(method: _Method) -> _Method:
        action = method.__name__.removeprefix("action_")
        vars(method)["key"] = Key(action, keys, help, label, when, writes)
        return method

    return declare


def declared(owner: type) -> list[Key]:
    """The actions of the classes in its `PARTS`, then its own, each in the order of the source."""
    holders = (*vars(owner).get("PARTS", ()), owner)
    members = (member for holder in holders for member in vars(holder).values())
    return [key for member in members if isinstance(key := getattr(member, "key", None), Key)]


def adopt(owner: object, *parts: object) -> None:
    """Put the parts' actions where Textual looks for them."""
    for part in parts:
        for name in (f"action_{key.action}" for key in declared(type(part))):
            setattr(owner, name, getattr(part, name))
