"""A refusal is worded for the command line. In a dialog it must speak of that dialog's fields."""

import re
from collections.abc import Mapping

# Commands in backticks are matched first, and stay as they are.
_FLAG = re.compile(
    r"`[^`]*`|"
    r"(?P<word>\bwith |\b[Gg]ive |\b[Aa]dd )?(?<![\w-])--(?P<name>[a-z][a-z-]*)(?: [A-Z]{3,}\b)?"
)
_FIELDS_OF_FLAGS = {"feedback_file": "message", "review_feedback_file": "message"}


def without_flags(message: str, labels: Mapping[str, str]) -> str:
    """`labels` has each field's label under its key, which is its flag's name."""

    def field(flag: re.Match[str]) -> str:
        key = (flag["name"] or "").replace("-", "_")
        if (label := labels.get(_FIELDS_OF_FLAGS.get(key, key))) is None:
            return flag[0]
        word = flag["word"] or ""
        return f"{'in ' if word == 'with ' else word}the {label} field"

    # Two flags may lead to one field.
    return re.sub(r"(the [\w ]+ field)(?: or \1)+", r"\1", _FLAG.sub(field, message))
