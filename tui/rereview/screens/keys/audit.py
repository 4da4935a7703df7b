"""The audit."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("open", "enter", "Open the review's desk", "open"),
    Key("only_failed", "f", "Show only what fell through, or every rejection", "only failed"),
    Key("next_failed", "n", "Next rejection that fell through", "next failed"),
    Key("handoff", "H", "See and hand over the worker's prompt", "handoff"),
    Key("read_on", "J,space", "Scroll the feedback down", "read on"),
    Key("read_back", "K", "Scroll the feedback up"),
    Key("down", "j,down", "Next rejection"),
    Key("up", "k,up", "Previous rejection"),
    Key("first", "g,home", "First rejection"),
    Key("last", "G,end", "Last rejection"),
)
