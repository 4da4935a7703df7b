"""The executable: parse, run one command, print its reply or its failure."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO

from rereview.commands.base.parsing import parse
from rereview.commands.base.reply import MISMATCH, REFUSED, Reply, Span, deliver, write, write_json
from rereview.results.reply import error_json
from rereview.workspace.notices import Notices
from rereview.workspace.system.files import system_failure
from rereview_core.errors import BadInput, Mismatch, NotFound, RereviewError, Unavailable

_INTERRUPTED = 130


def run() -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the caller, as some daemons do.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 (for good)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    return main(sys.argv[1:])


def main(words: Sequence[str]) -> int:
    as_json, notices = "--json" in words, Notices()
    try:
        args = parse(words)
        args.folder, args.notices = _enter(args.directory), notices
        for option in getattr(args, "overruled", ()):
            notices.post(f"{option} is given twice, and only the last counts.")
        _fill_in_review(args)
        reply = args.run(args)
        exit_code = _deliver(reply._replace(notices=[*notices.take(), *reply.notices]), args.json)
        if reply.written:
            as_json = False  # Its one JSON document is out.
            _record(reply.written)
        return exit_code
    except RereviewError as error:
        return _fail(error, notices, as_json)
    except KeyboardInterrupt:
        write(sys.stderr, "Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        _abandon(sys.stdout)  # The reader has gone, as after `| head`.
        return REFUSED
    except OSError as error:
        return _fail(system_failure(error), notices, as_json)


def _fill_in_review(args: Namespace) -> None:
    if (argument := getattr(args, "names_review", "")) and getattr(args, argument) is None:
        # Late, since the commands that work outside a repository need none of this.
        from rereview.actions.conversation.branch import this_branch
        from rereview.commands.base.common import workspace_for

        workspace = workspace_for(args)
        try:
            setattr(args, argument, this_branch(workspace, to_wait="only_waits" in args))
        except NotFound as error:
            raise BadInput("usage", error.message) from None


def _record(written: Callable[[], object]) -> None:
    try:
        written()
    except BrokenPipeError:
        raise _not_delivered("its reader ended without reading all of it") from None
    except RereviewError as error:
        message = (
            f"The prompt was printed, but could not be recorded, so it stays owed. {error.message}"
        )
        raise Unavailable(error.code, message) from None


def _not_delivered(why: object) -> Unavailable:
    return Unavailable("output-failed", f"The prompt was not delivered: {why}. It stays owed.")


def _deliver(reply: Reply, as_json: bool) -> int:
    try:
        return deliver(reply, as_json)
    except OSError as error:
        if isinstance(error, BrokenPipeError) and not reply.written:
            raise
        _abandon(sys.stdout)
        if reply.written:
            raise _not_delivered(f"it could not be written ({error.strerror})") from None
        raise Unavailable(
            "output-failed",
            f"The command was carried out, but its output could not be written: {error.strerror}. "
            "Send it elsewhere; `rereview log` shows what was recorded.",
        ) from None


def _abandon(stream: TextIO) -> None:
    """Or Python would flush to it again at exit, and fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _enter(directory: str | None) -> Path:
    """The folder that the command runs in, which each action is given as an argument.

    As in git, `-C` moves the process once, before anything runs. So it also holds for relative
    paths in the environment and for those typed into the app.
    """
    try:
        if directory:
            os.chdir(directory)
    except OSError as error:
        raise NotFound(
            "no-folder", f"Cannot run in '{directory}': {error.strerror}. Check the path after -C."
        ) from None
    return Path()


def _fail(error: RereviewError, notices: Notices, as_json: bool) -> int:
    try:
        if as_json:
            write_json(error_json(error))
    except OSError:
        _abandon(sys.stdout)
    try:
        for notice in notices.take():
            write(sys.stderr, [Span(notice, "yellow")])
        write(sys.stderr, [Span("error: ", "bold red"), error.message])
    except OSError:
        _abandon(sys.stderr)  # Only the exit code is left to tell of it.
    return MISMATCH if isinstance(error, Mismatch) else REFUSED
