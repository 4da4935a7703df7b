"""Screens by name. They open each other through this table, and load only when first opened."""

from pkgutil import resolve_name
from typing import Any

# Each name is also the scope of that class's actions in the user's config, as in `desk.approve`.
# The text is their heading in the help.
NAMED = {
    "everywhere": ("screens.base.page:Page", "Everywhere"),
    "board": ("screens.board.screen:BoardScreen", "The board"),
    "desk": ("screens.desk.screen:DeskScreen", "The desk"),
    "diff": ("widgets.diffs.pane:DiffPane", "The diff"),
    "form": ("screens.base.form:Form", "In a dialog"),
    "assess": (
        "screens.desk.assess:AssessForm",
        "In the assess dialog, where a digit picks the transition",
    ),
    "handoff": ("screens.handoff.screen:HandoffScreen", "The handoff"),
    "audit": ("screens.handoff.audit:AuditScreen", "The audit"),
    "autofix": ("screens.autofix.screen:AutofixScreen", "An autofix"),
    "demo": ("screens.demo.player:DemoScreen", "The list of scenarios"),
    "importing": ("screens.imports.screen:ImportScreen", "Importing findings"),
    "player": ("screens.demo.player:PlayerScreen", "The scenario player"),
    "preview": ("screens.board.preview:PreviewScreen", "Before there is a review"),
    "receipts": ("screens.receipts.screen:ReceiptsScreen", "The receipts"),
    "sending": ("screens.sending.part:Sending", "Agents and remotes, on the board and the desk"),
    "stepper": ("screens.handoff.stepper:StepperScreen", "The stepper"),
    "welcome": ("screens.board.starting:WelcomeScreen", "The first screen"),
}
# The scopes whose actions another class declares, so that the screen can be drawn without them.
_DECLARED_APART = {"desk": "screens.desk.parts:DeskParts"}


def class_named(name: str) -> Any:
    return resolve_name(f"rereview.{NAMED[name][0]}")


def class_declaring(scope: str) -> Any:
    return resolve_name(f"rereview.{_DECLARED_APART.get(scope, NAMED[scope][0])}")
