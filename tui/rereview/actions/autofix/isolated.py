"""Making one fix in a worktree of its own, putting it to a gate, and signing what came of it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rereview.actions.checks.runner import own_files_only
from rereview.actions.loop.agents import Call, ask, ending_of
from rereview.workspace.config.settings import Settings
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import apply_patch, take_snapshot
from rereview.workspace.git.diffs import patch_bytes
from rereview.workspace.git.scratch import scratch_worktree
from rereview.workspace.receipts.appending import append_receipt
from rereview.workspace.system.processes import Outcome, run_shell
from rereview_core.autofix.attempts import Autofix, bare_fix_prompt, gate_summary
from rereview_core.errors import BadInput, Refused, Unavailable
from rereview_core.loop.presets import agent_for
from rereview_core.receipts.bindings import AutofixBinding, BoundFinding, portable
from rereview_core.receipts.layout import AUTOFIX_SPINE
from rereview_core.text import decode_source, encode_source, listed

_NOTHING_KEPT = "Nothing was committed or signed."


class Job(NamedTuple):
    finding: BoundFinding
    commit: str
    fix: Call
    gate: str
    gate_seconds: float
    task_id: str
    # Gives a throwaway worktree of a commit.
    worktree: Callable[[str], AbstractContextManager[Path]]
    progress: Callable[[str], None] = lambda _: None
    # Gives the files of a commit to run the gate on, if there is a quicker way than `worktree`.
    checkout: Callable[[str], AbstractContextManager[Path]] | None = None


def run_autofix_in_worktree(
    repository: str | Path,
    finding: BoundFinding,
    *,
    fix: str,
    gate: str,
    commit: str = "HEAD",
    task_id: str = "",
    timeout: float = Settings().agent_timeout,
) -> Autofix:
    """Fix a finding that belongs to no review. `fix` and `gate` are shell lines.

    A failed gate is a result, with its receipt. Raises RereviewError if the fix fails or changes
    nothing. The receipt lands in the `.sdd/` of the repository's main checkout.
    """
    workspace = Workspace.open(repository)
    call = Call(agent_for(fix, "autofixer"), bare_fix_prompt(finding, gate), timeout, {})
    worktree = partial(scratch_worktree, workspace.repository)
    job = Job(finding, workspace.git.commit(commit), call, gate, timeout, task_id, worktree)
    return fix_in_isolation(workspace, job)


def fix_in_isolation(workspace: Workspace, job: Job) -> Autofix:
    if not (job.fix.agent.line.strip() and job.gate.strip()):
        raise BadInput(
            "usage",
            "An autofix needs a fix command and a gate. Give --fix and --gate, or set `fix` and "
            "`checks` in config.toml.",
        )
    job.progress(f"Fixing with {job.fix.agent.name}")
    message = f"Fix {job.finding.rule}: {job.finding.summary}\n"
    commit = workspace.git.commit_tree(_fixed_tree(workspace, job), [job.commit], message)
    workspace.git.pin(commit)
    job.progress(f"Running the gate on {commit[:10]}")
    outcome = _gate(workspace, job, commit)
    summary = gate_summary(ending_of(outcome, job.gate_seconds), decode_source(outcome.output))
    task = portable(job.task_id)
    binding = AutofixBinding(job.finding.hash, commit, outcome.passed, summary, task)
    workdir = workspace.repository.main_checkout
    receipt = append_receipt(workdir, AUTOFIX_SPINE, binding.at, workspace.now(), workspace.key)
    return Autofix(receipt, job.commit, outcome.output)


def _fixed_tree(workspace: Workspace, job: Job) -> str:
    """The files as the fix left them, whether or not it committed them itself."""
    with job.worktree(job.commit) as folder:
        there = workspace.in_worktree(folder).repository
        before = take_snapshot(there)
        said = ask(job.fix, folder, enveloped=job.fix.agent.is_preset)
        if said.failure:
            raise Unavailable("fix-failed", said.complaint("The fix command", _NOTHING_KEPT))
        after = take_snapshot(there)
    if lost := [
        f"{path} is {why}" for path, why in after.left_out if path not in dict(before.left_out)
    ]:
        raise Refused("fix-failed", f"No commit can hold the fix: {listed(lost)}. {_NOTHING_KEPT}")
    if after.tree == before.tree:
        message = f"The fix command changed nothing. {_NOTHING_KEPT}\n{said.last_words}"
        raise Refused("fix-changed-nothing", message.strip())
    if before.tree == workspace.git.tree(job.commit):
        return after.tree
    # What `setup` left behind is no part of the fix.
    patch = patch_bytes(workspace.git, before.tree, after.tree)
    tree, complaint = apply_patch(workspace.repository, job.commit, patch)
    if tree is None:
        message = f"The fix changes what `setup` made ({complaint}). Have git ignore those files."
        raise Refused("fix-failed", message)
    return tree


def _gate(workspace: Workspace, job: Job, commit: str) -> Outcome:
    """In a clean checkout, so that it passes on the commit and on nothing that the fix left."""
    try:
        with (job.checkout or job.worktree)(commit) as folder:
            own = own_files_only(workspace.git, folder, job.gate)
            env = {**job.fix.env, **own, "REREVIEW_HEAD": commit}
            return run_shell(job.gate, folder, job.gate_seconds, env=env, cancel=job.fix.cancel)
    except Unavailable as error:
        if error.code != "setup-failed":
            raise
        return Outcome(1, encode_source(error.message))  # It passed before, so the fix broke it.
