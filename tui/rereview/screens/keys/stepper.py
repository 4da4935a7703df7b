"""The stepper."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("earlier", "left,h", "Go one event back", "earlier"),
    Key("later", "right,l", "Go one event on", "later"),
    Key("divergence", "d", "Jump to where the worker first went stale, then to the next", "stale"),
    Key("worker", "w", "Look from the next worker's side", "worker"),
    Key("desk", "enter", "Open the desk as it stood at this step", "desk"),
    Key("first", "g,home", "Go to the first event"),
    Key("last", "G,end", "Go to the present"),
)
