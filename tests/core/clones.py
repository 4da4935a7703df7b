"""Reviews in memory: the core's own drafts and rules, with no store and no git."""

import hashlib
from itertools import count

from rereview_core.handoff.prompt import Request, build_prompt, handoff_draft
from rereview_core.log import drafts, moves
from rereview_core.log.drafts import NewAssessment, NewFinding, NewReview
from rereview_core.log.events import seal
from rereview_core.log.fold import start_fold
from rereview_core.log.kinds import KINDS, check, check_new
from rereview_core.log.signing import SigningKey
from rereview_core.log.undo import last_undoable
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import CheckResult, Submission

CITED = Evidence("cite", "c" * 40, "a.py", 1, 1, "code")
_trees = count()


def key_of(name):
    return SigningKey(hashlib.sha256(name.encode()).digest())


class Clone:
    def __init__(self, actor="reviewer", events=(), distrusts=()):
        self.actor = actor
        self.key = key_of(actor)
        self.time = 1_000
        self._distrusted = {key_of(name).public.hex() for name in distrusts}
        self._refold(events)
        if not events:
            self.append(drafts.opening(NewReview("work", "Work", "The brief.", "b" * 40)))

    def _refold(self, events):
        self._fold = start_fold(events, lambda signer: signer not in self._distrusted)
        self.review = self._fold.review

    def fork(self, actor, distrusts=()):
        return Clone(actor, self.review.events, distrusts)

    def pull(self, other):
        self._refold([*self.review.events, *other.review.events])

    def sealed(self, draft, actor=None):
        review = self.review
        return seal(
            draft,
            self.key,
            review=review.id,
            parents=review.ancestry.heads,
            actor=actor or self.actor,
            time=self.time,
            distrusted=review.untrusted_signers,
        )

    def append(self, draft, actor=None):
        event = self.sealed(draft, actor)
        (check_new if draft.kind in KINDS else check)(self.review, event)
        self._fold.add(event)
        return event

    def revise(self, text):
        self.append(drafts.revision(self.review, text, "", ""))

    def submit(self, worker=None, empty=False, tree=None, claims=None):
        tree = tree or f"{next(_trees):040x}"
        claims = {self.review.finding(label).id: text for label, text in (claims or {}).items()}
        work = Submission("b" * 40, tree, tree, empty)
        self.append(drafts.submission(self.review, work, worker, claims))
        return tree

    def find(self, title="Wrong", severity="major", body="", version=None, **more):
        on = self.review.version(version) if version else self.review.latest_version
        event = self.append(
            drafts.raising(self.review, on, NewFinding(title, body, severity, **more))
        )
        return self.review.findings[event.id].label

    def require(self, text):
        new = NewFinding(text, kind="requirement")
        event = self.append(drafts.raising(self.review, None, new))
        self.append(drafts.requirements([event.id], [], checklist=False))

    def reply(self, text, label=None, act="says", by_worker=False):
        finding = label and self.review.finding(label)
        draft = drafts.reply(text, finding, act, by_worker=by_worker)
        return self.append(draft, "worker-1" if by_worker else None)

    def check(self, label, status, bounced=False):
        result = CheckResult(self.review.finding(label).id, status, "make test")
        self.append(drafts.check(self.review.version(), [result], bounced=bounced))

    def undo(self):
        self.append(drafts.undo(last_undoable(self.review, self.actor, self.key.public.hex())))

    def amend(self, label, reason="", **changes):
        finding = self.review.finding(label)
        self.append(drafts.amendment(self.review, finding, changes, reason=reason))

    def assess(self, label, transition, evidence=(CITED,), note="Why.", version=None, **more):
        review = self.review
        by = review.finding(more.pop("by")) if more.get("by") else more.pop("by", None)
        judgement = NewAssessment(transition, more.pop("assessor", self.actor), evidence, note, by)
        on, finding = review.version(version), review.finding(label)
        return self.append(drafts.assessment(review, on, finding, judgement._replace(**more)))

    def verdict(self, goal, message="", version=None, actor=None, self_review="", despite=""):
        review = self.review
        lanes = moves.verdict_lanes(review, goal)
        passage = moves.Passage(lanes, actor or self.actor, self.time, message)
        return self.append(
            moves.verdict(review, review.version(version), passage, self_review, despite), actor
        )

    def approve(self, **options):
        return self.verdict("approved", **options)

    def reject(self, **options):
        return self.verdict("planned", **options)

    def move(self, goal, message="", forced=False):
        lanes = moves.move_lanes(self.review, goal)
        text = moves.read_feedback(lanes, moves.Feedback(message))
        passage = moves.Passage(lanes, self.actor, self.time, text)
        return self.append(moves.move(self.review, passage, forced=forced))

    def hand_off(self, worker="worker-1", max_chars=None):
        prompt = build_prompt(self.review, Request(worker, max_chars), {}, [])
        self.append(handoff_draft(self.review, prompt, "0" * 64, {}))
        return prompt


def second_round(severity="major"):
    """F1 was raised on v1 and rejected; v2 is in."""
    clone = Clone()
    clone.hand_off()
    clone.submit()
    clone.find(severity=severity)
    clone.reject()
    clone.hand_off()
    clone.submit()
    return clone
