"""The project that the scenarios share: an uploader, a first try at retries, and its fixes."""

from typing import NamedTuple

from rereview_core.review.anchors import Anchor

# Edits, each as (path, old text, new text). With no old text, it is a new file.
Change = tuple[tuple[str, str, str], ...]


class Spot(NamedTuple):
    """So many lines, from the first that holds `text`."""

    path: str
    text: str
    lines: int = 1

    def within(self, content: bytes) -> Anchor:
        first = content[: content.index(self.text.encode())].count(b"\n") + 1
        return Anchor(self.path, first, first + self.lines - 1)


class Claim(NamedTuple):
    """What the worker says it did about a finding, and where."""

    label: str
    text: str
    spot: Spot | None = None


class Defect(NamedTuple):
    title: str
    severity: str
    spot: Spot
    body: str
    # A command that fails until it is fixed.
    repro: str = ""


REVIEW = "upload-retry"
CLIENT, RETRY, TESTS = "uploader/client.py", "uploader/retry.py", "tests/test_retry.py"

BRIEF = """\
# Retry failed uploads

Nightly backups fail whenever the storage service hiccups. Make `Client.upload` try again.

- Try up to five times.
- Back off exponentially, with jitter.
- Never wait more than 30 seconds.
- Log each retry.
"""
REVISED_BRIEF = BRIEF + "- Never retry a 4xx, except 429.\n"

PROJECT = {
    ".gitignore": "__pycache__/\n",
    "README.md": "# uploader\n\nSends backup files to a storage bucket.\n",
    "AGENTS.md": "# Working here\n\n- Run `python3 -m unittest` before you submit.\n",
    "tests/__init__.py": "",
    "uploader/__init__.py": "",
    "uploader/transport.py": '''\
"""What the client needs from an HTTP library."""

from typing import BinaryIO, NamedTuple, Protocol


class Response(NamedTuple):
    status: int
    location: str = ""


class Transport(Protocol):
    def put(self, url: str, body: BinaryIO) -> Response: ...
''',
    CLIENT: '''\
"""Uploads files to the storage service."""

from pathlib import Path

from uploader.transport import Transport


class UploadError(Exception):
    """The service did not take the file."""


class Client:
    def __init__(self, http: Transport, bucket: str, token: str):
        self.http = http
        self.bucket = bucket
        self.token = token

    def upload(self, path: Path) -> str:
        """Send one file, and return where it is stored."""
        url = f"{self.bucket}/{path.name}?token={self.token}"
        with path.open("rb") as body:
            response = self.http.put(url, body)
        if response.status != 200:
            raise UploadError(f"{path.name}: {response.status}")
        return response.location
''',
}

_RETRY_SOURCE = '''\
"""Trying again when the service has a bad moment."""

import logging
import random
import time

log = logging.getLogger(__name__)

ATTEMPTS = 5
FIRST_DELAY = 4.0


def backoff(attempt: int) -> float:
    """Seconds to wait after a failed attempt."""
    delay = FIRST_DELAY * 2**attempt
    return delay * random.uniform(0.5, 1.5)


def with_retries(send, what: str, sleep=time.sleep):
    """Call `send` until it succeeds or attempts run out."""
    for attempt in range(ATTEMPTS):
        response = send()
        if response.status == 200:
            break
        log.warning("retrying %s: %d", what, response.status)
        sleep(backoff(attempt))
    return response
'''
_TESTS_SOURCE = """\
import unittest

from uploader.retry import with_retries
from uploader.transport import Response


def run(*statuses):
    replies, waits = map(Response, statuses), []
    last = with_retries(replies.__next__, "db.tar", waits.append)
    return last.status, waits


class RetryTest(unittest.TestCase):
    def test_recovers_from_a_hiccup(self):
        status, waits = run(503, 503, 200)
        self.assertEqual((status, len(waits)), (200, 2))
"""
_NEXT_TEST = "class RetryTest(unittest.TestCase):\n"
_SENDS_ONCE = """\
        with path.open("rb") as body:
            response = self.http.put(url, body)
"""
_SENDS_WHAT_IS_LEFT = """\
        with path.open("rb") as body:

            def send():
                return self.http.put(url, body)

            response = with_retries(send, url)
"""

