"""Clones of one review with no git and no store, which act at random and exchange events."""

from rereview_core.errors import RereviewError
from rereview_core.lanes import ENDED_LANES, LANES, rejects
from rereview_core.log import drafts, moves
from rereview_core.log.events import Draft, seal
from rereview_core.log.fold import fold
from rereview_core.log.kinds import check
from rereview_core.log.signing import SigningKey
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Submission
from rereview_core.review.rounds import Round
from rereview_core.review.severity import SEVERITIES
from rereview_core.review.transitions import transitions_from

BASE = "0" * 40
CITE = Evidence("cite", "1" * 40, "x.py", 1, 1, "x")


class Replica:
    def __init__(self, number, distrusts=()):
        self.key = SigningKey(bytes([number]) * 32)
        self.signer = self.key.public.hex()
        self.actor = f"reviewer-{number}"
        self.distrusts = set(distrusts)
        self.events = {}

    @property
    def review(self):
        return fold(self.events.values(), lambda signer: signer not in self.distrusts)

    def sealed(self, draft):
        review = self.review
        return seal(
            draft,
            self.key,
            review=review.id,
            parents=review.ancestry.heads,
            actor=self.actor,
            time=len(self.events),
            distrusted=review.untrusted_signers,
        )

    def write(self, draft):
        event = self.sealed(draft)
        check(self.review, event)
        self.events[event.id] = event
        return event

    def open(self, name="retry"):
        return self.write(drafts.opening(drafts.NewReview(name, "Retry", "Retry uploads.", BASE)))

    def submit(self, digit="1"):
        work = Submission(BASE, digit * 40, digit * 40)
        return self.write(drafts.submission(self.review, work, "worker-1"))

    def find(self, severity="major"):
        review = self.review
        anchor = Anchor("x.py", 1, 1) if review.latest_version else None
        remark = drafts.NewFinding("No cap", severity=severity, anchor=anchor)
        return self.write(drafts.raising(review, review.latest_version, remark))

    def assess(self, finding_id, transition, by=None):
        review = self.review
        judgement = drafts.NewAssessment(transition, self.actor, [CITE], "Seen.", by)
        finding = review.findings[finding_id]
        return self.write(drafts.assessment(review, review.version(), finding, judgement))

    def judge(self, goal):
        review = self.review
        passage = moves.Passage(moves.verdict_lanes(review, goal), self.actor, 0)
        return self.write(moves.verdict(review, review.version(), passage))

    def take_up_again(self):
        review = self.review
        if review.lane in ENDED_LANES:
            passage = moves.Passage((review.lane, "in_progress"), self.actor, 0)
            self.write(moves.move(review, passage, forced=True))

    def act(self, random):
        """One thing that a user might try. What the rules refuse is not written."""
        try:
            random.choice(_DEEDS)(self, self.review, random)
        except RereviewError:
            return


def _assess_one(replica, review, random):
    if review.findings:
        finding = random.choice(list(review.findings.values()))
        transition = random.choice(transitions_from(finding.open)).name
        by = random.choice(list(review.findings.values())) if transition == "superseded" else None
        replica.assess(finding.id, transition, by)


def _amend(replica, review, random):
    if review.findings:
        finding = random.choice(list(review.findings.values()))
        changes = {"severity": random.choice(SEVERITIES)}
        replica.write(drafts.amendment(review, finding, changes, reason="Weighed again."))


def _approve(replica, review, _random):
    for finding in review.findings.values():
        if finding.open or Round(review, review.version()).lacks_decision(finding):
            replica.assess(finding.id, "fixed" if finding.open else "holds")
    replica.judge("approved")


def _reject(replica, review, random):
    for finding in Round(review, review.version()).undecided:
        replica.assess(finding.id, "still-open" if finding.open else "holds")
    replica.find(random.choice(SEVERITIES))
    replica.judge(random.choice(["planned", "in_progress"]))


def _move(replica, review, random):
    lanes = moves.move_lanes(review, random.choice(LANES))
    passage = moves.Passage(lanes, replica.actor, 0, "Again." if rejects(lanes) else "")
    if review.open_findings or not rejects(lanes):
        replica.write(moves.move(review, passage, forced=random.random() < 0.5))


_DEEDS = [
    *[_assess_one, _approve] * 2,
    _amend,
    _reject,
    _move,
    lambda replica, _, random: replica.submit(random.choice("123")),
    lambda replica, _, random: replica.find(random.choice(SEVERITIES)),
    lambda replica, review, random: replica.write(
        drafts.revision(review, random.choice(["One.", "Two."]), "", "")
    ),
    lambda replica, *_: replica.write(Draft("loop", {"summary": "ran", "commits": [BASE]})),
]
