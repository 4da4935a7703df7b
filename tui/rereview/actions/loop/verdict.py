"""Recording a reviewer's answer under the rules that bind a person: all of it, or none."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from rereview.actions.checks.trials import Trials
from rereview.actions.log.ledger import Edit, editing
from rereview.actions.loop.plan import Plan
from rereview.actions.monitor import Monitor
from rereview.actions.review.assessing import Decision, judge
from rereview.actions.review.verdicts import give_verdict
from rereview.actions.tracking.following import read_lines
from rereview.workspace.context import Workspace
from rereview_core.checks.statuses import PROVEN
from rereview_core.errors import BadInput, Cancelled, NotFound, Refused
from rereview_core.imports.paths import Paths
from rereview_core.log import drafts
from rereview_core.log.events import Draft
from rereview_core.loop.checks import check_finding, decided_by_checks, in_words, not_green
from rereview_core.loop.passes import check_not_overtaken, repeated_findings
from rereview_core.loop.prompt import ReviewerInput
from rereview_core.loop.reply import Answer, Assessing, Raising, Unacceptable
from rereview_core.review.anchors import Anchor, parse_anchor
from rereview_core.review.evidence import excerpt
from rereview_core.review.state import Review
from rereview_core.review.transitions import VOUCHING
from rereview_core.text import listed

_MAX_ASIDE_CHARS = 8_000


class Recorder:
    """One answer of the reviewer. It gathers every reason against it, since there is one retry."""

    def __init__(
        self,
        workspace: Workspace,
        reviewer_input: ReviewerInput,
        plan: Plan,
        monitor: Monitor,
        trials: Trials,
    ) -> None:
        self._workspace = workspace.acting_as(plan.reviewer.name)
        self._input = reviewer_input
        self._review, self._version = reviewer_input.review, reviewer_input.version
        self._options, self._monitor, self._trials = plan.options, monitor, trials
        self._reasons: list[str] = []

    def record(self, answer: Answer, transcript: Draft) -> Review:
        """Raises Unacceptable if the reviewer is at fault, and Refused if it was overtaken."""
        judgements = self._judgements(answer)
        new_findings = self._new_findings(answer.findings)
        with editing(self._workspace, self._review.name) as edit:
            check_not_overtaken(edit.review, self._review)
            if self._monitor.cancel and self._monitor.cancel.is_set():
                raise Cancelled
            edit.append(transcript)
            self._assess(edit, judgements)
            self._raise(edit, new_findings)
            if not self._reasons:
                with self._noting("The verdict"):
                    self._conclude(edit, answer)
            if self._reasons:
                raise Unacceptable(*self._reasons)
        return edit.review

    @contextmanager
    def _noting(self, subject: str) -> Iterator[None]:
        try:
            yield
        except (BadInput, NotFound, Refused) as error:
            self._reasons.append(f"{subject}: {error.message}")

    def _judgements(self, answer: Answer) -> dict[str, drafts.NewAssessment]:
        judgements = decided_by_checks(self._review, self._input.checks)
        named: set[str] = set()
        for entry in answer.assessments:
            with self._noting(entry.finding):
                finding = self._review.finding(entry.finding)
                if finding.id in named:
                    raise BadInput("bad-reply", "It is assessed twice. Decide once.")
                named.add(finding.id)
                if finding.id not in self._input.by_checks:
                    judgements |= self._judge(entry)
        due = (f for f in self._input.to_assess if answer.approves or not f.only_asked_for)
        if skipped := [finding.label for finding in due if finding.id not in named]:
            self._reasons.append(f"No assessment of {listed(skipped)}. Assess every prior finding.")
        return judgements

    def _judge(self, entry: Assessing) -> dict[str, drafts.NewAssessment]:
        finding = self._review.finding(entry.finding)
        closes = finding.open and entry.transition in VOUCHING
        proven = (r for r in finding.results_on(self._version) if closes and r.status == PROVEN)
        decision = Decision(
            entry.transition,
            self._workspace.actor,
            [self._place(entry.cite)] if entry.cite else [],
            note=entry.note,
            by=entry.by or None,
            self_review=self._options.self_review,
            captured=[result.as_evidence(self._version) for result in proven],
        )
        seen = self._workspace, self._review, self._version
        return judge(*seen, [entry.finding], decision, trials=self._trials)

    def _new_findings(self, entries: Sequence[Raising]) -> list[drafts.NewFinding]:
        new_findings = []
        for title, severity, at, body in entries:
            with self._noting(_new(title)):
                anchor = self._place(at) if at else None
                code = read_lines(self._workspace, self._version, anchor) if anchor else ""
                new_findings.append(drafts.NewFinding(title, body, severity, anchor, code=code))
        return new_findings

    def _place(self, text: str) -> Anchor:
        """Agents often give paths as they saw them, inside the throwaway worktree."""
        path, colon, lines = text.rpartition(":")
        if not (colon and lines[:1].isdigit()):
            path, colon, lines = text, "", ""
        return parse_anchor(f"{self._paths.resolve(path) or path}{colon}{lines}")

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self._workspace.git.files(self._version.work.head))

    def _assess(self, edit: Edit, judgements: dict[str, drafts.NewAssessment]) -> None:
        findings = edit.review.findings
        # A finding that replaces another must be open by then, so it may be reopened first.
        for key, judgement in sorted(judgements.items(), key=lambda item: bool(item[1].by)):
            by = findings[judgement.by.id] if judgement.by else None
            with self._noting(findings[key].label):
                made = findings[key], judgement._replace(by=by)
                edit.append(drafts.assessment(edit.review, self._version, *made))

    def _raise(self, edit: Edit, new_findings: Sequence[drafts.NewFinding]) -> None:
        repeated = repeated_findings(edit.review, new_findings, self._input.placed)
        for new, earlier in zip(new_findings, repeated, strict=True):
            with self._noting(_new(new.title)):
                if earlier:
                    edit.append(drafts.repetition(earlier, self._version, new))
                else:
                    edit.append(drafts.raising(edit.review, self._version, new))

    def _conclude(self, edit: Edit, answer: Answer) -> None:
        review, red = edit.review, not_green(self._input.checks)
        # A check's open finding stands in the way even if this run does not ask for green.
        decided = (review.findings[key] for key in self._input.by_checks)
        held_by = {finding.origin["check"] for finding in decided if finding.open}
        required = red if self._options.until_green else []
        if answer.approves and not required and not held_by:
            give_verdict(edit, self._version, "approved", self_review=self._options.self_review)
            return
        if answer.approves or not review.open_feedback:
            for check in (check for check in required if check.name not in held_by):
                edit.append(drafts.raising(review, self._version, check_finding(check)))
        if not review.open_feedback:
            raise Refused("no-rationale", "It requests changes, but no finding is open. Raise one.")
        parts = (f"Not green: {in_words(red)}." if red else "", answer.aside)
        message = excerpt("\n\n".join(filter(None, parts)), _MAX_ASIDE_CHARS)
        give_verdict(edit, self._version, "planned", message)


def _new(title: str) -> str:
    return f'The new finding "{title[:80]}"'
