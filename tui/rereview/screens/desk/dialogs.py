"""Opening the desk's forms. Each is imported when first opened, to keep the first frame quick."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from rereview.actions.desk.drafting import Drafts
from rereview.screens.desk.comparing import Comparing
from rereview.screens.desk.state import Desk
from rereview_core.errors import RereviewError
from rereview_core.log.rules import check_not_ended
from rereview_core.review.state import Review

if TYPE_CHECKING:
    from rereview.screens.desk.review_form import FormContext


@dataclass
class Dialogs:
    desk: Desk
    comparing: Comparing

    @property
    def drafts(self) -> Drafts:
        return Drafts(self.desk.workspace, self.desk.review.id)

    def context(self) -> "FormContext":
        from rereview.screens.desk.review_form import FormContext

        desk = self.desk
        chosen = desk.diff.selection()
        actor = desk.situation.actor
        return FormContext(desk.workspace, desk.review, desk.version, actor, self.drafts, chosen)

    def open(self, form: Screen[Any], then: Callable[[Review], None] | None = None) -> None:
        def closed(review: Review | None) -> None:
            if review:
                self.comparing.take(review)
                if then:
                    then(review)

        self.desk.page.app.clear_notifications()  # They speak of the step before.
        self.desk.page.app.push_screen(form, closed)

    def passes(self, check: Callable[[], object]) -> bool:
        """Refuse now what a form could not save, before anything is typed into it."""
        try:
            check_not_ended(self.desk.review)
            check()
        except RereviewError as error:
            self.desk.page.refused(error)
            return False
        return True
