"""Getting the reviewer's attention: in an open app, or else by the best means there is."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.system import desktop
from rereview.workspace.system.posix import file_lock
from rereview_core.conversation.outcomes import reason_to_call
from rereview_core.review.state import Review

_FOLDER = "calls"
# The latest call for each review, by its name. It is one file, so that one read finds them all.
_KEY = "latest"
_KEPT = 50
_NOBODY = "No app is open, so tell the reviewer yourself."


class Call(NamedTuple):
    review: str
    worker: str
    # Such as "agent submitted v2 of upload-retry".
    text: str


class Listener:
    """An open app's side. It hears only the calls that are made after it starts."""

    def __init__(self, workspace: Workspace) -> None:
        self._data = workspace.local_data(_FOLDER)
        self._heard = self._data.get(_KEY)

    def new_calls(self) -> list[Call]:
        before, self._heard = self._heard, self._data.get(_KEY)
        made = sorted(self._heard.items(), key=lambda item: item[1]["time"])
        return [Call(name, c["worker"], c["text"]) for name, c in made if before.get(name) != c]


@contextmanager
def listening(workspace: Workspace) -> Iterator[Listener]:
    """While this lasts, workers know that an app is open, and start no other."""
    listener = Listener(workspace)
    with file_lock(_lock(workspace, "app"), shared=True):
        yield listener


def call_reviewer(workspace: Workspace, review: Review, worker: str) -> str:
    """Call once for each thing that waits for a reviewer. Returns what to tell the user, if any."""
    if (reason := reason_to_call(review)) is None:
        return ""
    event, deed = reason
    call = Call(review.name, worker, f"{review.name}: {worker} {deed}")
    data, to_type = workspace.local_data(_FOLDER), f"`rereview open {review.name}`"
    with file_lock(_lock(workspace, "calling")):
        calls = data.get(_KEY)
        if calls.get(review.name, {}).get("event") == event:
            return f"The reviewer has been called. They open it with {to_type}."
        kept = sorted(calls.items(), key=lambda item: item[1]["time"])[-_KEPT:]
        made = {"event": event, "worker": worker, "text": call.text, "time": time.time_ns() // 1000}
        data.put(_KEY, {**dict(kept), review.name: made})
        with file_lock(_lock(workspace, "app"), wait=False) as no_app:
            pass
    how = _without_an_app(workspace, review, call) if no_app else "Called the reviewer in the app."
    if how.endswith(_NOBODY):  # So the next wait tries again, and doesn't claim to have called.
        with file_lock(_lock(workspace, "calling")):
            data.put(_KEY, {key: c for key, c in data.get(_KEY).items() if c != made})
    return f"{how} They open it with {to_type} in {workspace.root}."


def _without_an_app(workspace: Workspace, review: Review, call: Call) -> str:
    command, failed = desktop.app_command(workspace.root, review.name), ""
    if line := read_settings(workspace.repository, None).open_with:
        if desktop.open_with(line, command, workspace.root, review.name):
            return "Called the reviewer with the `open_with` command."
        failed = "The `open_with` command in config.toml failed. "
    if desktop.open_tmux_popup(command, workspace.root):
        return f"{failed}Opened the review in a tmux popup."
    if desktop.notify("rereview", f"{call.text}. Run: rereview open {review.name}"):
        return f"{failed}Sent the reviewer a desktop notification."
    return f"{failed}{_NOBODY}"


def _lock(workspace: Workspace, name: str) -> Path:
    return workspace.local_data(_FOLDER).folder / f"{name}.lock"
