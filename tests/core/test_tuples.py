"""Our named tuples against the standard ones."""

import copy
import pickle
import typing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core import tuples
from rereview_core.anchors import Anchor


def declared_with(base):
    class Row(base):
        """A row."""

        path: str
        index: int
        last: int = 9
        note: str = ""

        @property
        def size(self):
            return self.last - self.index

    return Row


Ours, Standard = declared_with(tuples.NamedTuple), declared_with(typing.NamedTuple)
NAMED = st.dictionaries(st.sampled_from([*Standard._fields, "cls", "other"]), st.integers())


def seen(make):
    try:
        row = make()
    except (TypeError, ValueError):
        return "refused"
    return tuple(row), row._asdict(), repr(row), hash(row), row.index, row.size, row.__doc__


@given(st.lists(st.integers(), max_size=5), NAMED)
def test_they_take_and_refuse_the_same_arguments(values, named):
    assert seen(lambda: Ours(*values, **named)) == seen(lambda: Standard(*values, **named))


@given(NAMED)
def test_they_replace_the_same_fields(changes):
    ours, standard = Ours("a", 1), Standard("a", 1)
    assert seen(lambda: ours._replace(**changes)) == seen(lambda: standard._replace(**changes))


def test_they_describe_themselves_alike():
    for name in ("_fields", "_field_defaults", "__match_args__", "__annotations__", "__module__"):
        assert getattr(Ours, name) == getattr(Standard, name)


@pytest.mark.parametrize("name", ["path", "other"])
def test_nothing_can_be_assigned(name):
    with pytest.raises(AttributeError):
        setattr(Ours("a", 1), name, 2)


def test_copies_keep_their_class():
    anchor = Anchor("a.py", 1, 2)
    for same in (copy.deepcopy(anchor), pickle.loads(pickle.dumps(anchor))):
        assert type(same) is Anchor and same == anchor


def test_a_default_before_a_required_field_is_refused():
    with pytest.raises(TypeError, match="defaults must come last"):

        class Wrong(tuples.NamedTuple):
            first: int = 0
            second: int
