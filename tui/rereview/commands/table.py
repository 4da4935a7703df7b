"""Every command, named once. Only the module of the command that runs is imported."""

from typing import NamedTuple


class Command(NamedTuple):
    """`declared_by` is `module.function`: it adds the arguments and sets `run` and `epilog`."""

    name: str
    declared_by: str
    summary: str


def _group(*rows: tuple[str, str, str]) -> tuple[Command, ...]:
    return tuple(Command(*row) for row in rows)


GROUPS: dict[str, tuple[Command, ...]] = {
    "Open the app": _group(
        ("open", "app.open_app", "open a review's desk, or the board (the default command)"),
        ("demo", "demo.demo", "play a handoff scenario in a scratch repository"),
    ),
    "Start and submit": _group(
        ("new", "review.starting.new", "start a review"),
        ("brief", "review.starting.brief", "revise the brief, plan or rules"),
        ("submit", "review.starting.submit", "hand in a version"),
    ),
    "Review": _group(
        ("finding add", "review.findings.add", "raise a finding"),
        ("finding amend", "review.findings.amend", "correct a finding, or anchor it anew"),
        (
            "finding import",
            "imports.finding_files.import_",
            "take findings from a reviewer or a scanner",
        ),
        (
            "finding export",
            "imports.finding_files.export",
            "print findings as Markdown, JSON or SARIF",
        ),
        ("assess", "review.assessing.assess", "decide on prior findings, with evidence"),
        ("confirm", "review.assessing.confirm", "record that closed findings still hold"),
        (
            "accept",
            "review.assessing.accept",
            "allow a command that came from a file or another clone",
        ),
        ("approve", "review.verdicts.approve", "approve the latest version"),
        ("reject", "review.verdicts.reject", "request changes"),
        ("move", "review.verdicts.move", "move a review to another lane, or send it back"),
        ("gate", "review.verdicts.gate", "exit 0 only if the work in hand is approved"),
    ),
    "Workers": _group(
        (
            "handoff",
            "handoff.prompting.handoff",
            "print the worker's prompt, and record what it held",
        ),
        ("drift", "handoff.drift.drift", "list what changed since a worker's last handoff"),
        ("resume", "handoff.drift.resume", "print the drift, then a fresh handoff"),
        (
            "agent install",
            "agents.setup.install",
            "teach coding agents in this repository to use rereview",
        ),
        ("agent uninstall", "agents.setup.uninstall", "undo `agent install`"),
        ("agent hook", "agents.setup.hook", "answer Claude Code's SessionStart hook"),
    ),
    "Look": _group(
        ("list", "review.reading.list_", "list the reviews"),
        ("show", "review.reading.show", "show a review, or the record behind a pointer"),
        ("log", "review.reading.log", "show a review's events"),
        ("diff", "review.reading.diff", "show a version, or what changed between two"),
        (
            "audit",
            "handoff.audit.audit",
            "check that every rejection's feedback could reach the worker",
        ),
    ),
    "Automate": _group(
        ("loop", "loop.loop", "review and fix until approved"),
        ("autofix run", "autofix.running.run", "fix one finding in a worktree of its own"),
        (
            "autofix apply",
            "autofix.running.apply",
            "bring a finding's autofix into the working tree",
        ),
        ("autofix verify", "autofix.verifying.verify", "check an autofix receipt"),
    ),
    "Prove": _group(
        ("receipt emit", "receipts.receipt.emit", "sign a receipt for a diff, in any folder"),
        ("receipt verify", "receipts.receipt.verify", "check a receipt or a chain, offline"),
        ("receipt export", "receipts.receipt.export", "write a review's receipts as a bundle"),
        ("receipt comment", "receipts.receipt.comment", "print a review's tracker comment"),
        ("trust", "receipts.trust.trust", "show this install's key, and pin other signers"),
    ),
    "Share": _group(
        ("sync", "sync.sync", "exchange reviews through a git remote"),
        (
            "pr open",
            "github.pull_requests.open_",
            "make or refresh the review of a GitHub pull request",
        ),
        ("pr publish", "github.pull_requests.publish", "post the verdict on the pull request"),
        ("writeback", "spec_kitty.writeback.writeback", "carry a pending verdict into Spec Kitty"),
    ),
    "Maintain": _group(
        ("doctor", "doctor.doctor", "check the store, and rebuild what is derived"),
        ("completion", "base.completion.completion", "print a completion script for your shell"),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
ALIASES = {"review-receipt": "receipt"}
