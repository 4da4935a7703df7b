"""What a loop is to run: the user's choices over the settings, checked before anything starts."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.log.sources import source_of
from rereview.actions.loop.agents import chosen_commands
from rereview.actions.versions.taking import workspace_of
from rereview.workspace.config.settings import Settings, read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview.workspace.github.projects import pull_of
from rereview_core.errors import BadInput, Refused
from rereview_core.github.address import Address
from rereview_core.github.log import Memory
from rereview_core.log.rules import check_not_ended, check_not_own_work
from rereview_core.loop.presets import PRESETS, Agent, agent_for
from rereview_core.names import parse_person, same_person
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import listed

# About half of what the agents' models can hold, which leaves them room to read files.
PRESET_DIFF_CHARS = 400_000
PULL_CHECKS_SECONDS = 1_800


class LoopOptions(NamedTuple):
    """What is None or empty comes from the settings, or has a default."""

    reviewer: str | None = None
    fix: str | None = None
    checks: Sequence[str] = ()
    until_green: bool = False
    max_passes: int = 3
    # The text of a ruleset, which becomes the review's.
    rules: str | None = None
    assessor: str | None = None
    worker: str | None = None
    self_review: str = ""
    max_diff_chars: int | None = None
    seconds: float | None = None
    # How long each pass waits for a pull request's checks, and whether to leave them out.
    checks_seconds: float | None = None
    local_checks_only: bool = False


class Plan(NamedTuple):
    options: LoopOptions
    settings: Settings
    reviewer: Agent
    fixer: Agent | None
    checks: Sequence[str]
    # The review's working tree. None if the latest version came from elsewhere.
    home: Workspace | None
    # The pull request whose checks must be green as well.
    pull: Address | None

    @property
    def seconds(self) -> float:
        return self.options.seconds or self.settings.agent_timeout

    @property
    def diff_budget(self) -> int | None:
        default = PRESET_DIFF_CHARS if self.reviewer.is_preset else None
        return self.options.max_diff_chars or default


def plan_loop(workspace: Workspace, review: Review, options: LoopOptions) -> Plan:
    check_not_ended(review)
    _check_numbers(options)
    settings = read_settings(workspace.repository, review.base)
    chosen_commands(workspace, settings, "setup", ())
    reviewers = chosen_commands(workspace, settings, "reviewer", [options.reviewer])
    home = _working_tree(workspace, review)
    if home is None and (options.fix is not None or review.latest_version is None):
        raise _no_working_tree(workspace, review)
    fixes = chosen_commands(workspace, settings, "fix", [options.fix]) if home else []
    checks = list(dict.fromkeys(chosen_commands(workspace, settings, "checks", options.checks)))
    if not reviewers:
        raise BadInput(
            "usage",
            f"Name a reviewer, with --reviewer or as `reviewer` in config.toml: a shell command, "
            f"{listed(PRESETS, 'or')}.",
        )
    reviewer = agent_for(reviewers[0], "reviewer", _person(options.assessor, "assessor"))
    fixer = agent_for(fixes[0], "fixer", _person(options.worker, "worker")) if fixes else None
    asks_github = options.until_green and not options.local_checks_only
    pull = pull_of(workspace.git, review) if asks_github else None
    plan = Plan(options, settings, reviewer, fixer, checks, home, pull)
    _check_parties(review, plan)
    return plan


def _person(name: str | None, role: str) -> str | None:
    return None if name is None else parse_person(name, role)


def _check_numbers(options: LoopOptions) -> None:
    for flag, value in (
        ("--max-passes", options.max_passes),
        ("--max-diff-chars", options.max_diff_chars),
        ("--timeout", options.seconds),
        ("--checks-timeout", options.checks_seconds),
    ):
        if value is not None and not value > 0:
            raise BadInput("usage", f"{flag} is {value}. Give a number above 0.")


def _check_parties(review: Review, plan: Plan) -> None:
    fixer, reviewer, why = plan.fixer, plan.reviewer, plan.options.self_review
    if review.latest_version:
        check_not_own_work(review, review.latest_version, (reviewer.name,), why)
    if fixer and same_person(fixer.name, reviewer.name) and not why.strip():
        raise Refused(
            "self-review",
            f"{fixer.name} would both fix the work and pass it. Name the two apart with --worker "
            "and --assessor, or give a reason with --self-review.",
        )


def _no_working_tree(workspace: Workspace, review: Review) -> Refused:
    message = (
        f"No working tree holds the work of {review.name}. Check out "
        f"{review.branch or 'the work'} and run `rereview submit {review.name}` there"
    )
    if review.mirrored:
        tool = source_of(workspace, review).title
        message = f"{review.name} is fixed and handed in through {tool}. Do that there"
    other = ", or leave out --fix to review the latest version" if review.versions else ""
    return Refused("no-working-tree", f"{message}{other}.")


def _working_tree(workspace: Workspace, review: Review) -> Workspace | None:
    """A patch or a stray commit under review must not be replaced by an unrelated checkout."""
    if review.mirrored:
        return None
    home, latest = workspace_of(workspace, review), review.latest_version
    if home and latest and _lags_behind_pull(home, review, latest):
        return None
    if home is None or latest is None or latest.work.branch or latest.work.source == "uncommitted":
        return home
    holds_it = home.git.is_ancestor(latest.work.head, "HEAD")
    return home if holds_it or take_snapshot(home.repository).tree == latest.work.tree else None


def _lags_behind_pull(home: Workspace, review: Review, latest: Version) -> bool:
    """`pr open` moves no branch, so the checkout may be older than the latest version."""
    heads = Memory(review).heads
    head = home.git.find_commit("HEAD") if latest.id in heads.values() else None
    if head is None or head == latest.work.head or heads.get(head) == latest.id:
        return False
    return head in heads or home.git.is_ancestor(head, latest.work.head)
