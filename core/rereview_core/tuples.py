"""`typing.NamedTuple`, at a fraction of the cost to define.

The standard one compiles a constructor for each class, and every command loads some fifty. These
share one constructor. Type checkers see the standard one.
"""

from collections import namedtuple
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]

# The descriptor that reads a standard named tuple's field.
_Field: Any = type(vars(namedtuple("_Sample", "field"))["field"])
_new_tuple = tuple.__new__


class _Named(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def _replace(self, /, **changes: Any) -> Any:
        changed = _new_tuple(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {', '.join(changes)}")
        return changed

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({values})"

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


def _constructor(fields: tuple[str, ...], defaults: dict[str, Any]) -> Callable[..., Any]:
    size, padding = len(fields), tuple(defaults.values())
    required = size - len(padding)

    def construct(cls: Any, /, *values: Any, **named: Any) -> Any:
        if not named and required <= len(values) <= size:
            return _new_tuple(cls, values + padding[len(values) - required :])
        rest, known = fields[len(values) :], defaults | named
        if len(values) > size or not named.keys() <= set(rest) <= known.keys():
            given = f"{len(values)} values and {sorted(named)}"
            raise TypeError(f"{cls.__name__} takes {', '.join(fields)}, not {given}")
        return _new_tuple(cls, (*values, *map(known.__getitem__, rest)))

    return construct


class _Maker(type):
    def __new__(mcs, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(mcs, name, bases, body)
        made: Any = type(name, (_Named,), {**body, "__slots__": ()})
        made._fields = fields = tuple(made.__annotations__)
        made.__match_args__ = fields  # type: ignore[misc]
        made._field_defaults = defaults = {key: body[key] for key in fields if key in body}
        if len(bases) > 1 or tuple(defaults) != fields[len(fields) - len(defaults) :]:
            raise TypeError(f"{name} must have no other base, and its defaults must come last")
        made.__new__ = _constructor(fields, defaults)
        for index, field in enumerate(fields):
            setattr(made, field, _Field(index, None))
        return made


if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class NamedTuple(metaclass=_Maker):
        pass
