"""The diff."""

from rereview.screens.base.keymap import Key
from rereview.widgets.diffs.commands import DIFF_COMMANDS

_IN_FOOTER = {"next_hunk": "change", "next_file": "file", "toggle_seen": "seen"}

KEYS = tuple(
    Key(f"diff('{name}')", keys, told, _IN_FOOTER.get(name, ""))
    for name, keys, told in DIFF_COMMANDS
)
