"""What a sync did, in the words of both the command and the app."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping

from rereview.actions.log.trusted_signers import why_barred
from rereview.actions.sync.exchange import Synced
from rereview.workspace.context import Workspace
from rereview.workspace.sync.remotes import LOG_REF, Remote
from rereview_core.names import suggest_name
from rereview_core.receipts.public_keys import fingerprint, to_openssh
from rereview_core.review.state import Review
from rereview_core.sync.attached import ABANDONED, UNCOMMITTED, describe_private
from rereview_core.sync.transfer import ANY_REVIEW
from rereview_core.text import counted, listed, visible_line

_MAX_LINES = 12
_WORK = {UNCOMMITTED, ABANDONED}
_QUOTED = (
    "Events go either way, and they quote withheld work: file names, a finding's lines, and "
    "the lines or hunks that an assessment cites."
)


def sync_lines(outcome: Synced, receive_only: bool = False) -> list[str]:
    return list(map(visible_line, _lines(outcome, receive_only)))


def sync_notices(workspace: Workspace, outcome: Synced, receive_only: bool = False) -> list[str]:
    return [
        *_about_the_remote(outcome, receive_only),
        *_about_reviews(outcome),
        *_about_withheld(outcome),
        *_about_trust(workspace, outcome),
        *([f"error: {outcome.failure.message}"] if outcome.failure else ()),
    ]


def events_gained(outcome: Synced) -> Counter[str]:
    """Events received, by the review's present name."""
    names = {change.after.id: change.after.name for change in outcome.changes}
    gains: Counter[str] = Counter()
    for change in outcome.changes:
        gains[names[change.after.id]] += change.gained
    return +gains


def share_question(remote: Remote, counts: Mapping[str, int]) -> str:
    quoted = f"{_QUOTED}\n" if counts.keys() & _WORK else ""
    return (
        f"Not on {remote.label} yet: {describe_private(counts)}.\n"
        "They may hold secrets, and a snapshot includes untracked files. "
        f"Whoever can read {remote.label} could read them.\n{quoted}"
        "Publish them, and more of these kinds from now on?"
    )


def _lines(outcome: Synced, receive_only: bool) -> Iterator[str]:
    gains, label = events_gained(outcome), outcome.remote.label
    came = _load(gains.total(), outcome.attachments_received)
    went = _load(len(outcome.sent), outcome.attachments_sent)
    if came:
        yield f"Received {came} from {label}."
    lanes = {change.after.name: change.after.lane for change in outcome.changes}
    for name in sorted(gains)[:_MAX_LINES]:
        yield f"  {name}: {counted(gains[name], 'event')}, now {lanes[name]}"
    if len(gains) > _MAX_LINES:
        yield f"  and {counted(len(gains) - _MAX_LINES, 'more review')}"
    if went:
        private = f", with {describe_private(outcome.published)}" if outcome.published else ""
        yield f"{'Would send' if receive_only else 'Sent'} {went} to {label}{private}."
    if not (came or went or outcome.failure):
        yield f"Nothing new to exchange with {label}."


def _load(events: int, attachments: int) -> str:
    if events:
        return counted(events, "event")
    return counted(attachments, "commit or text", "commits and texts") if attachments else ""


def _about_the_remote(outcome: Synced, receive_only: bool) -> Iterator[str]:
    label = outcome.remote.label
    if outcome.dropped:
        advice = "A sync that sends puts" if receive_only or outcome.failure else "This sync put"
        yield (
            f"{label} has dropped or rewritten its history, and lost "
            f"{counted(outcome.dropped, 'event')}. Nothing here is lost. {advice} that back."
        )
    elif outcome.dropped is not None:
        yield f"{label} has rewritten its history. No event that this clone knows is missing."
    sent = set() if receive_only else {event.id for event in outcome.sent}
    for refusal in outcome.refused[:_MAX_LINES]:
        healed = " The true one was sent from here." if refusal.item in sent else ""
        yield visible_line(f"Refused from {label}: {refusal}.{healed}")
    if len(outcome.refused) > _MAX_LINES:
        yield f"And {len(outcome.refused) - _MAX_LINES:,} more were refused; --json lists them."
    if standing := [refusal for refusal in outcome.refused if refusal.item not in sent]:
        reviews = {refusal.review for refusal in standing}
        shut = "Every gate" if ANY_REVIEW in reviews else "The gate of each one's review"
        yield (
            f"What is refused counts for nothing. "
            f"{f'{shut} stays shut, as it may be a rejection. ' if any(reviews) else ''}"
            "A sync from a clone with the true event fixes that. If there is none, clear the "
            f"remote's log with `git push {shlex.quote(label)} :{LOG_REF}` and sync again."
        )


