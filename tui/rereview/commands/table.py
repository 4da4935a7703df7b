"""Every command, named once. Only the module of the command that runs is imported."""

from typing import NamedTuple


class Command(NamedTuple):
    """For `finding add`, `module` has `declare_add`, which adds the arguments, and `do_add`."""

    name: str
    module: str
    summary: str


def _group(*rows: tuple[str, str, str]) -> tuple[Command, ...]:
    return tuple(Command(*row) for row in rows)


GROUPS: dict[str, tuple[Command, ...]] = {
    "Open the app": _group(
        ("open", "app", "open a review's desk, or the board (the default command)"),
        ("demo", "demo", "play a handoff scenario in a scratch repository"),
    ),
    "Start and submit": _group(
        ("new", "review.starting", "start a review"),
        ("brief", "review.starting", "revise the brief, plan or rules"),
        ("require", "review.starting", "add a requirement, which is decided like a finding"),
        ("submit", "review.submitting", "hand in a version"),
    ),
    "Review": _group(
        ("finding add", "review.findings", "raise a finding"),
        ("finding amend", "review.findings", "correct a finding, or anchor it anew"),
        ("finding import", "imports.finding_files", "take findings from a reviewer or a scanner"),
        ("finding export", "imports.finding_files", "print findings as Markdown, JSON or SARIF"),
        ("check", "checks.checking", "run the findings' commands, to see which claims are true"),
        ("assess", "review.assessing", "decide on prior findings, with evidence"),
        ("confirm", "review.assessing", "record that closed findings still hold"),
        ("undo", "review.findings", "take back your last finding, amendment or assessment"),
        ("accept", "checks.checking", "allow a command from a worker, a file or another clone"),
        ("approve", "review.verdicts", "approve the latest version"),
        ("reject", "review.verdicts", "request changes"),
        ("move", "review.verdicts", "move a review to another lane, or send it back"),
        ("gate", "review.gate", "exit 0 only if the work in hand is approved"),
    ),
    "Workers": _group(
        ("handoff", "handoff.prompting", "print the worker's prompt, and record what it held"),
        ("wait", "conversation.waiting", "wait for the reviewer's verdict or answer, and print it"),
        ("reply", "conversation.replying", "say, ask or dispute something, with no new version"),
        ("drift", "handoff.drift", "list what changed since a worker's last handoff"),
        ("resume", "handoff.drift", "print the drift, then a fresh handoff"),
        ("agent install", "agents.setup", "teach coding agents in this repository to use rereview"),
        ("agent uninstall", "agents.setup", "undo `agent install`"),
        ("agent send", "agents.sending", "run your coding agent on the handoff, in its worktree"),
        ("agent hook", "agents.setup", "answer a coding agent's start or stop hook"),
        ("mcp", "agents.serving", "serve a coding agent over MCP, on standard input and output"),
    ),
    "Look": _group(
        ("list", "review.reading", "list the reviews"),
        ("show", "review.reading", "show a review, or the record behind a pointer"),
        ("log", "review.reading", "show a review's events"),
        ("diff", "review.reading", "show a version, or what changed between two"),
        ("audit", "handoff.audit", "check that every rejection's feedback could reach the worker"),
    ),
    "Automate": _group(
        ("loop", "loop", "review and fix until approved"),
        ("autofix run", "autofix.running", "fix one finding in a worktree of its own"),
        ("autofix apply", "autofix.running", "bring a finding's autofix into the working tree"),
        ("autofix verify", "autofix.verifying", "check an autofix receipt"),
    ),
    "Prove": _group(
        ("receipt emit", "receipts.receipt", "sign a receipt for a diff, in any folder"),
        ("receipt verify", "receipts.receipt", "check a receipt or a chain, offline"),
        ("receipt export", "receipts.receipt", "write a review's receipts as a bundle"),
        ("receipt comment", "receipts.receipt", "print a review's tracker comment"),
        ("trust", "receipts.trust", "show this install's key, and pin other signers"),
    ),
    "Share": _group(
        ("sync", "sync", "exchange reviews through a git remote"),
        ("pr open", "github.pull_requests", "make or refresh the review of a GitHub pull request"),
        ("pr publish", "github.pull_requests", "post the verdict on the pull request"),
        ("writeback", "spec_kitty.writeback", "carry a pending verdict into Spec Kitty"),
    ),
    "Maintain": _group(
        ("doctor", "doctor", "check the store, and rebuild what is derived"),
        ("completion", "base.completion", "print a completion script for your shell"),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
ALIASES = {"review-receipt": "receipt"}
