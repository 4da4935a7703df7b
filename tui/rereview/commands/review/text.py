"""A review as text for a person."""

from collections.abc import Iterable, Iterator, Sequence

from rereview.actions.review.showing import Report
from rereview.actions.tracking.locations import Locations
from rereview.commands.base.reply import Span
from rereview_core.checks.statuses import FAILED, PROVEN
from rereview_core.checks.weakness import weaknesses
from rereview_core.conversation.threads import told_again
from rereview_core.github.log import thread_claims
from rereview_core.imports.kept import imported_texts
from rereview_core.review import timeline
from rereview_core.review.changes import Change, unasked
from rereview_core.review.left_out import Entry, in_words
from rereview_core.review.model import Finding, Reply
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review
from rereview_core.review.summary import Summary, lane_flag, turn_in, why_waiting
from rereview_core.text import counted, first_few, visible_line

_UNASKED_NAMED = 20


def _line(text: str, style: str = "") -> Span:
    return Span(f"{visible_line(text)}\n", style)


def _block(text: str, indent: str, style: str = "") -> Span:
    return Span("".join(f"{indent}{line}\n" for line in text.strip("\n").split("\n")), style)


def board_text(summaries: Sequence[Summary]) -> list[Span]:
    if not summaries:
        return [_line("There are no reviews yet. Start one with `rereview` or `rereview new`.")]
    rows = [("REVIEW", "LANE", "TURN", "OPEN", "TITLE")]
    for s in summaries:
        lane = f"{s.lane} ({s.flag})" if s.flag else s.lane
        rows.append((s.name, lane, s.turn or "-", str(s.open_findings), s.title))
    widths = [max(len(row[column]) for row in rows) for column in range(4)]
    lines = ["  ".join([*map(str.ljust, row, widths), row[-1]]) for row in rows]
    return [_line(lines[0], "dim"), *map(_line, lines[1:])]


def review_text(report: Report) -> Iterator[Span]:
    review, found, changes, tests, only_named = report
    flag = lane_flag(review)
    turn = turn_in(review.lane, flag)
    facts = [f"{review.lane} ({flag})" if flag else review.lane, turn and f"the {turn}'s turn"]
    facts += [f"brief {review.brief.label}", review.branch and f"branch {review.branch}"]
    yield _line(f"{review.name}: {review.title}", "bold")
    yield _line(" · ".join(filter(None, facts)))
    if review.lane == "blocked":
        yield _block(f"Blocked: {why_waiting(review)}", "", "yellow")
    for conflict in review.conflicts:
        yield _line(f"Conflict: {conflict.message}.", "bold yellow")
    if review.unknown:
        unknown = counted(len(review.unknown), "event")
        yield _line(f"The log has {unknown} of an unknown kind. Upgrade rereview.", "bold yellow")
    if review.untrusted_signers:
        yield _line("Some events are from a signer who is not trusted here.", "bold yellow")
    yield from _section("Versions", list(_versions(review, only_named)))
    yield from _section("Rounds", list(_rounds(review)))
    yield from _section("Findings", list(findings_text(review, found, review.findings.values())))
    yield from _section("Imported reviews", list(_imported(review)))
    yield from _section("Replies", [_reply(one, "  ") for one in review.replies if not one.finding])
    yield from _section(
        "Changes since the last verdict",
        [*_changes(changes), *(_line(f"  {test.describe()}", "yellow") for test in tests)],
    )


def findings_text(
    review: Review, found: Locations, findings: Iterable[Finding], *, whole: bool = False
) -> Iterator[Span]:
    """A closed finding's body is left out, unless it is asked for `whole`."""
    waiting, threads = set(awaiting_decision(review)), thread_claims(review)
    for finding in findings:
        yield from _finding(
            review, finding, finding in waiting, found, threads.get(finding.id), whole
        )


def _changes(changes: Sequence[Change]) -> Iterator[Span]:
    """Only the unasked ones are named, since the findings lead to the others."""
    strays = unasked(changes)
    if answering := len(changes) - len(strays):
        yield _line(f"  {counted(answering, 'hunk')} at findings, or cited for them")
    if strays:
        places = first_few([str(change.anchor) for change in strays], _UNASKED_NAMED)
        yield _line(f"  {counted(len(strays), 'hunk')} that nobody asked for: {places}", "yellow")


