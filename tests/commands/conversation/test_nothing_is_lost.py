"""Random reviews through the command line, judged only by what it prints.

Each of a reviewer's texts has a marker. `REREVIEW_SEEDS=N` plays N reviews.
"""

import contextlib
import io
import json
import os
from itertools import count
from random import Random

import pytest

from rereview.commands.main import main
from tests.reviewing import V1, first_version

WORKERS = ("worker-1", "worker-1", "worker-2")
WORKERS_LANES = ("planned", "claimed", "in_progress")
STEPS = 35


class Play:
    def __init__(self, repo, seed):
        self.cli, self.repo, self.random = first_version(repo), repo, Random(seed)
        self.numbers, self.shown, self.commands = count(), self.cli.show(), []
        self.delivered, self.holds_a_prompt = "", False
        self.said, self.undone, self.amended = set(), set(), set()
        # No warning is due while the review is being written, or the work is on its way back.
        self.drafted, self.in_transit = set(), set()
        # An approval lets pass all but these.
        self.lasting, self.passed = set(), set()

    def run(self, *words, out=None):
        """Returns what was printed, or None if the command failed."""
        self.commands.append(" ".join(word[:40] for word in words))
        printed = out or io.StringIO()
        with (
            contextlib.chdir(self.repo.path),
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            return None if main(words) == 1 else printed.getvalue()

    def say(self, *words, lasting=False, at_once=False):
        marker = f"MARK{next(self.numbers)}X"
        text = marker + " and more" * self.random.choice([0, 0, 0, 150, 500])
        if self.run(*(w.replace("TEXT", text).replace("WORD", marker) for w in words)) is None:
            return None
        self.said.add(marker)
        self.lasting |= {marker} if lasting or at_once else set()
        lane = self.cli.json("list")["reviews"][0]["lane"]
        if lane in WORKERS_LANES and not self.holds_a_prompt:
            self.in_transit.add(marker)
        elif lane in ("for_review", "in_review") and not at_once:
            self.drafted.add(marker)
        return marker

    def some_finding(self):
        return self.random.choice(self.shown["findings"] or [{"label": "F1", "open": True}])

    def find(self):
        repro = self.random.choice([(), ("--repro", "grep -q never retry.py")])
        words = ("finding", "add", "up", "A fault", "--body", "TEXT", "--severity", "minor")
        return self.say(*words, *repro)

    def slip(self):
        if marker := self.random.choice([self.find, self.assess])():
            assert self.run("undo", "up")
            self.said.remove(marker)
            self.undone.add(marker)

    def amend(self):
        if (label := self.some_finding()["label"]) not in self.amended:
            self.amended.add(label)
            self.say("finding", "amend", "up", label, "--repro", "false WORD")

    def assess(self):
        finding = self.some_finding()
        way = self.random.choice(["still-open", "waived"] if finding["open"] else ["reopened"])
        words = ("assess", "up", finding["label"], way, "--assessor", "reviewer")
        return self.say(*words, "--note", "TEXT")

    def reply(self):
        on = self.random.choice([(), ("--on", self.some_finding()["label"])])
        self.say("reply", "up", "TEXT", *on, at_once=True)

    def import_prose(self):
        marker = f"MARK{next(self.numbers)}X"
        file = self.cli.file(f"Looks good overall, {marker}. Nice work.\n")
        if self.run("finding", "import", "up", str(file)) is not None:
            self.said.add(marker)
            self.lasting.add(marker)
            if self.shown["lane"] in ("for_review", "in_review") or len(
                self.cli.show()["findings"]
            ) > len(self.shown["findings"]):
                self.drafted.add(marker)
            elif self.shown["lane"] in WORKERS_LANES and not self.holds_a_prompt:
                self.in_transit.add(marker)

    def send_back(self):
        if self.say("move", "up", "planned", "-m", "TEXT"):
            self.drafted.clear()
            self.in_transit |= set() if self.holds_a_prompt else self.said

    def approve(self):
        for finding in self.shown["findings"]:
            if finding["needs_assessment"] or finding["severity"] != "minor":
                way = "waived" if finding["open"] else "holds"
                words = ("assess", "up", finding["label"], way, "--assessor", "reviewer")
                self.say(*words, "--note", "TEXT")
        if self.say("approve", "up", "-m", "TEXT", at_once=True):
            left = json.dumps([f["body"] for f in self.cli.show()["findings"] if f["open"]])
            self.passed |= {marker for marker in self.said - self.lasting if marker not in left}
            self.drafted.clear()

    def submit(self):
        self.repo.write({"retry.py": f"{V1}# {next(self.numbers)}\n"})
        words = ["submit", "up", "--worker", self.random.choice(WORKERS)]
        claim = ("--claim", f"{self.some_finding()['label']}=Done") * bool(self.shown["findings"])
        checks = self.random.random() < 0.4
        more = ("--check", "--wait", "--timeout", "0") * checks
        printed = self.run(*words, *claim, *more)
        assert printed is not None
        self.holds_a_prompt = False
        self.in_transit.clear()
        if checks:
            self.take(printed)

    def fetch(self):
        self.take(self.run(*self.fetching()))

    def fetch_into_a_broken_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as pipe:
            assert self.run(*self.fetching(), out=pipe) is None

    def fetching(self):
        how = self.random.choice([("handoff",), ("resume",), ("wait", "--timeout", "0")])
        budget = self.random.choice([(), ("--max-chars", "3000")])
        return (*how, "up", "--worker", self.random.choice(WORKERS), *budget)

    def take(self, printed):
        if "no word yet" not in printed:
            self.delivered += printed
            self.holds_a_prompt = True
            self.in_transit.clear()

    def missing(self):
        return {marker for marker in self.said if marker not in self.delivered}


@pytest.mark.parametrize("seed", range(int(os.environ.get("REREVIEW_SEEDS", "3"))))
def test_each_text_is_in_a_delivered_prompt_or_under_a_warning(repo, seed):
    play = Play(repo, seed)
    reviewer = [play.find, play.find, play.slip, play.amend, play.assess, play.reply]
    reviewer += [play.import_prose, play.send_back, play.approve]
    worker = [play.submit, play.submit, play.fetch, play.fetch, play.fetch_into_a_broken_pipe]
    for _ in range(STEPS):
        play.random.choice(reviewer + worker)()
        play.shown = play.cli.show()
        lost = play.missing() - play.drafted - play.in_transit - play.passed
        assert not lost or play.shown["warnings"], "\n".join([*play.commands, str(lost)])
    play.send_back()
    for _ in range(100):
        if "no word yet" in (printed := play.run("wait", "up", "--timeout", "0")):
            break
        play.delivered += printed
    assert not play.missing() and not play.cli.show()["warnings"], "\n".join(play.commands)
    assert not [marker for marker in play.undone if marker in play.delivered]
