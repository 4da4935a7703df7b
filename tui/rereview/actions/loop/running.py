"""The loop: review and fix until the work is approved, or until it needs an operator."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from rereview.actions.checks.changed_tests import changed_tests
from rereview.actions.checks.running import Checked, output_of
from rereview.actions.checks.trials import Trials
from rereview.actions.handoff.prompting import prepare_handoff
from rereview.actions.log.ledger import editing, load
from rereview.actions.log.refused import sync_obstacles
from rereview.actions.loop.agents import Call, ask, environment_for
from rereview.actions.loop.checks import check_findings, checks_of_pass, require_checks
from rereview.actions.loop.journal import with_journal
from rereview.actions.loop.one_pass import PassReview
from rereview.actions.loop.plan import LoopOptions, Plan, plan_loop
from rereview.actions.loop.progress import Progress, ProgressWriter, running_alone
from rereview.actions.loop.reviewer import gather_reviewer_input
from rereview.actions.monitor import Monitor
from rereview.actions.review.starting import revise_brief
from rereview.actions.review.submitting import NewVersion, submit
from rereview.actions.review.verdicts import carry_over
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview.workspace.git.status import read_checkout
from rereview_core.checks.statuses import FAILED, NOT_ACCEPTED
from rereview_core.errors import Cancelled, Mismatch, Refused, RereviewError
from rereview_core.handoff.prompt import Request
from rereview_core.loop import ending as endings
from rereview_core.loop.checks import LoopCheck, failing_logs, in_words, not_green
from rereview_core.loop.ending import Ending
from rereview_core.loop.passes import ending_draft
from rereview_core.loop.prompt import some_of
from rereview_core.receipts.envelope import Receipt
from rereview_core.receipts.logged import logged_receipts
from rereview_core.receipts.ruleset import parse_ruleset
from rereview_core.review.gate import standing_approval
from rereview_core.review.model import Verdict, Version
from rereview_core.review.state import Review


class Pass(NamedTuple):
    number: int
    version: Version
    verdict: Verdict
    receipt: Receipt
    checks: Sequence[LoopCheck]
    # The labels of the findings that were open after it.
    open_findings: Sequence[str]
    # The files that the reviewer's diff did not hold.
    left_out: Sequence[str]


class Looped(NamedTuple):
    review: Review
    ending: Ending
    passes: list[Pass]
    notices: list[str]


# A step that begins, a pass that has ended, or a notice.
News = Progress | Pass | str


def run_loop(
    workspace: Workspace,
    name: str,
    options: LoopOptions,
    tell: Callable[[News], None] = lambda _: None,
    cancel: threading.Event | None = None,
    *,
    write_back: bool = True,
) -> Looped:
    """Raises if it cannot start. Once it has, a failure is an ending that needs an operator."""
    review = load(workspace, name)
    plan = plan_loop(workspace, review, options)
    require_checks(plan)
    first = Progress(0, options.max_passes, "", "Starting", workspace.now())
    with running_alone(workspace, review, first, cancel) as progress_writer:
        if options.rules is not None:
            review, _ = revise_brief(workspace, name, rules=options.rules)
        loop = _Loop(workspace, review, plan, progress_writer, tell)
        try:
            ending = loop.run()
        except Mismatch:
            raise
        except RereviewError as error:
            # A Ctrl-C also reaches any git that is running, which then merely seems to fail.
            stopped = endings.TAKEN_OVER if progress_writer.taken_over else endings.INTERRUPTED
            ending = stopped if progress_writer.is_set() else Ending(error.code, error.message)
        with editing(workspace, name) as edit:
            edit.append(ending_draft(ending))
        progress_writer.end(ending)
    review = edit.review
    if write_back and loop.passes and ending != endings.INTERRUPTED:
        last = first._replace(number=loop.passes[-1].number)
        monitor = Monitor(lambda doing: tell(last._replace(doing=doing)), cancel)
        review = carry_over(workspace, review, monitor)
    return Looped(review, ending, loop.passes, loop.notices)


class _Loop:
    def __init__(
        self,
        workspace: Workspace,
        review: Review,
        plan: Plan,
        progress_writer: ProgressWriter,
        tell: Callable[[News], None],
    ) -> None:
        self.passes: list[Pass] = []
        self.notices: list[str] = []
        self._workspace, self._review, self._plan = workspace, review, plan
        self._progress_writer, self._tell = progress_writer, tell
        self._monitor = Monitor(self._step, progress_writer)
        self._number = 0
        # What to submit after a fix. None before the first.
        self._fixed: NewVersion | None = None
        self._branch = read_checkout(plan.home.repository).branch if plan.home else None

    def run(self) -> Ending:
        if (ruleset := parse_ruleset(self._review.brief.rules)).uncovered:
            self._notice(f"In the rules, {ruleset.gap_summary()}.")
        if self._plan.pull and self._plan.fixer and self._plan.fixer.is_preset:
            self._notice(
                "GitHub checks only what is pushed, and a preset does not push: the loop will "
                "stop after a fix. --local-checks-only lets it go on."
            )
        if self._plan.fixer and self._plan.fixer.caution:
            self._notice(self._plan.fixer.caution)
        ending = self._resume()
        while ending is None:
            self._number += 1
            ending = self._pass()
        if ending.reason != endings.APPROVED:
            return ending
        if obstacles := sync_obstacles(self._workspace, self._review):
            return Ending(obstacles[0].code, f"{ending.message} But {obstacles[0].message}")
        if self._tree_has_changed():
            self._notice("The working tree has changed since, so the approval does not cover it.")
        return ending

    def _resume(self) -> Ending | None:
        """Work that was sent back and has not been touched needs its fix, not another review."""
        review, version = self._review, self._review.latest_version
        if not (self._plan.fixer and version and review.open_feedback):
            return None
        if standing_approval(review).approval or not self._sent_back_untouched():
            return None
        ending = self._fix(version, self._checks(version))
        return None if ending and ending.reason == "fix-changed-nothing" else ending

    def _pass(self) -> Ending | None:
        options, version = self._plan.options, self._take_version()
        # Whoever starts the loop on such a version wants it judged.
        if self._fixed is not None and (ending := endings.after_fix(self._review, version)):
            return ending
        checks = self._checks(version)
        if ending := endings.after_checks(checks, until_green=options.until_green):
            return ending
        self._review = load(self._workspace, self._review.name)
        if self._review.version().id != version.id:
            raise Refused("overtaken", "A new version came in during the checks. Run it again.")
        if standing_approval(self._review).open and not (options.until_green and not_green(checks)):
            return Ending(endings.APPROVED, f"{version.label} is approved already.")
        trials = Trials(self._workspace, version, self._monitor)
        checked = check_findings(self._workspace, self._review, checks, trials)
        if ending := endings.after_results(self._review, version, checked.results):
            return ending
        self._review = checked.review
        return endings.after_verdict(
            version.label,
            approved=self._judge(checked, checks, trials).approves,
            passes=self._number,
            budget=options.max_passes,
            can_fix=self._plan.fixer is not None,
        ) or self._fix(version, checks)

    def _take_version(self) -> Version:
        # Submitting the same files again would credit the worker with a version it never made.
        if self._plan.home and not self._sent_back_untouched():
            self._review = submit(self._home(), self._review.name, self._fixed).review
        version = self._review.version()
        if self._plan.home is None:
            self._notice(f"{version.label} is reviewed as it came in, and no fix can be run on it.")
        if version.work.empty:
            message = f"{version.label} changes nothing against its base. Do the work first."
            raise Refused("empty-version", message)
        return version

    def _checks(self, version: Version) -> list[LoopCheck]:
        return checks_of_pass(self._workspace, self._review, version, self._plan, self._monitor)

    def _judge(self, checked: Checked, checks: Sequence[LoopCheck], trials: Trials) -> Verdict:
        workspace, plan, version = self._workspace, self._plan, checked.version
        failed = (result for result in checked.results if result.status in FAILED)
        reviewer_input = gather_reviewer_input(
            workspace, self._review, version, checks, plan.diff_budget
        )._replace(
            changed_tests=changed_tests(workspace, self._review, version),
            outputs={result.output: output_of(workspace, result) for result in failed},
        )
        for result in checked.results:
            if result.status == NOT_ACCEPTED:
                self._notice(f"Not run, since you have not accepted it: {result.command}")
        for notice in reviewer_input.notices:
            self._notice(notice)
        if left_out := reviewer_input.whole.left_out:
            self._notice(
                f"The diff of {version.label} is too large for {plan.diff_budget:,} characters "
                f"(--max-diff-chars). The reviewer is told to read {some_of(left_out)} for itself."
            )
        held = PassReview(workspace, reviewer_input, plan, self._monitor, trials)
        review = self._review = held.hold()
        verdict, receipt = review.verdicts[-1], logged_receipts(review)[-1].receipt
        labels = [finding.label for finding in review.open_feedback]
        self.passes.append(Pass(self._number, version, verdict, receipt, checks, labels, left_out))
        self._tell(self.passes[-1])
        if verdict.approves and (red := not_green(checks)):
            self._notice(f"Approved although {in_words(red)}. --until-checks-green forbids that.")
        return verdict

    def _fix(self, version: Version, checks: Sequence[LoopCheck]) -> Ending | None:
        fixer, home = self._plan.fixer, self._home()
        assert fixer is not None
        self._step(f"Fixing with {fixer.name}")
        # Each run of the command may be a new session, which knows nothing of the last.
        request = Request(fixer.name, with_brief=True, appendix=failing_logs(checks))
        delivery = prepare_handoff(home, self._review.name, request)
        for warning in delivery.prompt.warnings:
            self._notice(str(warning))
        env = environment_for(self._review, version)

        @cache
        def record() -> None:
            delivery.record()

        call = Call(
            fixer, delivery.prompt.text, self._plan.seconds, env, self._progress_writer, record
        )
        said = ask(call, home.root, enveloped=fixer.is_preset)
        if said.denied:
            self._notice(f"{fixer.name} {said.denial}")
        if said.failure:
            advice = "Whatever it changed is still in the working tree."
            return Ending("fix-failed", said.complaint("The fix command", advice))
        record()  # A fixer such as a formatter does its part without reading.
        if self._tree_has_changed():
            self._fixed = with_journal(home, load(home, self._review.name), version, said.journal)
            return None
        return endings.changed_nothing(version.label, said.last_words)

    def _home(self) -> Workspace:
        """The working tree, unless it has gone to other work while a reviewer was thinking."""
        home = self._plan.home
        assert home is not None
        if read_checkout(home.repository).branch != self._branch:
            raise Refused(
                "branch-changed",
                f"{home.root} is no longer on {self._branch or 'a detached HEAD'}. Switch back, "
                "and run the loop again.",
            )
        return home

    def _sent_back_untouched(self) -> bool:
        review, version = self._review, self._review.latest_version
        if version is None or not any(review.saw(cycle.id, version.id) for cycle in review.cycles):
            return False
        return not self._tree_has_changed()

    def _tree_has_changed(self) -> bool:
        """Against the version that the loop took, even if the fixer has submitted another."""
        home, taken = self._plan.home, self._review.version().work.tree
        return home is not None and take_snapshot(home.repository).tree != taken

    def _step(self, doing: str) -> None:
        if self._progress_writer.is_set():
            raise Cancelled
        version, budget = self._review.version().label, self._plan.options.max_passes
        progress = Progress(self._number, budget, version, doing, self._workspace.now())
        self._progress_writer.show(progress)
        self._tell(progress)

    def _notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
            self._tell(text)