FIRST_TRY: Change = (
    (RETRY, "", _RETRY_SOURCE),
    (TESTS, "", _TESTS_SOURCE),
    (CLIENT, "from uploader.t", "from uploader.retry import with_retries\nfrom uploader.t"),
    (CLIENT, _SENDS_ONCE, _SENDS_WHAT_IS_LEFT),
)

EMPTY_RETRY = Defect(
    "A retry uploads an empty file",
    "blocker",
    Spot(CLIENT, "def send():", 2),
    "The first attempt reads `body` to its end, so the next one sends zero bytes. "
    "The service answers 200, and the backup is lost without a word.",
)
REWIND: Change = ((CLIENT, "def send():\n", "def send():\n                body.seek(0)\n"),)
REWOUND = Spot(CLIENT, "body.seek(0)", 2)

NO_CAP = Defect(
    "The back-off has no cap",
    "major",
    Spot(RETRY, "delay = FIRST_DELAY", 2),
    "The fourth wait can reach 48 seconds. The brief allows 30.",
)
CAP_BEFORE_JITTER: Change = (
    (RETRY, "FIRST_DELAY = 4.0\n", "FIRST_DELAY = 4.0\nMAX_DELAY = 30.0\n"),
    (RETRY, "FIRST_DELAY * 2**attempt", "min(FIRST_DELAY * 2**attempt, MAX_DELAY)"),
)
CAP_AFTER_JITTER: Change = (
    (RETRY, "min(FIRST_DELAY * 2**attempt, MAX_DELAY)", "FIRST_DELAY * 2**attempt"),
    (RETRY, "delay * random.uniform(0.5, 1.5)", "min(delay * random.uniform(0.5, 1.5), MAX_DELAY)"),
)
CAPPED = Spot(RETRY, "return min(")

# A test that fails until the cap is right. Without one, half of these waits are too long.
CAP_TEST = "tests/test_cap.py"
ADD_CAP_TEST: Change = (
    (
        CAP_TEST,
        "",
        """\
import unittest

from uploader.retry import backoff


class CapTest(unittest.TestCase):
    def test_no_wait_is_too_long(self):
        longest = max(backoff(3) for _ in range(200))
        self.assertTrue(longest <= 30, "a wait is too long")
""",
    ),
)
FAILING_CAP = NO_CAP._replace(repro="python3 -m unittest tests.test_cap")

LOGGED_TOKEN = Defect(
    "The token ends up in the log",
    "major",
    Spot(CLIENT, "response = with_retries"),
    "`url` carries `?token=`, and every retry logs it. Log the file's name instead.",
)
HIDE_TOKEN: Change = ((CLIENT, "with_retries(send, url)", "with_retries(send, path.name)"),)
TOKEN_HIDDEN = LOGGED_TOKEN.spot

IDLE_WAIT = Defect(
    "It sleeps after the last attempt",
    "minor",
    Spot(RETRY, "if response.status == 200", 4),
    "When all five attempts fail, the caller waits once more for nothing.",
)
SKIP_LAST_WAIT: Change = (
    (RETRY, "status == 200:", "status == 200 or attempt == ATTEMPTS - 1:"),
    (
        TESTS,
        _NEXT_TEST,
        f"{_NEXT_TEST}    def test_gives_up_without_a_last_wait(self):\n"
        "        status, waits = run(*[503] * 5)\n"
        "        self.assertEqual((status, len(waits)), (503, 4))\n\n",
    ),
)
LAST_WAIT_SKIPPED = Spot(RETRY, "attempt == ATTEMPTS - 1", 2)

# What the revised brief asks for.
SPARE_4XX: Change = (
    (
        RETRY,
        "def with_retries(",
        "def is_transient(status: int) -> bool:\n"
        '    """Whether asking again could get another answer."""\n'
        "    return status == 429 or status >= 500\n\n\ndef with_retries(",
    ),
    (RETRY, "if response.status == 200", "if not is_transient(response.status)"),
    (
        TESTS,
        _NEXT_TEST,
        f"{_NEXT_TEST}    def test_a_refusal_is_final(self):\n"
        "        self.assertEqual(run(403, 200), (403, []))\n\n",
    ),
)
