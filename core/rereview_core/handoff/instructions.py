"""What a prompt says in its own voice: whose turn it is, where to work, and what to run."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview_core.conversation.threads import bounced
from rereview_core.handoff.delivery import labels_of, pending_cycles, wait_command
from rereview_core.handoff.drift.checkout_state import own_branch, read_standing
from rereview_core.handoff.owed import cycle_name, present_worker
from rereview_core.lanes import REVIEWER_LANES, SETTLED_LANES
from rereview_core.names import same_person
from rereview_core.review.gate import standing_approval
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_version
from rereview_core.text import counted, fenced, visible_line

# Under a smaller budget, the feedback needs the room more than the instructions do.
_ROOM_FOR_ADVICE = 4_000
_MOST_CLAIMS_SHOWN = 20


class Request(NamedTuple):
    """What kind of prompt is wanted, and what only the action can know."""

    worker: str
    max_chars: int | None = None
    # Give the whole brief even if this worker had it before, since it may have forgotten.
    with_brief: bool = False
    # Text to put before the findings, and after them.
    lead: str = ""
    appendix: str = ""
    # For a review that another tool keeps: that tool's command for handing in work.
    submit_command: str = ""
    # False if the caller goes on when the worker ends, as the loop does: then nobody would answer.
    may_wait: bool = False
    # The worker is waiting, and still knows what it was handed. So what is owed is enough.
    continuing: bool = False
    # The worktree to work in.
    folder: str = ""
    # What failing commands printed, by the hash of each output.
    outputs: Mapping[str, str] = {}


def is_with_reviewer(review: Review) -> bool:
    return review.lane in REVIEWER_LANES and bool(review.versions) and not bounced(review)


def opening(review: Review, request: Request, findings: Sequence[Finding], missed: bool) -> str:
    """`missed`: the latest version came in without some of what follows."""
    if review.lane in (*SETTLED_LANES, "blocked"):
        return _at_rest(review, findings)
    if request.may_wait and is_with_reviewer(review):
        return _with_reviewer(review, request, missed)
    if bounced(review):
        return (
            f"# Fix {review.name}: a check sent {review.version().label} back\n\n"
            "No reviewer has seen it. Make the failing commands below pass and submit again. If "
            f"you cannot, or a finding is wrong, say so in a reply."
        )
    if not findings:
        return f"# {review.name}: {visible_line(review.title)}"
    cycles, asked = pending_cycles(review), _asked_for(review)
    required = f" The brief also requires {labels_of(asked)}." if asked else ""
    occasion = f"after {cycle_name(review, cycles[-1])}" if cycles else "so far"
    return (
        f"# Fix {review.name}: {counted(len(findings), 'finding')} open {occasion}\n\n"
        f"Deal with {labels_of(findings)}. Only a reviewer can close one.{required}"
    )


def _asked_for(review: Review) -> list[Finding]:
    return [finding for finding in review.requirements if finding.only_asked_for]


def takeover(review: Review, worker: str) -> str:
    """What the earlier worker left, for one who takes its place."""
    before = present_worker(review)
    if before is None or same_person(before, worker) or review.lane in SETTLED_LANES:
        return ""
    said = [f"{before} had this work before you."]
    if review.is_worker(worker):
        said = [f"The work went to {before} after you had it. Ask the reviewer who is to go on."]
    if version := review.latest_version:
        said.append(
            f"The last version handed in is {describe_version(version)}; "
            f"`rereview diff {review.name}` prints it. Go on from there."
        )
    else:
        said.append("It handed nothing in.")
    if (handoff := review.last_handoff(before)) and (state := read_standing(handoff.stood)):
        place = f"worktree {state.worktree}" if state.worktree else "the main checkout"
        at = f", at commit {state.head[:10]}" if state.head else ""
        said.append(
            f"It started in {place}, on {state.branch or 'no branch'}{at}. Look there with "
            "`git status` and `git log` for work that it did not submit."
        )
    return f"## You take over from {visible_line(before)}\n\n{visible_line(' '.join(said))}"


def closing(review: Review, request: Request, findings: Sequence[Finding]) -> str:
    if review.lane in SETTLED_LANES:
        return ""
    brief = request.max_chars is not None and request.max_chars < _ROOM_FOR_ADVICE
    advice = "" if brief or not request.may_wait else _how_to_talk(review, request, findings)
    if review.lane == "blocked":
        return advice
    if move := request.submit_command:
        return (
            f"## When you are done\n\nCommit your work, then run:\n\n{fenced(move, 'sh')}{advice}"
        )
    command = f"rereview submit {review.name} --worker {shlex.quote(request.worker)}"
    claimed = [*findings, *_asked_for(review)]
    shown = claimed[: 5 if brief else _MOST_CLAIMS_SHOWN]
    command += "".join(f" --claim {finding.label}='what you did'" for finding in shown)
    command += " --wait" if request.continuing else ""
    waits = request.may_wait and is_with_reviewer(review)
    parts = ["## If you change anything" if waits else "## When you are done"]
    if findings:
        label = findings[0].label
        parts.append("Submit your working tree, with one claim for each finding.")
        if not request.may_wait:
            parts[-1] += " If you disagree with one, say so in its claim."
        if not brief:
            parts[-1] += (
                f" If you cannot do one, write `--claim {label}='Cannot: why'`."
                f" Back each claim with `--cite {label}=PATH:LINE-LINE` for the lines that do it, "
                f"and `--proof {label}='COMMAND'` for a test that failed before and passes now."
                + " `--check` runs the findings' commands, and says which fail."
                * request.may_wait
            )
    parts.append(fenced(command, "sh"))
    if len(shown) < len(claimed):
        parts.append("Add a claim for each of the others too.")
    if request.may_wait and not request.continuing:
        parts.append("Add `--wait` to call the reviewer and get the verdict in the same step.")
    return "\n\n".join(parts) + advice


def where(review: Review, request: Request) -> str:
    branch, at_work = own_branch(review), review.lane not in SETTLED_LANES
    places = [f"in {request.folder}"] * bool(request.folder) + [f"on branch {branch}"] * bool(
        branch
    )
    return (
        f"## Where to work\n\nWork {visible_line(', '.join(places))}." if places and at_work else ""
    )


def _at_rest(review: Review, findings: Sequence[Finding]) -> str:
    said = "Do no more work on it unless you are asked to."
    if review.lane in ("approved", "done"):
        gate = standing_approval(review)
        if not (gate.open and gate.approval):
            why = visible_line(f"{gate.obstacles[0].message} {said}")
            state = "is done, but has" if review.lane == "done" else "has"
            return f"# {review.name} {state} no approval that stands\n\n{why}"
        version = gate.approval.version
        said = f"{gate.approval.actor} approved {version.label if version else 'it'}. {said}"
        said += f" The approval leaves {labels_of(findings)} open." if findings else ""
    return f"# {review.name} is {review.lane}\n\n{visible_line(said)}"


def _with_reviewer(review: Review, request: Request, missed: bool) -> str:
    todo = (
        "It came in without some of the feedback below. If that calls for a change, make it and "
        "submit again. Otherwise"
        if missed
        else "Do not do the work again. Answer anything below that asks you something, then"
    )
    return (
        f"# {review.name}: {review.version().label} is with the reviewer\n\n{todo} wait for the "
        f"verdict:\n\n{fenced(wait_command(review, request.worker), 'sh')}"
    )


def _how_to_talk(review: Review, request: Request, findings: Sequence[Finding]) -> str:
    reply = f"rereview reply {review.name} --worker {shlex.quote(request.worker)}"
    lines = [f"{reply} --ask 'your question'"]
    if findings:
        on = f"{reply} --on {findings[0].label}"
        lines += [f"{on} --dispute 'why it is wrong'", f"{on} 'your answer'"]
    commands = fenced("\n".join([*lines, wait_command(review, request.worker)]), "sh")
    return (
        f"\n\n## To ask{', dispute' * bool(findings)} or wait\n\nA reply needs no new version. "
        "Waiting ends with the reviewer's answer or verdict, and exits 0 only for an approval. If "
        f"it times out or is stopped, wait again: nothing is lost. If you have "
        f"rereview's MCP tools, use those in place of these commands.\n\n{commands}"
    )
