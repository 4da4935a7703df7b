"""Briefing the reviewer of a pass, and running it where it can change nothing."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from rereview.actions.checks.trials import Trials
from rereview.actions.diffs.comparing import Comparison, compare
from rereview.actions.loop.agents import MAX_REPLY_BYTES, Call, Said, ask, environment_for
from rereview.actions.loop.plan import Plan
from rereview.actions.monitor import Monitor
from rereview.actions.tracking.following import place_findings
from rereview.actions.versions.taking import version_notices
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import read_diff
from rereview.workspace.git.status import require_git
from rereview.workspace.system.files import MIB, write_atomically
from rereview_core.json_codec import format_json
from rereview_core.loop.checks import LoopCheck, decided_by_checks
from rereview_core.loop.presets import GEMINI_REVIEWER_SETTINGS, GEMINI_WORK_FOLDER
from rereview_core.loop.prompt import (
    ReviewerInput,
    ShownDiff,
    findings_for_scripts,
    last_reviewed,
    show_diff,
    some_of,
)
from rereview_core.loop.schema import reply_schema
from rereview_core.review.model import Version
from rereview_core.review.state import Review


def gather_reviewer_input(
    workspace: Workspace,
    review: Review,
    version: Version,
    checks: Sequence[LoopCheck],
    budget: int | None,
) -> ReviewerInput:
    """The two diffs share the budget. What is new since the last pass may take half of it."""

    def shown(comparison: Comparison, room: int | None) -> ShownDiff:
        span = comparison.old, comparison.new
        return show_diff(read_diff(workspace.git, *span), *span, room)

    notices, since_last = version_notices(workspace, version), None
    if last := last_reviewed(review):
        step = compare(workspace, last, version)
        since_last = shown(step, budget and budget // 2)
        notices += step.notices
        budget = budget and budget - min(budget // 2, len(since_last.text))
    whole = shown(compare(workspace, None, version), budget)
    if whole.unreadable:
        notices.append(f"No diff can show the contents of {some_of(whole.unreadable)}.")
    return ReviewerInput(
        review,
        version,
        whole,
        since_last,
        place_findings(workspace, review.findings.values(), version),
        checks,
        decided_by_checks(review, checks).keys(),
        notices,
    )


def ask_reviewer(
    workspace: Workspace, reviewer_input: ReviewerInput, plan: Plan, prompt: str, monitor: Monitor
) -> Said:
    """Each time in a fresh worktree, so that nothing that it or a check has edited is reviewed."""
    version = reviewer_input.version
    env = environment_for(reviewer_input.review, version)
    files = {"SCHEMA": reply_schema(strict=True), "FINDINGS": findings_for_scripts(reviewer_input)}
    with Trials(workspace, version, monitor).worktree(version.work.head) as folder:
        # The worktree's own git folder is out of the reviewed files, and goes with them.
        private = require_git(workspace.in_worktree(folder).repository)
        for name, content in files.items():
            path = private / f"{name.lower()}.json"
            write_atomically(path, format_json(content).encode(), durable=False)
            env[f"REREVIEW_{name}"] = str(path)
        if plan.reviewer.preset == "gemini":
            _make_room_for_gemini(folder)
        call = Call(plan.reviewer, prompt, plan.seconds, env, monitor.cancel)
        said = ask(call, folder, enveloped=True)
    if said.outcome.cut and said.outcome.passed:
        return said._replace(failure=f"printed over {MAX_REPLY_BYTES // MIB} MiB")
    if not said.failure and not said.text.strip():
        return said._replace(failure="printed no reply")
    return said


def _make_room_for_gemini(folder: Path) -> None:
    """Move the work one level down, so that Gemini takes its settings from us alone."""
    files = [path for path in folder.iterdir() if path.name != ".git"]
    below = Path(tempfile.mkdtemp(dir=folder))  # The work may itself use the final name.
    for path in files:
        path.rename(below / path.name)
    below.rename(folder / GEMINI_WORK_FOLDER)
    settings = format_json(GEMINI_REVIEWER_SETTINGS).encode()
    write_atomically(folder / ".gemini/settings.json", settings, durable=False)
