"""The board."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("open", "enter", "Open the review's desk", "open"),
    Key("filter", "slash", "Filter by name, title, lane, worker, turn or `warning`", "filter"),
    Key("new", "n", "Review the present changes", "new"),
    Key("handoff", "H", "See and hand over the worker's prompt", "handoff"),
    Key("stepper", "T", "Step through the timeline and the worker's drift", "timeline"),
    Key("audit", "U", "Audit every rejection's feedback", "audit"),
    Key("demo", "D", "Play a demo scenario", "demo"),
    Key("down", "j,down", "Next review"),
    Key("up", "k,up", "Previous review"),
    Key("first", "g,home", "First review"),
    Key("last", "G,end", "Last review"),
)
