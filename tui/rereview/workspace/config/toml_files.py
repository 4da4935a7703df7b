"""Reading TOML so that every error names the file and the line."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from rereview_core.errors import BadInput
from rereview_core.log.shapes import fits
from rereview_core.text import listed

# For each key: its shape (see `shapes.fits`), and that shape in words.
Schema = Mapping[str, tuple[Any, str]]

MAX_TOML_CHARS = 256 << 10
MAX_KEY_PARTS = 32
# tomllib takes time and memory by the square of the parts in a dotted key.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{MAX_KEY_PARTS}}}")
_BARE_VALUE = re.compile(r"true|false|(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,9})?")
_TOO_DEEP = "values are nested too deeply. Flatten them."


class TomlFile:
    def __init__(self, text: str, source: str) -> None:
        self._lines = text.split("\n")
        self._source = source
        if len(text) > MAX_TOML_CHARS:
            raise self._error(1, f"the file is over {MAX_TOML_CHARS >> 10} KiB. Shorten it.")
        if deep := _DEEP_KEY.search(text):
            raise self._error(text.count("\n", 0, deep.start()) + 1, _TOO_DEEP)
        try:
            self.values = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            said = re.fullmatch(r"(.*) \(at (?:line (\d+).*|end of document)\)", str(error), re.S)
            line = int(said[2]) if said and said[2] else len(text.rstrip().split("\n"))
            raise self._error(line, f"{said[1] if said else error}. Fix the TOML.") from None
        except RecursionError:
            raise self._error(1, _TOO_DEEP) from None
        except ValueError:
            raise self._error(1, "a number has too many digits. Shorten it.") from None

    def checked(self, values: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
        """`values` under the schema's spelling of each key."""
        result = {}
        for written, value in values.items():
            key = written.lower().replace("-", "_")
            if key not in schema:
                raise self.complaint(written, f"is not a setting. Use {listed(schema, 'or')}.")
            shape, words = schema[key]
            if not fits(value, shape):
                quoted = " Take away the quotes." if _fits_unquoted(value, shape) else ""
                raise self.complaint(written, f"must be {words}.{quoted}")
            result[key] = value
        return result

    def complaint(self, key: str, problem: str) -> BadInput:
        setting = re.compile(rf"""(^\s*\[*|[.{{,]\s*)["']?{re.escape(key)}["']?\s*[=.\]]""", re.I)
        line = next((at for at, text in enumerate(self._lines, 1) if setting.search(text)), 1)
        return self._error(line, f"'{key}' {problem}")

    def _error(self, line: int, problem: str) -> BadInput:
        return BadInput("bad-config", f"{self._source}, line {line}: {problem}")


def _fits_unquoted(value: Any, shape: Any) -> bool:
    is_bare = isinstance(value, str) and _BARE_VALUE.fullmatch(value)
    return bool(is_bare) and fits(tomllib.loads(f"value = {value}")["value"], shape)
