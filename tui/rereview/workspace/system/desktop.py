"""The user's editor and clipboard, and the ways of getting their attention."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from rereview.workspace.system.files import read_document
from rereview_core.errors import Unavailable
from rereview_core.text import encode_source

# Each with the variable that shows its display to be there.
_CLIPBOARDS = (
    ("TMUX", ("tmux", "load-buffer", "-w", "-")),
    ("WAYLAND_DISPLAY", ("wl-copy",)),
    ("DISPLAY", ("xclip", "-selection", "clipboard")),
    ("HOME", ("pbcopy",)),
)
_TAKE_FILE_COLON_LINE = {
    "code": ("-g",),
    "codium": ("-g",),
    "cursor": ("-g",),
    "subl": (),
    "zed": (),
}
_FAILS_WITHIN_SECONDS = 0.3


def copy_with_programs(text: str) -> list[str]:
    """For terminals that ignore a program's request to copy. Returns those that took the text."""
    took = []
    for variable, command in _CLIPBOARDS:
        if os.environ.get(variable) and shutil.which(command[0]):
            quiet = subprocess.DEVNULL
            try:
                done = subprocess.run(
                    command, input=encode_source(text), stdout=quiet, stderr=quiet, timeout=3
                )
            except subprocess.TimeoutExpired:
                continue
            took += [command[0]] if done.returncode == 0 else []
    return took


def app_command(root: Path, review: str) -> list[str]:
    """Opens a review on the same store and key, from any folder and any environment."""
    moved = [name for name in ("REREVIEW_HOME", "REREVIEW_STORE") if os.environ.get(name)]
    settings = [f"{name}={os.path.abspath(os.environ[name])}" for name in moved]
    # With -P, no `rereview` folder in the work under review is imported in place of ours.
    program = [sys.executable, "-P", "-m", "rereview"]
    return ["env", "-u", "REREVIEW_ACTOR", *settings, *program, "-C", str(root), "open", review]


def open_with(line: str, command: Sequence[str], folder: Path, review: str) -> bool:
    """Start the user's own shell line, in which `{}` stands for the words of `command`."""
    return _started(["/bin/sh", "-c", line.replace("{}", shlex.join(command))], folder, review)


def open_tmux_popup(command: Sequence[str], folder: Path) -> bool:
    popup = ["tmux", "display-popup", "-E", "-w", "95%", "-h", "95%", shlex.join(command)]
    return bool(os.environ.get("TMUX")) and _started(popup, folder)


def notify(title: str, text: str) -> bool:
    script = (
        "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
    )
    if sys.platform == "darwin":
        return _started(["osascript", "-e", script, title, text], Path("/"))
    import html  # Slow to import, and the app loads this module before its first frame.

    # Notification servers read the text as markup.
    return _started(["notify-send", "--", title, html.escape(text, quote=False)], Path("/"))


def _started(command: Sequence[str], folder: Path, review: str = "") -> bool:
    """False if it fails at once. It outlives us, and does not act under the worker's name."""
    env = {name: value for name, value in os.environ.items() if name != "REREVIEW_ACTOR"}
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**env, "REREVIEW_ID": review},
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
        return process.wait(_FAILS_WITHIN_SECONDS) == 0
    except OSError:
        return False
    except subprocess.TimeoutExpired:
        threading.Thread(target=process.wait, daemon=True).start()
        return True


def open_in_editor(path: Path, line: int = 0) -> None:
    """Blocks until the editor ends. `path` is absolute, so no editor takes it for an option."""
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        command = shlex.split(named) or ["vi"]
        flags = _TAKE_FILE_COLON_LINE.get(Path(command[0]).name)
        place = [f"+{line}", str(path)] if flags is None else [*flags, f"{path}:{line}"]
        code = subprocess.call([*command, *(place if line else [str(path)])])
    except (OSError, ValueError) as error:
        raise Unavailable("no-editor", f"Cannot start '{named}': {error}. Set $EDITOR.") from None
    if code:
        raise Unavailable("editor-failed", f"'{named}' exited {code}, so nothing is taken from it.")


def edit_text(text: str) -> str:
    with tempfile.TemporaryDirectory(prefix="rereview-") as folder:
        path = Path(folder, "text.md")
        path.write_bytes(encode_source(text))
        open_in_editor(path)
        return read_document(path).rstrip("\n")


def view_in_editor(content: bytes, name: str, line: int) -> None:
    """Open a copy, for a file that the working tree does not have in this form."""
    with tempfile.TemporaryDirectory(prefix="rereview-") as folder:
        path = Path(folder, Path(name).name)
        path.write_bytes(content)
        path.chmod(0o400)
        open_in_editor(path, line)
