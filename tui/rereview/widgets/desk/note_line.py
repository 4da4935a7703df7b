"""The note of a decision. What is typed here is text, but for a few keys typed on their own."""

from typing import Protocol

from textual import events

from rereview.widgets.base.fields import OneLine


class Listener(Protocol):
    def take_key(self, key: str) -> bool:
        """Act on a key for good. False if it is not such a key."""

    def try_key(self, key: str) -> bool:
        """Act on a key in a way that can be taken back. False if it is not such a key."""

    def settle_keys(self, *, take_back: bool) -> None: ...

    def clear_key(self) -> bool:
        """Act on the key that empties a field. False to leave it to the note."""


class NoteLine(OneLine):
    """While it is empty a letter may act as a key, as `h` does for the changed hunk.

    Such keys are only held. If more text follows, they were the start of a sentence: what they did
    is taken back, and they become its first letters. A capital letter starts a sentence of its
    own, so it leaves them standing.
    """

    LEAVE_KEYS = ("enter", "ctrl+u")

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener
        self._held = ""

    def on_key(self, event: events.Key) -> None:
        typed = event.character
        if not event.is_printable or not typed:
            return
        if not self._listener.take_key(event.key):
            if self.value or typed in self._held or not self._listener.try_key(event.key):
                self.release(as_text=not typed.isupper())
                return
            self._held += typed
        event.stop()
        event.prevent_default()

    def action_delete_left_all(self) -> None:
        if not self._listener.clear_key():
            super().action_delete_left_all()

    def on_blur(self) -> None:
        self.release(as_text=False)

    def release(self, *, as_text: bool) -> None:
        held, self._held = self._held, ""
        if as_text and held:
            self.insert_text_at_cursor(held)
        self._listener.settle_keys(take_back=as_text)
