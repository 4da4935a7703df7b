"""Sync and pull requests. Git is lent the terminal, where it may ask for a password."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from textual.app import ComposeResult

from rereview.actions.github.opening import open_pull
from rereview.actions.github.plan import Publication
from rereview.actions.github.publishing import Published, publish_verdict
from rereview.actions.github.wording import opened_line, outcome_line, preview_parts
from rereview.actions.log.ledger import load
from rereview.actions.sync.exchange import sync
from rereview.actions.sync.wording import share_question, sync_lines, sync_notices
from rereview.screens.base.form import Form
from rereview.screens.base.page import Page
from rereview.screens.base.questions import Notice, Question
from rereview.widgets.base.fields import ShortText
from rereview.widgets.base.safe import block, line, stacked
from rereview.workspace.context import Workspace
from rereview.workspace.sync.remotes import Remote
from rereview.workspace.system.files import system_failure
from rereview_core.errors import BadInput, RereviewError

_Result = TypeVar("_Result")


def sync_now(page: Page, workspace: Workspace, *, agreed: str = "") -> None:
    """Private things are withheld, until the question about just those was `agreed` to."""
    asked: list[str] = []

    def ask(remote: Remote, counts: Mapping[str, int]) -> bool:
        asked.append(share_question(remote, counts))
        return asked[-1] == agreed

    def answered(yes: bool | None) -> None:
        if yes:
            sync_now(page, workspace, agreed=asked[-1])
        else:
            _report(page, "Sync", lines, notices)

    if outcome := _on_the_terminal(page, "Syncing", partial(sync, workspace, ask=ask)):
        lines, notices = sync_lines(outcome), sync_notices(workspace, outcome)
        if asked and asked[-1] != agreed:
            said = "\n\n".join(("\n".join([*lines, *notices]), asked[-1]))
            page.app.push_screen(Question("Sync", said, "publish them"), answered)
        else:
            _report(page, "Sync", lines, notices)


class PullForm(Form[str]):
    VERB = "open"

    def __init__(self, workspace: Workspace, known: str) -> None:
        super().__init__("Open or refresh a pull request", workspace)
        self._known = known

    def fields(self) -> ComposeResult:
        yield ShortText("pull", "Which", self._known, "its number or its address")

    def work(self, values: Mapping[str, str]) -> Callable[[], str]:
        if not (given := values["pull"].strip()):
            raise BadInput("usage", "Type the pull request's number or its address.")
        return lambda: given


def offer_to_open(page: Page, workspace: Workspace, name: str | None) -> None:
    def ask(known: str) -> None:
        page.app.push_screen(PullForm(workspace, known), chosen)

    def chosen(given: str | None) -> None:
        opening = partial(open_pull, workspace, given or "")
        if given and (opened := _on_the_terminal(page, "Fetching the pull request", opening)):
            if name != opened.review.name:
                page.open("desk", workspace, opened.review.name)
            _report(page, "Pull request", [opened_line(opened)], opened.notices)

    page.perform(lambda: load(workspace, name).pr_url if name else "", ask, holds_keys=True)


def offer_to_publish(page: Page, workspace: Workspace, name: str) -> None:
    """Only what was shown is sent. If the plan has changed by then, it is shown again."""

    def publish(agreed: Sequence[tuple[str, str]] | None) -> None:
        def agrees(plan: Publication) -> bool:
            return preview_parts(plan) == agreed

        page.shell.tell("Asking GitHub…" if agreed is None else "Publishing…")
        page.perform(partial(publish_verdict, workspace, name, agrees), done)

    def done(published: Published) -> None:
        _, plan, sent = published
        page.app.clear_notifications()
        if sent or not plan.has_work:
            page.store_changed()
            _report(page, "Pull request", [outcome_line(plan)], plan.notices)
            return
        parts = preview_parts(plan)
        shown = [line(notice, "$text-warning") for notice in plan.notices]
        shown += [stacked([line(heading, "bold"), block(body)]) for heading, body in parts]
        question = Question(f"Send this to {plan.address}?", stacked(shown, gap=1), "send")
        page.shell.show_in_a_pause(question, lambda yes: publish(parts) if yes else None)

    publish(None)


def _on_the_terminal(page: Page, doing: str, work: Callable[[], _Result]) -> _Result | None:
    try:
        return page.shell.lend_terminal(work, saying=f"{doing}… Ctrl-C cancels.")
    except RereviewError as error:
        page.refused(error)
    except OSError as error:
        page.refused(system_failure(error))
    finally:
        page.store_changed()
    return None


def _report(page: Page, heading: str, lines: Sequence[str], notices: Sequence[str]) -> None:
    if notices:
        said = [*map(line, lines), *(block(notice, "$text-warning") for notice in notices)]
        page.shell.show_in_a_pause(Notice(heading, stacked(said)))
    else:
        page.shell.tell("\n".join(lines))
