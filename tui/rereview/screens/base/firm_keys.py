"""The actions whose default keys a user's config cannot take without giving them others.

Every other action gives way, so that a new default key never makes a working config wrong.
"""

FIRM = {
    "everywhere": "back help palette toggle_theme quit",
    "board": "open filter new handoff stepper audit demo down up first last",
    "desk": (
        "assess confirm raise reject approve handoff next_finding previous_finding amend "
        "reanchor output import autofix versions toggle_whole latest submit move toggle_brief "
        "edit_brief stepper receipts take_over write_back next_pane zoom narrower wider copy "
        "open_editor"
    ),
    "diff": (
        "line_down line_up half_page_down half_page_up next_page previous_page first_line "
        "last_line pan_left pan_right line_start line_end next_hunk previous_hunk next_file "
        "previous_file find_file search next_match previous_match select_range expand "
        "whole_file toggle_seen toggle_split toggle_wrap toggle_whitespace toggle_tree"
    ),
    "form": "save next_field editor close",
    "assess": "toggle_hunk toggle_repro toggle_autofix cite note assessor",
    "handoff": "copy save worker toggle_brief",
    "audit": "open only_failed next_failed handoff read_on read_back down up first last",
    "autofix": "apply run earlier later switch_pane",
    "demo": "play down up",
    "importing": (
        "record drop merge split repeat all_lines fixed edit undo paste next_pane down up"
    ),
    "player": "later earlier take_over switch_pane first last",
    "receipts": "export copy_comment verify switch_pane down up",
    "stepper": "earlier later divergence worker desk first last",
    "welcome": "new demo",
}