def _imported(review: Review) -> Iterator[Span]:
    """Whole, since splitting a review into findings may have missed something."""
    for event_id, text in imported_texts(review).items():
        event = review.events[review.ancestry.position(event_id)]
        yield _line(f"  {event.actor}: {event.data.get('summary', 'imported')}", "dim")
        yield _block(text, "      | ")


def _reply(reply: Reply, indent: str) -> Span:
    return _block(f"{reply.actor} {reply.act}: {reply.text}", indent)


def _section(title: str, spans: list[Span]) -> list[Span]:
    return [Span(f"\n{title}\n", "bold"), *spans] if spans else []


def _versions(review: Review, only_named: list[Entry]) -> Iterator[Span]:
    for version in review.versions.values():
        yield _line(f"  {timeline.describe_version(version)}")
        named = only_named if version is review.latest_version else []
        for path, why in (*named, *version.work.left_out):
            yield _line(f"      not reviewed: {path} is {in_words(why)}", "yellow")


def _rounds(review: Review) -> Iterator[Span]:
    told = {
        v.id: (f"{v.number}  {v.actor} {timeline.describe_verdict(v)}", v.cycle)
        for v in review.verdicts
    }
    for move in review.moves:
        if move.cycle or move.forced:
            told[move.id] = (f"-  {move.actor}: {timeline.describe_move(move)}", move.cycle)
    messages = {verdict.id: verdict.message for verdict in review.verdicts}
    for event in review.events:
        if event.id in told:
            text, cycle = told[event.id]
            pointer = f"  {cycle.pointer}" if cycle and cycle.pointer else ""
            yield _line(f"  {text}{pointer}{'' if review.trusts(event) else '  [not trusted]'}")
            if message := messages.get(event.id):
                yield _block(message, " " * 6)


def _finding(
    review: Review,
    finding: Finding,
    waiting: bool,
    found: Locations,
    thread: str | None,
    whole: bool,
) -> Iterator[Span]:
    mark, style = ("▶", "yellow") if waiting else ("●", "red") if finding.open else ("✓", "green")
    state = f"{finding.state}, needs a decision" if waiting else finding.state
    yield Span(f"  {mark} {finding.label} {finding.weight} ({state}) ", style)
    yield _line(finding.title)
    if placed := found.placed.get(finding.id):
        yield _line(f"      {placed.location.describe()}", "cyan")
    for place in (*finding.also, *([finding.about] if finding.about else [])):
        yield _line(f"      {place}", "cyan")
    if finding.body.strip() and (finding.open or whole):
        yield _block(finding.body, " " * 6)
    if placed and placed.location.status == "gone" and finding.code:
        yield _block(finding.code, "      | ", "dim")
    for remark in found.remarks(finding):
        yield _line(f"      {remark}", "yellow")
    if thread:
        yield _line(f"      GitHub claims: {thread}")
    history = dict(_history(review, finding))
    yield from (history[key] for key in sorted(history, key=review.ancestry.position))
    version = review.latest_version
    if check := finding.check_on(version):
        style = "red" if check.status in FAILED else "green" if check.status == PROVEN else "yellow"
        yield _line(f"      check: {check.status}, `{check.command}` {check.why}".rstrip(), style)
    for reason in weaknesses(finding, version) if version else ():
        yield _line(f"      weak evidence: {reason}", "yellow")


def _history(review: Review, finding: Finding) -> Iterator[tuple[str, Span]]:
    """By event."""
    for version in review.versions.values():
        claim = [version.claims.get(finding.id)]
        claim += [f"cites {place}" for place in version.cites.get(finding.id, ())]
        claim += [f"proof `{proof}`"] if (proof := version.proofs.get(finding.id)) else []
        if said := "; ".join(filter(None, claim)):
            worker = version.worker or "the worker"
            yield version.id, _line(f"      {version.label}  {worker} claims: {said}")
    for a in finding.assessments:
        trust = "" if a.trusted else " [not trusted]"
        said = f"{a.transition}, by {a.assessor}{trust}: {timeline.grounds_of(review, a)}"
        yield a.id, _line(f"      {a.version.label}  {said}", "dim")
    for again in told_again(finding).values():
        yield again.id, _block(f"{again.actor} {again.act}: {again.text}", " " * 6)
    for reply in finding.replies:
        yield reply.id, _reply(reply, " " * 6)
