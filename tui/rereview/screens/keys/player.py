"""The scenario player."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("later", "right,l,space", "Go one step on", "next"),
    Key("earlier", "left,h", "Go one step back", "previous"),
    Key("take_over", "enter", "Take over in the real desk, on a copy of this step", "take over"),
    Key("switch_pane", "tab", "Scroll the other side", "side"),
    Key("first", "g,home", "Go to the first step"),
    Key("last", "G,end", "Go to the last step"),
)
