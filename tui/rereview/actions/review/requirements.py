"""Making parts of the brief into requirements, which are then decided like findings."""

from collections.abc import Sequence
from textwrap import shorten

from rereview.actions.log.ledger import Edit, editing
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput, Refused
from rereview_core.log import drafts
from rereview_core.log.refusals import judges_own_submission
from rereview_core.log.rules import check_not_own_work
from rereview_core.names import same_person
from rereview_core.review.checklist import checklist, follow_checklist, text_of
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.review.transitions import REQUIREMENT
from rereview_core.text import listed

MAX_REQUIREMENTS = 500
_TITLE_CHARS = 300


def require(
    workspace: Workspace, name: str, texts: Sequence[str] = (), *, from_checklist: bool = False
) -> tuple[Review, list[Finding]]:
    """Also gives the requirements that are new. One that the review has already is not repeated."""
    with editing(workspace, name) as edit:
        known = set(edit.review.findings)
        add_requirements(edit, texts, from_checklist=from_checklist)
    return edit.review, [f for f in edit.review.requirements if f.id not in known]


def add_requirements(edit: Edit, texts: Sequence[str], *, from_checklist: bool = False) -> None:
    review = edit.review
    if not all(text.strip() for text in texts):
        raise BadInput("usage", "A requirement is empty. Say in it what the work must do.")
    if from_checklist and not checklist(review.brief.text):
        raise BadInput(
            "no-checklist",
            "The brief has no checklist. Write its items as `- [ ] text`, or give each as text.",
        )
    if from_checklist:
        follow_brief(edit)
    known = {text_of(finding) for finding in review.requirements}
    if new := [t for t in dict.fromkeys(" ".join(t.split()) for t in texts) if t not in known]:
        edit.append(drafts.requirements(_raise(edit, new), (), checklist=False))


def follow_brief(edit: Edit) -> None:
    """Make the requirements that came from the brief's checklist those that it has now."""
    review = edit.review
    held = [finding for finding in review.requirements if finding.id in review.checklist]
    typed = {text_of(f) for f in review.requirements if f.id not in review.checklist}
    items = [item for item in checklist(review.brief.text) if item not in typed]
    added, reworded, dropped = follow_checklist(held, items)
    if (reworded or dropped) and _is_author(edit, [*dropped, *(f for f, _ in reworded)]):
        kept = listed(finding.label for finding in (*dropped, *(f for f, _ in reworded)))
        said = f"{kept} stayed as before: the worker cannot drop or reword a requirement."
        edit.workspace.notices.post(said)
        added, reworded, dropped = [*added, *(text for _, text in reworded)], [], []
    for finding, text in reworded:
        why = f"reworded in brief {review.brief.label}"
        edit.append(drafts.amendment(review, finding, {**_words(text)}, reason=why))
    if added or dropped or not review.follows_checklist:
        ids = (_raise(edit, added), [finding.id for finding in dropped])
        edit.append(drafts.requirements(*ids, checklist=True))


def _is_author(edit: Edit, touched: Sequence[Finding]) -> bool:
    """With no worker on record, whoever submitted may change only their own requirements."""
    actor, version = edit.workspace.actor, edit.review.latest_version
    if (
        version
        and judges_own_submission(version, actor)
        and not all(same_person(f.raised_by, actor) for f in touched)
    ):
        return True
    try:
        if version:
            check_not_own_work(edit.review, version, (actor,), "")
    except Refused:
        return True
    return edit.review.last_handoff(actor) is not None


def _raise(edit: Edit, texts: Sequence[str]) -> list[str]:
    if len(edit.review.requirements) + len(texts) > MAX_REQUIREMENTS:
        raise BadInput(
            "too-many", f"A review takes {MAX_REQUIREMENTS} requirements at most. Split the work."
        )
    new = (
        drafts.NewFinding(kind=REQUIREMENT, title=w["title"], body=w["body"])
        for w in map(_words, texts)
    )
    # On no version, so that the very first round must decide it.
    return [edit.append(drafts.raising(edit.review, None, one)).id for one in new]


def _words(text: str) -> dict[str, str]:
    title = text if len(text) <= _TITLE_CHARS else f"{shorten(text, _TITLE_CHARS, placeholder='')}…"
    return {"title": title, "body": text if title.endswith("…") else ""}
