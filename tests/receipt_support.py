"""A `.sdd/` folder and a review, which tests fill honestly and then corrupt."""

import json
import time
from pathlib import Path

from rereview.actions.receipts.of_folder import verify_receipt
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.starting import start_review
from rereview.actions.review.submitting import NewVersion, submit
from rereview.actions.review.verdicts import approve, reject
from rereview.workspace.context import Workspace
from rereview.workspace.receipts.appending import append_receipt, folder_signer
from rereview_core.canonical import canonical_json
from rereview_core.log.moves import Feedback
from rereview_core.log.signing import SigningKey
from rereview_core.receipts import layout
from rereview_core.receipts.bindings import BoundFinding, ReviewBinding, digest, text_digest
from rereview_core.receipts.inputs import Presented
from rereview_core.receipts.public_keys import to_openssh
from rereview_core.receipts.ruleset import parse_ruleset
from rereview_core.review.anchors import Anchor

NAME = "upload-retry"
PR = "https://example.com/acme/widgets/pull/7"
OTHER_PR = "https://example.com/acme/widgets/pull/8"
ISSUE = "# Cap the back-off\n\nNever wait more than a minute.\n"
PLAN = "1. Clamp the delay.\n"
DIFF = b"--- a/retry.py\n+++ b/retry.py\n@@ -1 +1 @@\n-wait(2**n)\n+wait(min(2**n, 60))\n"
RULES = "## Raise\n- Unbounded waits\n## Guard\n- Sleeps in tests\n"
FINDING = BoundFinding("F1", "retry.py", 1, 'Größe 😀 \x1f \u2028 \\ " is unbounded')
KEY, OTHER_KEY = SigningKey(b"1" * 32), SigningKey(b"2" * 32)
EMIT = ("--repo", "acme/widgets", "--issue", "issue.md", "--plan", "plan.md", "--diff", "pr.diff")
VERIFY = ("--pr", PR, "--issue", "issue.md", "--diff", "pr.diff")


class Folder:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.rows = self.path / layout.REVIEW_SPINE / layout.ROWS
        self.head = self.path / layout.REVIEW_SPINE / layout.HEAD
        self.now = 1_800_000_000
        inputs = {"issue.md": ISSUE, "plan.md": PLAN, "pr.diff": DIFF.decode(), "rules.md": RULES}
        for name, text in (inputs | {"key.pub": to_openssh(KEY.public)}).items():
            (self.path / name).write_text(text)

    def emit(self, pr=PR, verdict="approve", key=KEY, **fields):
        self.now += 1
        binding = review_binding(pr, verdict)._replace(**fields)
        return append_receipt(self.path, layout.REVIEW_SPINE, binding.at, self.now, key)

    def emit_pass(self, number, before=None, **fields):
        link = {"prev_entry_hash": before.anchor if before else "", "pass_index": number}
        return self.emit(**link | {"ruleset_digest": parse_ruleset(RULES).digest} | fields)

    def emit_chain(self, length=3, **fields):
        receipts = []
        for number in range(1, length + 1):
            receipts.append(self.emit_pass(number, receipts[-1] if receipts else None, **fields))
        return receipts

    def receipt(self, number=0, pr=PR):
        return self.path / layout.receipt_path(pr, number)

    def verify(self, chain=False, signer_files=(), expect_head=None, **presented):
        return verify_receipt(
            self.path,
            Presented(PR, ISSUE, DIFF)._replace(**presented),
            chain=chain,
            signer_files=[str(self.path / name) for name in signer_files],
            expect_head=expect_head,
        )

    def snapshot(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


class Story:
    """A review on a branch of its own, moved along by the real actions."""

    def __init__(self, repo, **new_review):
        self.repo = repo
        repo.git("switch", "-q", "-c", "work")
        self.workspace = Workspace.open(repo.path)
        start_review(self.workspace, NAME, ISSUE, plan=PLAN, rules=RULES, **new_review)

    def submit(self, code, **offer):
        self.repo.commit({"retry.py": f"{code}\n"})
        submit(self.workspace, NAME, NewVersion(**offer))

    def first_round(self):
        self.submit("wait(2**n)")
        reject(self.workspace, NAME, Feedback(message="No cap"))

    def two_rounds(self):
        self.first_round()
        self.next_approval("wait(min(2**n, 60))", "fixed")

    def next_approval(self, code, transition="holds"):
        self.submit(code)
        decision = Decision(transition, "reviewer", [Anchor("retry.py", 1, 1)])
        assess(self.workspace, NAME, ["F1"], decision)
        approve(self.workspace, NAME)


def review_binding(pr=PR, verdict="approve"):
    hashes = (text_digest(ISSUE), text_digest(PLAN), digest(DIFF))
    return ReviewBinding(pr, "acme/widgets", *hashes, verdict, findings=[FINDING])


def emit_autofix_receipt(workdir, binding):
    now, signer = int(time.time()), folder_signer(workdir)
    return append_receipt(workdir, layout.AUTOFIX_SPINE, binding.at, now, signer)


def edit_json(path, **changes):
    path.write_bytes(canonical_json(json.loads(path.read_bytes()) | changes))


def codes(report):
    return {check.code for _, check in report.every_check() if check.code}


def outcome(report, name):
    return next(check.outcome for _, check in report.every_check() if check.name == name)
