"""In a dialog."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("save", "enter,ctrl+s", "Save; in a text of several lines, only the second key", "save"),
    Key("next_field", "tab", "Next field", "next field"),
    Key("editor", "ctrl+o", "Write the text in $EDITOR", "$EDITOR"),
    Key("close", "escape", "Close, and keep the draft", "close"),
)
