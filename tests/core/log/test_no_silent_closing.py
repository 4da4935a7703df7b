"""Whatever is tried, in any order, nothing closes and no gate opens without what the design asks.

The machine keeps its own books, by the design's words, and compares the core with them.
"""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rereview_core.errors import RereviewError
from rereview_core.lanes import LANES
from rereview_core.review.evidence import Evidence
from rereview_core.review.gate import judge_gate
from rereview_core.review.severity import SEVERITIES
from tests.core.clones import CITED, Clone

EVIDENCE = {
    "none": (),
    "cite": (CITED,),
    "passed": (Evidence("run", command="t", exit_code=0, passed=True),),
    "failed": (Evidence("run", command="t", exit_code=1),),
}
FROM_OPEN = ("fixed", "partly-fixed", "still-open", "withdrawn", "waived", "superseded")
CLOSING = ("fixed", "withdrawn", "waived", "superseded", "holds")
people = st.sampled_from(["reviewer", "reviewer", "reviewer", "worker-1"])
picks = st.integers(0, 5)


def succeeds(action, *args, **options):
    try:
        action(*args, **options)
    except RereviewError:
        return False
    return True


class Reviewing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.clone = Clone()
        self.trees = []
        self.is_open, self.severity = {}, {}
        self.prior, self.assessed = set(), set()
        self.approved_tree = None

    def label(self, pick):
        return list(self.is_open)[pick % len(self.is_open)]

    def blocking(self):
        return [f for f, is_open in self.is_open.items() if is_open and self.severity[f] < 2]

    def new_round(self):
        self.prior, self.assessed = set(self.is_open), set()

    @initialize()
    def start(self):
        self.submit()

    @rule()
    def submit(self):
        if succeeds(lambda: self.trees.append(self.clone.submit("worker-1"))):
            self.new_round()
            self.approved_tree = None

    @rule(severity=st.integers(0, 3))
    def find(self, severity):
        if succeeds(self.clone.find, severity=SEVERITIES[severity]):
            label = f"F{len(self.is_open) + 1}"
            self.is_open[label], self.severity[label] = True, severity
            self.approved_tree = None

    @precondition(lambda self: self.is_open)
    @rule(
        pick=picks,
        transition=st.sampled_from([*FROM_OPEN, "holds", "reopened"]),
        evidence=st.sampled_from(list(EVIDENCE)),
        note=st.sampled_from(["", "Why."]),
        assessor=people,
        by=picks,
        older=st.sampled_from([False, False, False, True]),
    )
    def assess(self, pick, transition, evidence, note, assessor, by, older):
        label, by = self.label(pick), self.label(by) if transition == "superseded" else None
        older = older and len(self.trees) > 1
        version = f"v{len(self.trees) - older}"
        given = (label, transition, EVIDENCE[evidence], note, version)
        if not succeeds(self.clone.assess, *given, assessor=assessor, by=by):
            return
        assert self.is_open[label] == (transition in FROM_OPEN)
        assert by or note or evidence != "none"
        if transition in CLOSING:
            assert assessor != "worker-1"
        if transition == "fixed":
            assert evidence in ("cite", "passed")
        if transition in ("withdrawn", "waived"):
            assert note
        if by:
            assert self.is_open[by] and by != label
            self.severity[by] = min(self.severity[by], self.severity[label])
        if transition == "reopened":
            self.approved_tree = None
        self.is_open[label] = transition not in CLOSING
        (self.assessed.discard if older else self.assessed.add)(label)

    @rule()
    def settle_all(self):
        """Without this, a random walk would seldom get as far as an approval."""
        for pick, label in enumerate(self.is_open):
            transition = "fixed" if self.is_open[label] else "holds"
            self.assess(pick, transition, "cite", "", "reviewer", 0, False)

    @precondition(lambda self: self.is_open)
    @rule(pick=picks, severity=st.integers(0, 3), reason=st.sampled_from(["", "Why."]))
    def amend(self, pick, severity, reason):
        label = self.label(pick)
        if succeeds(self.clone.amend, label, reason, severity=SEVERITIES[severity]):
            assert reason or severity <= self.severity[label]
            self.severity[label] = severity

    @rule(goal=st.sampled_from(["approved", "approved", "planned", "in_progress"]), actor=people)
    def verdict(self, goal, actor):
        if succeeds(self.clone.verdict, goal, actor=actor):
            assert self.prior <= self.assessed
            assert goal != "approved" or (actor != "worker-1" and not self.blocking())
            self.approved_tree = self.trees[-1] if goal == "approved" else None
            self.new_round()

    @rule(lane=st.sampled_from(LANES), message=st.sampled_from(["", "Why."]), forced=st.booleans())
    def move(self, lane, message, forced):
        if succeeds(self.clone.move, lane, message, forced) and lane not in ("approved", "done"):
            self.approved_tree = None

    @rule()
    def revise(self):
        if succeeds(self.clone.revise, f"Brief {len(self.clone.review.events)}"):
            self.approved_tree = None

    @rule()
    def hand_off(self):
        prompt = self.clone.hand_off()
        assert {f.label for f in prompt.findings} == {f for f, o in self.is_open.items() if o}

    @invariant()
    def findings_are_as_they_were_assessed(self):
        findings = self.clone.review.findings.values()
        assert {f.label: f.open for f in findings} == self.is_open
        assert {f.label: SEVERITIES.index(f.severity) for f in findings} == self.severity

    @invariant()
    def the_gate_opens_only_for_what_was_approved(self):
        for tree in self.trees:
            if judge_gate(self.clone.review, tree).open:
                assert tree == self.approved_tree and not self.blocking()


TestReviewing = Reviewing.TestCase
TestReviewing.settings = settings(max_examples=120, stateful_step_count=40)
