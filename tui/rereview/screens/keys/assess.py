"""In the assess dialog, where a digit picks the transition."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("toggle_hunk", "h", "Use the changed hunk as evidence"),
    Key("toggle_repro", "r", "Run the reproduction command as evidence"),
    Key("toggle_autofix", "x", "Use the passed autofix as evidence"),
    Key("cite", "c", "Cite the lines selected in the diff"),
    Key("note", "n", "Write a note", "note"),
    Key("assessor", "a", "Change the assessor", "assessor"),
)
