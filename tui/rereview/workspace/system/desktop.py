"""The user's editor and clipboard."""

import os
import shlex
import shutil
import subprocess
import tempfile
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
