"""What the reviewer's role adds. Evidence is by citation only, and no rule can be overridden."""

from typing import Annotated

from pydantic import Field

from rereview.actions.review import verdicts
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.findings import raise_finding
from rereview.actions.tracking.locations import locate_findings
from rereview.mcp.session import Answer, Call, Tool
from rereview.results.assessments import assessed_json
from rereview.results.review import raised_json, verdict_json
from rereview_core.checks.weakness import weak_notices
from rereview_core.errors import BadInput
from rereview_core.log.drafts import NewFinding
from rereview_core.log.moves import Feedback
from rereview_core.review.anchors import parse_anchor
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_verdict
from rereview_core.review.transitions import DEFECT, QUESTION, TRANSITIONS
from rereview_core.text import listed

_Version = Annotated[str, Field(description="The version that you read, such as v2.")]


class RaiseFinding(Tool):
    """Raise a finding, or a question that the worker must answer."""

    title: str = Field(description="What is wrong, in a line.")
    body: str = Field("", description="Why it is wrong, and what would fix it.")
    at: str = Field("", description="PATH:LINE or PATH:LINE-LINE, from the top of the repository.")
    severity: str = Field(DEFAULT_SEVERITY, description=listed(SEVERITIES, "or"))
    question: bool = False
    version: _Version = ""

    def run(self, call: Call) -> Answer:
        anchor = parse_anchor(self.at) if self.at else None
        kind = QUESTION if self.question else DEFECT
        new = NewFinding(self.title, self.body, self.severity, anchor, kind=kind)
        name = call.review_name(self.id)
        review, finding = raise_finding(call.workspace, name, new, self.version or None)
        found = locate_findings(call.workspace, review, review.latest_version, [finding])
        data = raised_json(review, finding, found)
        return call.answer(review, f"Raised {finding.label}.", data, found.problems)


class Assess(Tool):
    """Decide on a finding from an earlier round, and cite the lines that show it."""

    finding: str = Field(description="Its label, such as F1.")
    transition: str = Field(description=listed(TRANSITIONS, "or"))
    cites: list[str] = Field([], description="Each as PATH:LINE or PATH:LINE-LINE.")
    note: str = Field("", description="What you saw, or why.")
    by: str = Field("", description="The open finding that supersedes it.")
    version: _Version = ""

    def run(self, call: Call) -> Answer:
        # With neither, `holds` would run the finding's command again.
        if not (self.cites or self.note.strip()):
            raise BadInput("usage", "Give a citation or a note.")
        cites = [parse_anchor(place) for place in self.cites]
        decision = Decision(
            self.transition, call.workspace.actor, cites, note=self.note, by=self.by or None
        )
        name = call.review_name(self.id)
        assessed = assess(call.workspace, name, [self.finding], decision, self.version or None)
        left = listed(finding.label for finding in awaiting_decision(assessed.review))
        said = f"Recorded. Still to decide: {left or 'nothing'}."
        return call.answer(assessed.review, said, assessed_json(*assessed))


class Approve(Tool):
    """Approve a version. Every finding must have been decided first."""

    message: str = Field("", description="A last word for the worker.")
    version: _Version = ""

    def run(self, call: Call) -> Answer:
        name, version = call.review_name(self.id), self.version or None
        # A write-back runs another program, which commits.
        review = verdicts.approve(
            call.workspace, name, version, message=self.message, write_back=False
        )
        return _verdict(call, review)


class Reject(Tool):
    """Request changes. The worker gets the open findings and your message."""

    message: str = ""
    version: _Version = ""

    def run(self, call: Call) -> Answer:
        name, feedback = call.review_name(self.id), Feedback(self.message)
        review = verdicts.reject(
            call.workspace, name, feedback, version_label=self.version or None, write_back=False
        )
        return _verdict(call, review)


REVIEWER_TOOLS: dict[str, type[Tool]] = {
    "raise_finding": RaiseFinding,
    "assess": Assess,
    "approve": Approve,
    "reject": Reject,
}


def _verdict(call: Call, review: Review) -> Answer:
    verdict = review.verdicts[-1]
    said = f"Round {verdict.number}: {verdict.actor} {describe_verdict(verdict)}."
    weak = weak_notices(review, verdict.version) if verdict.approves else []
    return call.answer(review, said, verdict_json(verdict), weak)
