"""The prompt that a worker is handed, and the record of what it held."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rereview_core.canonical import Json, sha256_hex
from rereview_core.handoff import sections
from rereview_core.handoff.budget import Fitted, Part, fit, slice_of, too_small
from rereview_core.handoff.delivery import handoff_command, labels_of, pending_cycles, wait_command
from rereview_core.handoff.instructions import Request
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.drafts import hops
from rereview_core.log.events import Draft
from rereview_core.names import same_person
from rereview_core.review.anchors import Placed
from rereview_core.review.model import Brief, Cycle, Finding
from rereview_core.review.state import Review
from rereview_core.text import counted, encode_source, first_few

__all__ = ["Prompt", "Request", "build_prompt", "handoff_draft", "handoff_lanes"]


class Prompt(NamedTuple):
    text: str
    warnings: list[FallThrough]
    worker: str
    brief: Brief | None
    cycles: list[Cycle]
    findings: list[Finding]
    # Findings by id, other parts by name.
    left_out: list[str]
    # The owed pieces that it holds whole, and `HASH:OFFSET` for a part that it holds a slice of.
    said: Sequence[str] = ()
    built_on: frozenset[str] = frozenset()


def build_prompt(
    review: Review,
    request: Request,
    placed: Mapping[str, Placed] | None,
    warnings: Sequence[FallThrough],
) -> Prompt:
    """`placed` goes by finding id. None asks for the full prompt, which needs nothing from git."""
    previous = review.last_handoff(request.worker)
    cut = set(previous.left_out if previous else ())
    layout = sections.Layout(review, request, placed)
    parts, findings = layout.parts(), layout.findings
    fitting = partial(
        fit,
        warnings,
        budget=request.max_chars,
        announce=partial(_truncated, review, request, findings),
    )
    fitted, slices = fitting(parts), list[str]()
    if request.continuing and fitted.left_out:
        needed = cut | layout.owed_of_brief
        parts = [part for part in parts if not part.rank or part.pieces or part.name in needed]
        fitted = fitting(parts)
        if fitted.left_out and len(fitted.left_out) == sum(bool(part.rank) for part in parts):
            fitted, slices = _with_a_slice(review, request, parts, fitted, fitting)
    kept = [part for part in parts if part.name not in fitted.left_out]
    given = {part.name for part in kept}
    said = [piece for part in kept for piece in part.pieces]
    held = previous.brief if previous else None
    knows_brief = sections.BRIEF in given or (held and sections.BRIEF_CHANGE in given)
    return Prompt(
        fitted.text,
        fitted.warnings,
        request.worker,
        review.brief if knows_brief else held,
        [c for c in pending_cycles(review) if sections.text_of(review, c) not in fitted.left_out],
        [finding for finding in findings if finding.id in given],
        fitted.left_out,
        [*said, *slices],
        frozenset(review.ancestry.heads),
    )


def handoff_draft(review: Review, prompt: Prompt, blob: str, stood: Json) -> Draft:
    """`review` may have moved on since the prompt was built."""
    version = review.latest_version
    data = {
        "worker": prompt.worker,
        "prompt": blob,
        "brief": prompt.brief.id if prompt.brief else None,
        "version": version.id if version else None,
        "cycles": [cycle.id for cycle in prompt.cycles],
        "findings": [finding.id for finding in prompt.findings if finding.id in review.findings],
        "left_out": prompt.left_out,
        "warnings": [warning.code for warning in prompt.warnings],
        "stood": stood,
        "lanes": handoff_lanes(review),
        "said": list(prompt.said),
    }
    if prompt.built_on != review.ancestry.heads:
        data["built_on"] = sorted(prompt.built_on)
    return Draft("handoff", data, (blob,))


def handoff_lanes(review: Review) -> list[str]:
    return hops(review, "in_progress") if review.lane in ("planned", "claimed") else []


def _with_a_slice(
    review: Review, request: Request, parts: list[Part], bare: Fitted, fitting: partial[Fitted]
) -> tuple[Fitted, list[str]]:
    """No part fits whole, so give the next slice of the first. It is delivered with its last."""
    assert request.max_chars is not None
    at = min((part.rank, at) for at, part in enumerate(parts) if part.rank)[1]
    part = parts[at]
    digest = sha256_hex(encode_source(part.text))[:16]
    start = _given_so_far(review, request.worker, part.name, digest)
    title = review.findings[part.name].label if part.name in review.findings else part.name
    found = slice_of(part.text, f"Part of {title}", start, request.max_chars - len(bare.text))
    if found is None:
        raise too_small(request.max_chars, len(bare.text) + 500)
    shown, end = found
    rest = [part] if end < len(part.text) else []
    # With no budget for it, `rest` is left out again, and so is named in the warning.
    others = [one._replace(text=part.text) if one.rank else one for one in parts]
    fitted = fitting([*others[:at], Part("", shown), *rest, *others[at + 1 :]])
    return fitted, [f"{digest}:{end}"] * len(rest)


def _given_so_far(review: Review, worker: str, name: str, digest: str) -> int:
    for handoff in (h for h in reversed(review.handoffs) if same_person(h.worker, worker)):
        if name not in handoff.left_out:
            break
        for mark, _, offset in (entry.partition(":") for entry in handoff.said or ()):
            if mark == digest and offset.isdecimal() and len(offset) < 10:
                return int(offset)
    return 0


def _truncated(
    review: Review, request: Request, findings: Sequence[Finding], left_out: Sequence[str]
) -> FallThrough:
    omitted = set(left_out)
    cut = [finding for finding in findings if finding.id in omitted]
    kept = [finding for finding in findings if finding.id not in omitted]
    labels = {key: finding.label for key, finding in review.findings.items()}
    named = {finding.id for finding in cut}
    losses = [labels.get(name, name) for name in left_out if name not in named]
    if cut:
        count = counted(len(findings), "open finding")
        losses.insert(0, f"{len(cut)} of {count} ({labels_of(cut)})")
    cause = f"a budget of {request.max_chars:,} characters left out {first_few(losses, 12)}."
    if cut and kept and not request.continuing:
        cause += f" Given here: {labels_of(kept)}."
    advice = f"Run `{handoff_command(review, request.worker)}` to print it all."
    if request.continuing or request.lead:  # The reader is an agent, whose shell would cut it all.
        advice = f"Before you start, run `{wait_command(review, request.worker)}` for the rest."
    return FallThrough("truncated", review.name, cause, advice)
