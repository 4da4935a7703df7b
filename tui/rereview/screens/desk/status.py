"""The desk's title, its summary of the round, and its notices."""

from collections.abc import Callable, Sequence

from textual.content import Content

from rereview.widgets.base.lanes import lane_badge
from rereview.widgets.base.safe import line
from rereview.widgets.desk.findings_pane import FindingsPane, need_style
from rereview_core.agents.activity import Activity
from rereview_core.conversation.threads import bounced, unanswered
from rereview_core.desk.needs import round_summary
from rereview_core.handoff.warnings import FallThrough
from rereview_core.lanes import ENDED_LANES
from rereview_core.review.changes import unasked
from rereview_core.review.gate import standing_approval
from rereview_core.review.model import Version
from rereview_core.review.provenance import version_doubts
from rereview_core.review.rounds import rejected_twin
from rereview_core.review.state import Review
from rereview_core.review.summary import CONVERSATION_FLAGS, lane_flag, why_waiting
from rereview_core.review.timeline import describe_verdict
from rereview_core.text import counted


class Situation:
    """What the desk has learnt besides the log."""

    def __init__(self) -> None:
        self.actor = ""
        self.unsubmitted = False
        self.merged: str | None = None
        self.activity: Activity | None = None
        self.warnings: Sequence[FallThrough] = ()
        self.of_version: Sequence[str] = ()
        self.problem = ""
        # Work of ours that is running, and what a loop in another process is doing.
        self.busy = ""
        self.loop = ""
        # How far the following of findings has come, once it takes a while; and if it was stopped.
        self.following = ""
        self.unfollowed = False


def desk_title(review: Review, version: Version | None) -> Content:
    facts = []
    if version:
        facts.append(f"{version.label} by {version.worker}" if version.worker else version.label)
    if review.verdicts:
        last = review.verdicts[-1]
        facts.append(f"round {last.number}: {last.actor} {describe_verdict(last)}")
    return Content.assemble(
        line(review.name, "bold"),
        "  ",
        lane_badge(review.lane, lane_flag(review)),
        "  ",
        line(" · ".join(facts), "$text-muted"),
    )


def summary_of(review: Review, findings: FindingsPane, key: Callable[[str], str]) -> list[Content]:
    """What this round holds for the reviewer. Once all is decided, how to end it."""
    known = findings.known
    counts = round_summary(findings.needs.values(), len(unasked(known.changes)), len(known.tests))
    parts = [Content.styled(words, need_style(need)) for words, need in counts]
    if findings.in_round and not findings.waiting:
        opened = counted(len(review.open_findings), "finding")
        blocked = any(finding.blocking for finding in review.open_findings)
        keys = f"{key('approve')} approves, " * (not blocked) + f"{key('reject')} rejects"
        parts.insert(0, Content.styled(f"All decided, with {opened} open. {keys}", "bold"))
    return parts


def situation_notices(
    review: Review, version: Version | None, situation: Situation, key: Callable[[str], str]
) -> list[str]:
    """The most pressing first, since only that one is in sight."""
    notices = [situation.problem, *version_doubts(review, version)]
    if situation.busy:
        notices.append(f"{situation.busy}… {key('back')} cancels.")
    if situation.following:
        notices.append(f"Following findings: {situation.following}… {key('back')} cancels.")
    if (activity := situation.activity) and activity.state != "waiting":
        notices.append(f"{activity.line}\n{activity.output if activity.trouble else ''}".strip())
    if situation.unfollowed:
        notices.append(f"Findings were not followed to their code. {key('latest')} tries again.")
    if situation.loop:
        notices.append(f"{situation.loop} {key('take_over')} takes over.")
    latest = review.latest_version
    if latest and version and latest.id != version.id:
        by = f" by {latest.worker}" if latest.worker else ""
        notices.append(
            f"You are on {version.label}; {latest.label}{by} is newer. {key('latest')} goes there."
        )
    for said in unanswered(review):
        if said.finding is None:
            words = " ".join(said.text.split())
            notices.append(f"{said.actor} {said.act} ({key('reply')} replies): {words}")
    if situation.merged and latest:
        notices.append(f"{latest.label} is merged into {situation.merged}.")
    notices += situation.of_version
    if situation.unsubmitted and not situation.loop and review.lane not in ENDED_LANES:
        known = latest.label if latest else "the base"
        notices.append(f"The working tree differs from {known}. {key('submit')} submits it.")
    elif latest is None and review.lane not in (*ENDED_LANES, "approved"):
        notices.append(f"There is no version yet. {key('handoff')} hands the work to a worker.")
    if version and (twin := rejected_twin(review, version)):
        notices.append(f"{version.label} has the very files of {twin.label}, which was rejected.")
    if review.lane == "blocked":
        notices.append(f"Blocked: {why_waiting(review)}")
    if bounced(review):
        notices.append(f"A check sent {review.version().label} back to the worker.")
    if lane_flag(review) not in ("", *CONVERSATION_FLAGS) or review.unknown:
        notices += [obstacle.message for obstacle in standing_approval(review).obstacles]
    if review.untrusted_signers:
        signers = counted(len(review.untrusted_signers), "signer")
        notices.append(f"{signers} not trusted here: their events close nothing and open no gate.")
    return list(dict.fromkeys(filter(None, notices)))
