"""Whether a value read from JSON or TOML has the form that its reader expects.

A shape is a type, a predicate, a list of one shape, a dict of shapes, or a tuple of choices.
Keys that a shape does not name are kept and ignored: a later release may add them.
"""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    NamedTuple,
    NotRequired,
    Union,
    get_args,
    get_origin,
    is_typeddict,
)


class _IfPresent(NamedTuple):
    shape: Any


def fits(value: Any, shape: Any) -> bool:
    if shape is None:
        return value is None
    if isinstance(shape, type):
        return type(value) is shape
    if isinstance(shape, tuple):
        return any(fits(value, choice) for choice in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and not misfits(value, shape)
    return bool(shape(value))


def misfits(data: dict[str, Any], shape: dict[str, Any]) -> list[str]:
    """The keys that are missing, or of the wrong form."""
    return [
        key
        for key, wanted in shape.items()
        if not (fits(data[key], wanted) if key in data else isinstance(wanted, _IfPresent))
    ]


def _shape_of(annotation: Any) -> Any:
    """The shape that a type stands for. `Annotated[str, predicate]` stands for its predicate."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return parts[1]
    if origin is NotRequired:
        return _IfPresent(shape_of(parts[0]))
    if origin in (Union, UnionType):
        return tuple(map(shape_of, parts))
    if origin is list:
        return list if parts[0] is Any else [shape_of(parts[0])]
    if origin is dict:
        values = shape_of(list[parts[1]])  # type: ignore[valid-type]
        return lambda value: isinstance(value, dict) and fits(list(value.values()), values)
    if is_typeddict(annotation):
        return {key: shape_of(field) for key, field in annotation.__annotations__.items()}
    return None if annotation is NoneType else annotation


shape_of: Callable[[Any], Any] = cache(_shape_of)
