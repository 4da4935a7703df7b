"""Half-written text, kept so that it outlives a killed terminal."""

from collections.abc import Mapping

from rereview.workspace.context import Workspace


class Drafts:
    """The drafts on one subject, such as a review, by the name of the form they belong to."""

    def __init__(self, workspace: Workspace, subject: str) -> None:
        self._local_data = workspace.local_data("drafts")
        self._subject = subject

    def values(self, form: str) -> dict[str, str]:
        return dict(self._local_data.get(self._subject).get(form, {}).get("values", {}))

    def keep(self, form: str, values: Mapping[str, str], *, in_hand: bool) -> None:
        """A draft is `in_hand` while its form is open."""
        draft = {"values": dict(values), "in_hand": in_hand}
        self._local_data.put(self._subject, {**self._local_data.get(self._subject), form: draft})

    def drop(self, form: str) -> None:
        drafts = self._local_data.get(self._subject)
        if drafts.pop(form, None):
            self._local_data.put(self._subject, drafts)

    def interrupted(self) -> str | None:
        """The form that was open when the app last ended."""
        drafts = self._local_data.get(self._subject)
        return next((form for form, draft in drafts.items() if draft["in_hand"]), None)
