"""The list of scenarios."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("play", "enter", "Play the scenario", "play"),
    Key("down", "j", "Next scenario"),
    Key("up", "k", "Previous scenario"),
)
