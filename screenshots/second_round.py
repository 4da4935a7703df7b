"""A second round that has one finding of each sort: the stage of the README's pictures."""

from rereview.scenarios import sample
from rereview.scenarios.sample import CLIENT, RETRY, Claim, Defect, Spot

BRIEF = """\
# Retry failed uploads

Nightly backups fail whenever the storage service hiccups. Make `Client.upload` try again.

- [ ] Try up to five times.
- [ ] Back off, with jitter.
"""
CLIENT_TESTS = """\
import unittest
from pathlib import Path
from unittest.mock import patch

from uploader.client import Client
from uploader.transport import Response


class Flaky(list):
    def put(self, url, body):
        self.append(body.read())
        return Response(200 if self[1:] else 503)


def upload(test):
    with patch("uploader.retry.FIRST_DELAY", 0), test.assertLogs() as logs:
        Client(sent := Flaky(), "bucket", "s3cret").upload(Path("README.md"))
    return sent, "".join(logs.output)


class ClientTest(unittest.TestCase):
    def test_token(self):
        self.assertFalse("s3cret" in upload(self)[1], "the token is in the log")

    def test_rewind(self):
        self.assertTrue(all(upload(self)[0]), "an attempt sent no bytes")
"""
TOKEN = sample.LOGGED_TOKEN._replace(
    title="The token is in the log", repro="python3 -m unittest -k token"
)
EMPTY = sample.EMPTY_RETRY._replace(
    title="A retry sends no bytes", repro="python3 -m unittest -k rewind"
)
IDLE = sample.IDLE_WAIT._replace(title="A needless last wait")
TIMEOUT = Defect(
    "Timeouts are not retried",
    "major",
    Spot(RETRY, "response = send()"),
    "`send` raises `TimeoutError`, which ends the loop at the first attempt.",
)
LOOSEN_THE_TEST = ((sample.CAP_TEST, "longest <= 30", "longest <= 45"),)
LOG_THE_URL = ((CLIENT, "(send, path.name)", '(send, f"{path.name} to {url}")'),)
MORE_ATTEMPTS = ((RETRY, "ATTEMPTS = 5", "ATTEMPTS = 8"),)


def play(stage):
    """F1 and F2 are the brief's requirements."""
    stage.open_review(BRIEF, checklist=True)
    stage.hand_off()
    tests = (("tests/test_client.py", "", CLIENT_TESTS),)
    stage.work("Retry failed uploads", sample.FIRST_TRY, sample.ADD_CAP_TEST, tests)
    stage.submit()
    stage.find(TOKEN)
    stage.hand_off()
    stage.work("Keep the token out of the log", sample.HIDE_TOKEN)
    stage.submit()
    stage.assess("F3", "fixed")
    stage.find(sample.FAILING_CAP, IDLE, TIMEOUT, EMPTY)
    stage.reject()
    stage.hand_off()

    fixes = (sample.REWIND, sample.CAP_BEFORE_JITTER, LOOSEN_THE_TEST, LOG_THE_URL, MORE_ATTEMPTS)
    stage.work("Fix the findings", *fixes)
    stage.dispute("F5", "The last wait gives the service time before the next file.")
    stage.submit_and_wait(
        Claim("F4", "Capped. The test passes now."),
        Claim("F7", "Rewinds before each attempt.", sample.REWOUND),
    )
    stage.check()
