"""The first screen."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("new", "enter,n", "Review the present changes", "review"),
    Key("demo", "d", "Play a demo in a scratch repository", "demo"),
)
