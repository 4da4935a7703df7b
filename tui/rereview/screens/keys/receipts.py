"""The receipts."""

from rereview.screens.base.keymap import Key

KEYS = (
    Key("export", "e", "Export the chain as a bundle that verifies anywhere", "export"),
    Key("copy_comment", "y", "Copy the tracker comment", "copy comment"),
    Key("verify", "r", "Verify again", "verify"),
    Key("switch_pane", "tab", "Switch between the passes and the checks", "pane"),
    Key("down", "j", "Next pass, or scroll the checks"),
    Key("up", "k", "Previous pass, or scroll the checks"),
)
