"""An autofix."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("apply", "a", "Apply this fix to the working tree", "apply"),
    Key("run", "r", "Run a fix and its gate, in a worktree of their own", "run"),
    Key("earlier", "K", "Earlier attempt", "earlier"),
    Key("later", "J", "Later attempt", "later"),
    Key("switch_pane", "tab", "Switch between the diff and the gate's output", "pane"),
)
