"""The keys that the board and the desk share. What they do is imported when first used."""

from collections.abc import Callable
from dataclasses import dataclass

from rereview.screens.base.page import Page
from rereview.widgets.base.bindings import binding
from rereview.workspace.context import Workspace


def _has_review(sending: "Sending") -> bool:
    return sending.name() is not None


@dataclass
class Sending:
    """`name` gives the review that the keys act on, if there is one."""

    page: Page
    workspace: Workspace
    name: Callable[[], str | None]

    @binding(
        "at",
        "Send the handoff to the coding agent, or stop it",
        "agent",
        when=_has_review,
        writes=True,
    )
    def action_send_to_agent(self) -> None:
        from rereview.screens.sending.agents import send_or_stop

        if name := self.name():
            send_or_stop(self.page, self.workspace, name, loop=False)

    @binding("ampersand", "Start the loop of review and fix, or stop it", writes=True)
    def action_start_loop(self) -> None:
        from rereview.screens.sending.agents import send_or_stop

        if name := self.name():
            send_or_stop(self.page, self.workspace, name, loop=True)

    @binding("Y", "Sync the reviews with the remote", writes=True)
    def action_sync(self) -> None:
        from rereview.screens.sending.remotes import sync_now

        sync_now(self.page, self.workspace)

    @binding("ctrl+o", "Open or refresh a pull request", writes=True)
    def action_open_pull(self) -> None:
        from rereview.screens.sending.remotes import offer_to_open

        offer_to_open(self.page, self.workspace, self.name())

    @binding("ctrl+r", "Publish the verdict on the pull request", writes=True)
    def action_publish(self) -> None:
        from rereview.screens.sending.remotes import offer_to_publish

        if name := self.name():
            offer_to_publish(self.page, self.workspace, name)
