"""The handoff."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("copy", "y", "Copy the prompt, and record it as handed over", "copy"),
    Key("save", "s", "Save the prompt to a file, and record it as handed over", "save"),
    Key("worker", "w", "Name the worker", "worker"),
    Key("toggle_brief", "b", "Add the whole brief, for a worker that starts afresh", "brief"),
)
