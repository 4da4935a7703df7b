"""Everywhere."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("back", "escape", "Go back", "back"),
    Key("help", "question_mark", "Show these keys", "help"),
    Key("palette", "colon", "Find an action by name"),
    Key("toggle_theme", "ctrl+t", "Switch between the dark and the light theme"),
    Key("quit", "q", "Quit; nothing is decided by leaving", "quit"),
)
