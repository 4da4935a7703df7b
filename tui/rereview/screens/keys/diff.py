"""The diff."""

from rereview.screens.keymap import Key
from rereview.widgets.diff.commands import DIFF_COMMANDS

KEYS = tuple(Key(f"diff('{name}')", keys, told) for name, keys, told in DIFF_COMMANDS)
