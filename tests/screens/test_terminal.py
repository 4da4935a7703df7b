"""The real executable on a real pseudo-terminal, where keys and escapes are bytes."""

import os
import signal
import sys
import termios
import time
from contextlib import chdir, contextmanager, suppress

import pytest

from tests.bench.ptytime import Terminal
from tests.reviewing import first_version, second_version, started
from tests.support import EXECUTABLE

# The child only sets its window size and starts another program.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
LEAVES_FULL_SCREEN = b"\x1b[?1049l"


class App(Terminal):
    raw = b""

    def sees(self, text):
        for _ in range(600):
            if any(text in row for row in self.screen.display):
                return
            self.listen()
        raise AssertionError(f"{text!r} never appeared on:\n" + "\n".join(self.screen.display))

    def listen(self):
        for _, data in self.read(0.1, 0.02):
            self.raw += data
            self.stream.feed(data)

    def types(self, keys, then):
        os.write(self.fd, keys.encode())
        self.sees(then)

    def hangs_up(self):
        os.close(self.fd)
        for _ in range(600):
            if os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                break
            time.sleep(0.05)
        else:
            pytest.fail("the app outlived its terminal")

    def ends(self):
        with pytest.raises(EOFError):
            for _ in range(600):
                self.listen()


@contextmanager
def running(repo, command=(EXECUTABLE,)):
    with chdir(repo.path):
        app = App(list(command), 120, 36)
    try:
        yield app
    finally:
        with suppress(ProcessLookupError):
            os.killpg(app.pid, signal.SIGKILL)
        os.waitpid(app.pid, 0)
        with suppress(OSError):
            os.close(app.fd)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_saved_findings_and_the_draft_outlive_the_terminal(repo, ending):
    cli = first_version(repo)
    with running(repo) as app:
        app.sees("def backoff")
        app.types("jjcFirst\r", "Findings · 1 open")
        app.types("cSecond\r", "Findings · 2 open")
        app.types("GcHalf typed\t\tand more", "and more")
        drafts = repo.path / ".git/rereview/drafts"
        while not any(b"and more" in file.read_bytes() for file in drafts.glob("*.json")):
            app.listen()
        os.kill(app.pid, ending)
        app.ends()
    with running(repo) as app:
        app.sees("Half typed")
        app.sees("and more")
        app.types("\r", "Findings · 3 open")
    findings = cli.show()["findings"]
    assert [finding["title"] for finding in findings] == ["First", "Second", "Half typed"]
    assert (findings[2]["body"], findings[2]["location"]["line"]) == ("and more", 13)


def test_a_whole_round_typed_at_once_loses_no_key(repo):
    cli = second_version(repo)
    with running(repo) as app:
        app.sees("1 untouched")
        app.types("5Rare\r1\rA\r", "reviewer approved v2")
    assert [finding["state"] for finding in cli.show()["findings"]] == ["fixed", "waived"]


def test_closing_the_terminal_ends_a_running_command_and_the_app(repo, tmp_path):
    cli, mark = second_version(repo), tmp_path / "running"
    cli("finding", "amend", "up", "F1", "--repro", f"touch {mark}; sleep 120")
    with running(repo) as app:
        app.sees("1 untouched")
        app.types("Ja1r\r", "Running")
        while not mark.exists():
            app.listen()
        app.hangs_up()
    assert len(repo.git("worktree", "list").split("\n")) == 1 and cli.finding("F1")["open"]


def test_output_to_a_terminal_that_is_gone_does_not_hold_the_app_up(repo):
    first_version(repo)
    # Textual queues 30 writes. With room for one, the few that leaving takes are enough.
    short_queue = (
        "import textual.drivers._writer_thread as writer, rereview.__main__ as entry\n"
        "writer.MAX_QUEUED_WRITES = 1\n"
        "entry.run()"
    )
    with running(repo, (sys.executable, "-c", short_queue)) as app:
        app.sees("def backoff")
        app.hangs_up()


def test_no_escape_from_a_diff_a_path_or_a_brief_reaches_the_terminal(repo):
    hostile = "\x1b]0;owned\x07\x1b[8m\u202e"
    cli = started(repo, f"Brief {hostile}")
    cli.work({f"{hostile}.py": f"x = 1  # {hostile}\n"})
    cli.find(f"Title {hostile}", "--at", f"{hostile}.py:1")
    with running(repo) as app:
        app.sees("Title ␛]0;owned")
        app.sees("│ Brief ")
        app.types("e", "Edit F1")
    assert not any(bad in app.raw for bad in (b"\x1b]0;owned", b"\x1b[8m", "\u202e".encode()))


def test_a_failure_of_the_app_restores_the_terminal_and_keeps_the_draft(repo):
    first_version(repo)
    broken = (
        "import rereview.screens.base.form as form, rereview.__main__ as entry\n"
        "form.Form.focus_next = lambda self: 1 / 0\n"
        "entry.run()"
    )
    with running(repo, (os.path.join(os.path.dirname(EXECUTABLE), "python"), "-c", broken)) as app:
        app.sees("def backoff")
        app.types("cKept", "Kept")
        app.types("!", "Kept!")
        os.write(app.fd, b"\t")
        app.ends()
    assert LEAVES_FULL_SCREEN in app.raw and b"Traceback" not in app.raw
    assert b"ZeroDivisionError" in app.raw
    with running(repo) as app:
        app.sees("Kept!")


@pytest.mark.parametrize(
    ("keys", "then"), [("cEarly\r", "Findings · 1 open"), ("\x1b", "your turn")]
)
def test_keys_typed_before_the_first_frame_count(repo, keys, then):
    first_version(repo)
    with running(repo) as app:
        # Until the app has set the terminal up, the system turns Enter into Ctrl+J.
        deadline = time.monotonic() + 60
        while termios.tcgetattr(app.fd)[0] & termios.ICRNL:
            assert time.monotonic() < deadline
            time.sleep(0.001)
        app.types(keys, then)
