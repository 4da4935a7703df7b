"""The user's own config for the app, and the layout that it remembers between runs."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rereview.workspace.store.local_data import LocalData
from rereview.workspace.system.files import read_document
from rereview_core.log.shapes import fits

FINDINGS_PERCENT = range(20, 61)
_SWITCH = (bool, "true or false")
_LAYOUT: Mapping[str, tuple[Any, str]] = {
    **dict.fromkeys(("split", "wrap", "tree", "ignore_whitespace", "brief"), _SWITCH),
    "findings_percent": (lambda n: type(n) is int and n in FINDINGS_PERCENT, "20 to 60"),
}
_TOP: Mapping[str, tuple[Any, str]] = {
    "theme": (str, 'a name in quotes, such as "light"'),
    "layout": (dict, "a table, [layout]"),
    "keys": (dict, "a table, [keys]"),
}


class Layout(NamedTuple):
    theme: str = "dark"
    split: bool = False
    wrap: bool = False
    tree: bool = True
    ignore_whitespace: bool = False
    brief: bool = True
    findings_percent: int = 30


class Vocabulary(NamedTuple):
    """What the app knows. Each returns what is wrong with a setting, or nothing."""

    theme: Callable[[str], str]
    key: Callable[[str, Mapping[str, str]], str]


class Preferences:
    """What was last chosen in the app holds, until the config's own word on it changes."""

    def __init__(self, home: Path, vocabulary: Vocabulary) -> None:
        self._local_data = LocalData(home / "layout")
        self.keys: dict[str, str] = {}
        self._configured: dict[str, Any] = {}
        if (path := config_path()).exists():
            self._read(path, vocabulary)
        remembered = self._local_data.get("layout")
        before, shapes = remembered.get("configured", {}), {**_TOP, **_LAYOUT}
        chosen = {
            key: value
            for key, value in remembered.get("chosen", {}).items()
            if key in Layout._fields
            and fits(value, shapes[key][0])
            and before.get(key) == self._configured.get(key)
            and not (key == "theme" and vocabulary.theme(value))
        }
        self.layout = Layout(**{**self._configured, **chosen})

    def remember(self, **changes: Any) -> None:
        self.layout = self.layout._replace(**changes)
        self._local_data.put(
            "layout", {"configured": self._configured, "chosen": self.layout._asdict()}
        )

    def _read(self, path: Path, vocabulary: Vocabulary) -> None:
        from rereview.workspace.config.toml_files import TomlFile

        file = TomlFile(read_document(path), str(path))
        top = file.checked(file.values, _TOP)
        self._configured = file.checked(top.get("layout", {}), _LAYOUT)
        if "theme" in top:
            self._configured["theme"] = top["theme"].lower()
            if problem := vocabulary.theme(self._configured["theme"]):
                raise file.complaint("theme", problem)
        written = {}
        for scope, value in top.get("keys", {}).items():
            # Both "desk.approve" = ... and desk.approve = ... are natural; TOML nests the second.
            for name, keys in value.items() if isinstance(value, dict) else [(scope, value)]:
                if not fits(keys, (str, [str])):
                    raise file.complaint(name, 'must be a key in quotes, such as "ctrl+a".')
                action = (f"{scope}.{name}" if isinstance(value, dict) else name).lower()
                self.keys[action] = keys if isinstance(keys, str) else ",".join(keys)
                written[action] = name
        for action, name in written.items():
            if problem := vocabulary.key(action, self.keys):
                raise file.complaint(name, problem)


def config_path() -> Path:
    return Path(
        os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "rereview/config.toml"
    )
