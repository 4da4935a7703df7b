"""What each kind of event does to a review's state.

Where forks disagree the more careful word wins: open over closed, the graver severity, the
lane that is least far along. Each event is taken to have passed `kinds.check` once.
"""

from collections.abc import Iterable
from typing import Generic, TypeVar

from rereview_core.canonical import Json
from rereview_core.checks.commands import forget_replaced, proofs_of
from rereview_core.checks.statuses import NOT_RUN, STATUSES
from rereview_core.log import bodies
from rereview_core.log.events import Event
from rereview_core.names import free_label, split_name
from rereview_core.pointers import Pointer, parse_pointer
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import read_evidence
from rereview_core.review.model import (
    Amendment,
    Assessment,
    Brief,
    Check,
    CheckResult,
    Conflict,
    Cycle,
    Finding,
    Handoff,
    Move,
    Repeat,
    Reply,
    Submission,
    Verdict,
    Version,
)
from rereview_core.review.severity import gravest
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS, VOUCHING

_Value = TypeVar("_Value")

_CAREFUL_LANES = (
    *("planned", "claimed", "in_progress", "blocked", "for_review"),
    *("in_review", "canceled", "approved", "done"),
)


class _Votes(Generic[_Value]):
    """What each fork last said of one thing. A vote replaces those that its event had seen."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self.by_event: dict[str, _Value] = {}

    def cast(self, event: Event, value: _Value) -> list[_Value]:
        rivals = {e: v for e, v in self.by_event.items() if not self._review.saw(event.id, e)}
        self.by_event = {**rivals, event.id: value}
        return list(self.by_event.values())


class Effects:
    """Writes `review`, given its events parents first."""

    def __init__(self, review: Review, name: str | None) -> None:
        self.review = review
        # The name in this store, which differs if two clones gave one name to two reviews.
        self._name = name
        self._labels: set[str] = set()
        self._lane: _Votes[str] = _Votes(self.review)
        self._brief: _Votes[Brief] = _Votes(self.review)
        self._verdict: _Votes[Verdict] = _Votes(self.review)
        self._open: dict[str, _Votes[bool]] = {}
        self._severity: dict[str, _Votes[str]] = {}

    def enter(self, event: Event, lane: str) -> None:
        if self.review.trusts(event) or lane not in ("approved", "done", "canceled"):
            self.review.lane = min(self._lane.cast(event, lane), key=_CAREFUL_LANES.index)

    def _label(self, wanted: str) -> str:
        label = free_label(wanted, self._labels)
        self._labels.add(label)
        numbers = self.review.last_numbers
        numbers[wanted[0]] = max(numbers.get(wanted[0], 0), int(wanted[1:]))
        return label

    def _conflict(self, one: str, other: str, message: str) -> None:
        self.review.conflicts.append(Conflict((one, other), message))

    def opened(self, event: Event, data: bodies.OpenedBody) -> None:
        review = self.review
        review.id, review.name, review.title = event.id, self._name or data["name"], data["title"]
        review.branch, review.pr_url = data["branch"], data["pr_url"]
        review.base, review.base_ref = data["base"], data["base_ref"]
        self.revised(event, data)

    def revised(self, event: Event, data: bodies.BriefBody) -> None:
        label = self._label(data["label"])
        brief = Brief(
            event.id, label, data["text"], data["plan"], data["rules"], event.actor, event.time
        )
        self.review.briefs[event.id] = brief
        for rival in self._brief.cast(event, brief):
            if rival.content != brief.content:
                said = f"{rival.label} and {label} revised the brief apart; {label} is in force"
                self._conflict(rival.id, event.id, said)

    def submitted(self, event: Event, data: bodies.VersionBody) -> None:
        review = self.review
        fields = {key: event.data["work"][key] for key in Submission._fields}
        work = Submission(**{**fields, "left_out": tuple(map(tuple, fields["left_out"]))})
        review.versions[event.id] = Version(
            event.id,
            self._label(data["label"]),
            len(review.versions),
            work,
            review.briefs[data["brief"]],
            data["worker"],
            data["claims"],
            data["journal_head"],
            event.actor,
            event.time,
            {
                key: tuple(Anchor(*at) for at in cited)
                for key, cited in data.get("cites", {}).items()
            },
            data.get("proofs", {}),
            data.get("doubt", ""),
        )
        version = review.versions[event.id]
        for finding in (review.findings[key] for key in version.proofs):
            forget_replaced(review, finding, version, proofs_of(review, finding, version))
        review.branch = work.branch or review.branch
        review.base, review.base_ref = work.base, work.base_ref

    def raised(self, event: Event, data: bodies.FindingBody) -> None:
        review = self.review
        version = review.versions.get(data["version"] or "")
        finding = Finding(event.id, self._label(data["label"]), data, version, event.actor)
        finding.trusted = review.trusts(event)
        review.findings[event.id] = review.findings_by_label[finding.label] = finding
        self._open[event.id], self._severity[event.id] = _Votes(review), _Votes(review)
        self._severity[event.id].cast(event, finding.severity)

    def amended(self, event: Event, data: bodies.AmendmentBody) -> None:
        finding = self.review.findings[data["finding"]]
        changes: Json = dict(data["changes"])
        if "anchor" in changes:
            changes["anchor"] = Anchor(*changes["anchor"])
        record = {key: (str(getattr(finding, key) or ""), str(changes[key])) for key in changes}
        finding.amendments.append(
            Amendment(event.id, record, data["reason"], data["self_review"], event.actor)
        )
        if not self.review.trusts(event):
            return
        for key in ("title", "body", "repro", "anchor"):
            if key in changes:
                setattr(finding, key, changes[key])
        if "repro" in changes and (latest := self.review.latest_version):
            forget_replaced(self.review, finding, latest, [record["repro"][0]])
        if "anchor" in changes and data["version"]:
            finding.code, finding.anchored_on = data["code"], self.review.versions[data["version"]]
        if "severity" in changes:
            self._weigh(event, finding, changes["severity"], data["insists"])

    def _weigh(self, event: Event, finding: Finding, severity: str, insists: bool) -> None:
        """Set a severity. Whoever `insists` relies on the finding being open, and so votes so."""
        finding.severity = gravest(*self._severity[finding.id].cast(event, severity))
        if insists:
            self._vote(event, finding, True)
            finding.opened_in = event.id

    def _vote(self, event: Event, finding: Finding, is_open: bool) -> None:
        votes = self._open[finding.id]
        said = set(votes.cast(event, is_open))
        for rival, value in votes.by_event.items():
            if value != is_open:
                message = f"{finding.label} was closed in one clone and kept open in another"
                self._conflict(rival, event.id, message)
        if any(said) and not finding.open:
            finding.opened_in = event.id
        finding.open, finding.contested = any(said) and not finding.dropped_by, len(said) > 1

    def repeated(self, event: Event, data: bodies.RepeatBody) -> None:
        finding = self.review.findings[data["finding"]]
        version = self.review.versions.get(data["version"] or "")
        if version and "result" in data:
            self._note_results(event, version, [_read_result(data["result"])])
        else:
            said = (data["version"], data["title"], data["body"], data["origin"])
            finding.repeats.append(Repeat(event.id, *said, event.actor))

    def checked(self, event: Event, data: bodies.CheckBody) -> None:
        version, results = self.review.versions[data["version"]], map(_read_result, data["results"])
        if kept := self._note_results(event, version, results):
            self.review.checks.append(Check(event.id, version, kept, data["bounced"], event.actor))

    def _note_results(
        self, event: Event, version: Version, results: Iterable[CheckResult]
    ) -> tuple[CheckResult, ...]:
        """Those that count: a trusted key's, of findings that were not taken back."""
        review = self.review
        kept = tuple(r for r in results if review.trusts(event) and r.finding in review.findings)
        for result in kept:
            known = review.findings[result.finding].results.setdefault(version.work.tree, {})
            before = known.get(result.command)
            if not before or before.status in NOT_RUN or result.status not in NOT_RUN:
                known[result.command] = result
        return kept

    def replied(self, event: Event, data: bodies.ReplyBody) -> None:
        said = (data["finding"], data["act"], data["text"], data["by_worker"])
        self.review.replies.append(reply := Reply(event.id, *said, event.actor, event.time))
        if reply.finding:
            self.review.findings[reply.finding].replies.append(reply)

    def required(self, event: Event, data: bodies.RequirementsBody) -> None:
        review = self.review
        if data["checklist"]:
            review.follows_checklist = True
            review.checklist.update(data["added"])
        for key in data["dropped"] if review.trusts(event) else ():
            review.findings[key].open, review.findings[key].dropped_by = False, event.actor

    def took_back(self, _event: Event, _data: bodies.UndoBody) -> None:
        """The fold has left the event out already."""

    def pass_over(self, event: Event) -> None:
        """For an event that was taken back. Its label stays used, so that none means two things."""
        if event.kind == "finding":
            self._label(event.data["label"])

    def assessed(self, event: Event, data: bodies.AssessmentBody) -> None:
        review = self.review
        finding = review.findings[data["finding"]]
        assessment = Assessment(
            event.id,
            review.versions.get(data["version"]) or _unrecorded(review, event),
            data.get("word", data["transition"]),
            data["assessor"],
            tuple(map(read_evidence, data["evidence"])),
            data["note"],
            data["by"],
            data["self_review"],
            event.actor,
            event.time,
            review.trusts(event),
            data.get("despite", ""),
        )
        finding.assessments.append(assessment)
        ran = (item for item in assessment.evidence if item.status in STATUSES)
        results = (CheckResult(finding.id, e.status, e.command, e.exit_code, e.output) for e in ran)
        self._note_results(event, assessment.version, results)
        to_open = TRANSITIONS[assessment.transition].to_open
        if not assessment.trusted and not to_open:
            return
        self._vote(event, finding, to_open)
        finding.latest = [a for a in finding.latest if not review.saw(event.id, a.id)]
        finding.latest.append(assessment)
        passed = any(item.command and item.passed for item in assessment.evidence)
        if passed and assessment.transition in VOUCHING:
            tried = finding.results.get(assessment.version.work.tree, ())
            forget_replaced(review, finding, assessment.version, tried)
        if assessment.by and data["by_severity"]:
            heir = review.findings[assessment.by]
            heir.replaces.append(finding)
            self._weigh(event, heir, data["by_severity"], insists=True)

    def _cycle(self, event: Event, passage: bodies.PassageBody) -> Cycle | None:
        data, pointer = passage["cycle"], passage["review_ref"]
        if data is None:
            return None
        label = self._label(f"c{data['number']}")[1:]
        if (parsed := parse_pointer(pointer or "")) and parsed.cycle == str(data["number"]):
            # Its own name, whatever the event says: a pointer decides which file is written.
            named = parsed[:2] if event.mirrored else split_name(self.review.name)
            pointer = str(Pointer(*named, label))
        carried = tuple(data["findings"])
        cycle = Cycle(
            event.id, data["number"], pointer, data["record"], data["message"], carried, event.actor
        )
        self.review.cycles.append(cycle)
        return cycle

    def judged(self, event: Event, data: bodies.VerdictBody) -> None:
        review = self.review
        verdict = Verdict(
            event.id,
            len(review.verdicts) + 1,
            data["verdict"],
            review.versions.get(data["version"]),
            review.briefs[data["brief"]],
            tuple(data["assessments"]),
            self._cycle(event, data),
            data["self_review"],
            event.actor,
            event.time,
            review.trusts(event),
            data.get("message", ""),
            data.get("despite", ""),
        )
        review.verdicts.append(verdict)
        if not verdict.trusted and verdict.approves:
            return
        review.conflicts = [
            conflict
            for conflict in review.conflicts
            if not all(review.saw(event.id, side) for side in conflict.events)
        ]
        for rival in self._verdict.cast(event, verdict)[:-1]:
            said = " and ".join(f"{v.actor} ({v.verdict})" for v in (rival, verdict))
            self._conflict(rival.id, event.id, f"{said} gave verdicts apart")

    def moved(self, event: Event, data: bodies.MoveBody) -> None:
        start, goal = data["lanes"][0], data["lanes"][-1]
        cycle = self._cycle(event, data)
        self.review.moves.append(
            Move(
                event.id,
                start,
                goal,
                data["forced"],
                data["reason"],
                cycle,
                event.actor,
                event.time,
            )
        )

    def handed_off(self, event: Event, data: bodies.HandoffBody) -> None:
        review = self.review
        review.handoffs.append(
            Handoff(
                event.id,
                data["worker"],
                data["prompt"],
                review.briefs.get(data["brief"] or ""),
                review.versions.get(data["version"] or ""),
                tuple(data["cycles"]),
                tuple(data["findings"]),
                tuple(data["left_out"]),
                tuple(data["warnings"]),
                data["stood"],
                event.actor,
                event.time,
                tuple(data["said"]) if "said" in data else None,
                tuple(key for key in data.get("built_on", ()) if key in review.ancestry),
            )
        )


def _read_result(stored: bodies.StoredResult) -> CheckResult:
    ran = (stored["command"], stored["exit_code"], stored["output"], stored["why"])
    return CheckResult(stored["finding"], stored["status"], *ran)


def _unrecorded(review: Review, event: Event) -> Version:
    """Stands for work that another tool's reviewer saw, and that git does not have."""
    work = Submission("", "", "")
    return Version("", "the work", -1, work, review.brief, None, {}, "", event.actor, event.time)