def _about_reviews(outcome: Synced) -> Iterator[str]:
    for before, after in outcome.changes:
        given = after.events[0].data["name"]
        if after.name != (before.name if before else given):
            yield visible_line(
                f"Two reviews were called {given}. The later one, by {after.events[0].actor}, "
                f"is now {after.name}."
            )
        if before and (moves := _relabelled(before, after)):
            yield f"{after.name}: another clone used the same labels, so {listed(moves)}."
        for conflict in after.conflicts:
            if not before or conflict.events not in [c.events for c in before.conflicts]:
                yield visible_line(
                    f"{after.name}: {conflict.message}. The gate is shut until a new verdict."
                )
        if len(after.unknown) > (len(before.unknown) if before else 0):
            yield f"{after.name} has events that this release cannot read. Upgrade rereview."


def _relabelled(before: Review, after: Review) -> list[str]:
    def labels(review: Review) -> dict[str, str]:
        found = {key: finding.label for key, finding in review.findings.items()}
        found |= {key: version.label for key, version in review.versions.items()}
        return found | {cycle.id: cycle.pointer or "" for cycle in review.cycles}

    was, now = labels(before), labels(after)
    kept = (key for key in was if key in now)  # A finding may have been taken back.
    ends = ((was[key].rpartition("/")[2], now[key].rpartition("/")[2]) for key in kept)
    return [f"your {old} is now {new}" for old, new in ends if old != new]


def _about_withheld(outcome: Synced) -> Iterator[str]:
    if not outcome.withheld:
        return
    quoted = f" {_QUOTED}" if outcome.withheld.keys() & _WORK and outcome.sent else ""
    if not outcome.withheld_by_choice:
        yield (
            f"Withheld, as they may hold secrets or untracked files: "
            f"{describe_private(outcome.withheld)}. Publish them with `rereview sync --yes`, or "
            f"keep them here for good with --withhold.{quoted}"
        )
    elif outcome.sent:
        yield f"Withheld, as you chose: {describe_private(outcome.withheld)}.{quoted}"


def _about_trust(workspace: Workspace, outcome: Synced) -> Iterator[str]:
    keys = {signer.key: signer.judge or "" for signer in outcome.strangers}
    if not keys and not outcome.own_key_unpinned:
        return
    commands = []
    for key, name in list(keys.items())[:_MAX_LINES]:
        public = bytes.fromhex(key)
        if barred := why_barred(workspace, to_openssh(public)):
            yield visible_line(f"Not trusted here: {name}, whose key is listed as {barred}.")
            continue
        yield visible_line(
            f"Not trusted here: {name} ({fingerprint(public)}). What they close or approve does "
            "not count. `rereview trust` shows them their fingerprint; compare it first."
        )
        commands.append(f"rereview trust add {suggest_name(name)} '{to_openssh(public)}'")
    if outcome.own_key_unpinned:
        yield "Your key is not pinned, so what you close or approve does not count elsewhere."
        own = workspace.key.public.hex()
        name = next(event.actor for event in outcome.sent if event.signer == own)
        commands.append(f"rereview trust add {suggest_name(name)}")
    if not commands:
        return
    alone = " With --local, it holds for this clone alone." if keys else ""
    yield f"Run this, and commit and push .rereview/allowed_signers on the trunk.{alone}"
    yield from (f"  {command}" for command in commands)
