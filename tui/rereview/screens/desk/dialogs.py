"""Opening the desk's forms. Each is imported when first opened, to keep the first frame quick."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from rereview.screens.desk.comparing import Comparing
from rereview.screens.desk.state import Desk
from rereview_core.errors import RereviewError
from rereview_core.log.rules import check_not_ended
from rereview_core.review.state import Review


@dataclass
class Dialogs:
    desk: Desk
    comparing: Comparing

    def open(
        self,
        form: str,
        *args: object,
        then: Callable[[Review], None] | None = None,
        **options: object,
    ) -> None:
        """`form` is a module of this folder and a class in it: `brief_form:BriefForm`."""

        def closed(review: Review | None) -> None:
            if review:
                self.comparing.take(review)
                if then:
                    then(review)

        self.desk.page.app.clear_notifications()  # They speak of the step before.
        made = resolve_name(f"{__package__}.{form}")(self.desk, *args, **options)
        self.desk.page.app.push_screen(made, closed)

    def passes(self, check: Callable[[], object]) -> bool:
        """Refuse now what a form could not save, before anything is typed into it."""
        try:
            check_not_ended(self.desk.review)
            check()
        except RereviewError as error:
            self.desk.page.refused(error)
            return False
        return True
