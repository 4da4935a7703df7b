"""Importing findings."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("record", "enter,ctrl+s", "Record the findings as they are shown", "record"),
    Key("drop", "d", "Drop the selected finding, or take it back", "drop"),
    Key("merge", "m", "Merge the selected finding into the one above", "merge"),
    Key("split", "s", "Start a finding at the line chosen in the text", "split"),
    Key("repeat", "r", "Attach it to the finding that it resembles, or detach it", "repeat"),
    Key("all_lines", "a", "Take a scan's results on unchanged lines too, or not", "all lines"),
    Key("fixed", "f", "Record, and close the findings that the scan no longer reports", "fixed"),
    Key("edit", "e", "Edit the title and the severity", "edit"),
    Key("undo", "u", "Undo the last correction", "undo"),
    Key("paste", "p", "Paste another text, or name a file", "paste"),
    Key("next_pane", "tab", "Switch between the findings and the text"),
    Key("down", "j,down", "Down"),
    Key("up", "k,up", "Up"),
)
