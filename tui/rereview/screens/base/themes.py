"""The dark and the light theme, and their twins in the terminal's own colours."""

from dataclasses import replace

from textual.theme import Theme

_OWN = (
    Theme(
        name="dark",
        primary="#6ea8fe",
        secondary="#7dcfff",
        accent="#c9a0ff",
        warning="#e5b84b",
        error="#ff4d4d",
        success="#4cc38a",
        foreground="#d8dee9",
        background="#12151c",
        surface="#1a1f29",
        panel="#232a37",
        dark=True,
        variables={
            "text-muted": "#8b95a7",
            "text-error": "#ff6b6b",
            "input-selection-background": "#6ea8fe 35%",
        },
    ),
    Theme(
        name="light",
        primary="#1f62c9",
        secondary="#0b7285",
        accent="#7a3fc4",
        warning="#a86a00",
        error="#d01818",
        success="#187a43",
        foreground="#1f2430",
        background="#fcfcfd",
        surface="#f1f3f6",
        panel="#e3e7ee",
        dark=False,
        variables={
            "text-muted": "#5f6878",
            "text-error": "#c40f0f",
            "input-selection-background": "#1f62c9 25%",
        },
    ),
)
# Drawn as the others are, and then reduced. Textual's themes of these names cannot mix a tint.
ANSI = "ansi-"
THEMES = (*_OWN, *(replace(theme, name=f"{ANSI}{theme.name}") for theme in _OWN))
