"""A bare remote and real clones of it, each with a signing key of its own."""

from rereview.actions.log.ledger import editing, load
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.gate import check_gate
from rereview.actions.review.starting import start_review
from rereview.actions.review.submitting import submit
from rereview.actions.sync.exchange import sync
from rereview.workspace.context import Workspace
from rereview.workspace.git.command import Git
from rereview.workspace.git.repository import find_repository
from rereview.workspace.sync.remote_log import extend_log
from rereview.workspace.sync.remotes import LOG_REF
from rereview_core.log import drafts
from rereview_core.log.drafts import NewFinding
from rereview_core.receipts.allowed_signers import signer_line
from rereview_core.review.model import CheckResult
from tests.support import Repo

CODE = "".join(f"line {number}\n" for number in range(1, 21))


class Clone(Repo):
    def __init__(self, path, actor):
        super().__init__(path)
        self.home = self.path.with_name(f"{self.path.name}-home")
        self.ws = Workspace(find_repository(self.path, self.home), self.home, actor)

    def run(self, *args, **options):
        env = {"REREVIEW_HOME": str(self.home), "REREVIEW_ACTOR": self.ws.actor}
        return super().run(*args, env=env | options.pop("env", {}), **options)

    def sync(self, *args, **options):
        outcome = sync(self.ws, *args, **options)
        assert outcome.failure is None, outcome.failure
        return outcome

    def start(self, name="retry", code=CODE):
        """A review with one committed version, on a branch of its name."""
        self.git("checkout", "-q", "-B", name, "origin/main")
        self.commit({"x.py": code})
        start_review(self.ws, name, "Retry uploads.")
        return submit(self.ws, name).version

    def review(self, name="retry"):
        return load(self.ws, name)

    def find(self, title, name="retry", **more):
        return raise_finding(self.ws, name, NewFinding(title, **more), typed=True)[1]

    def assess(self, label, transition, name="retry", **more):
        assess(
            self.ws,
            name,
            [label],
            Decision(transition, self.ws.actor, note="Seen.", typed=more.get("runs", ()), **more),
        )

    def reply(self, text, act="says", by_worker=False):
        with editing(self.ws, "retry") as edit:
            edit.append(drafts.reply(text, edit.review.finding("F1"), act, by_worker=by_worker))

    def check(self, status, output):
        """Record that F1's command had this result."""
        with editing(self.ws, "retry") as edit:
            blob = self.ws.store.put_blob(output) if output else ""
            code = int(status != "proven")
            result = CheckResult(edit.review.finding("F1").id, status, "make test", code, blob)
            edit.append(drafts.check(edit.review.version(), [result]))

    def obstacles(self, name="retry"):
        """Of the gate, for the latest version."""
        _, gate = check_gate(self.ws, name, self.review(name).version().work.head)
        return [obstacle.code for obstacle in gate.obstacles]

    def signer_line(self):
        return signer_line(self.ws.actor, self.ws.key.public) + "\n"

    def trust(self, *others):
        lines = "".join(other.signer_line() for other in others)
        self.write({".git/rereview/allowed_signers": lines})


class Team:
    def __init__(self, folder):
        self.folder, self.remote = folder, Repo(folder / "remote.git")
        seed = Repo.init(folder / "seed")
        seed.commit({"README.md": "# Project\n"}, "Start")
        seed.git("clone", "-q", "--bare", ".", self.remote.path)
        self.url = self.remote.path.as_uri()

    def clone(self, actor, *options):
        Repo(self.folder).git("clone", "-q", *options, self.url, actor)
        return Clone(self.folder / actor, actor)

    def trusting(self, *actors):
        clones = [self.clone(actor) for actor in actors]
        for clone in clones:
            clone.trust(*clones)
        return clones

    def pin_on_trunk(self, *clones):
        seed = Repo(self.folder / "seed")
        seed.commit({".rereview/allowed_signers": "".join(c.signer_line() for c in clones)})
        seed.git("push", "-q", self.url, "main")

    def tip(self):
        return self.remote.git("for-each-ref", "--format=%(objectname)", LOG_REF)

    def plant(self, files):
        """Add files to the remote's log, as a faulty clone might."""
        extend_log(Git(self.remote.path), LOG_REF, self.tip(), files.items(), [])

    def has(self, text):
        return text in self.remote.git("cat-file", "--batch-all-objects", "--batch")
