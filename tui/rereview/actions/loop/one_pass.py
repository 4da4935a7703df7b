"""One pass's review: ask the reviewer, once more if its reply breaks a rule, and record it."""

from rereview.actions.checks.trials import Trials
from rereview.actions.log.ledger import editing
from rereview.actions.loop.agents import Said
from rereview.actions.loop.plan import Plan
from rereview.actions.loop.reviewer import ask_reviewer
from rereview.actions.loop.verdict import Recorder
from rereview.actions.monitor import Monitor
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused, Unavailable
from rereview_core.log.events import Draft
from rereview_core.loop.passes import last_transcript, transcript_draft
from rereview_core.loop.prompt import ReviewerInput, reviewer_prompt, second_prompt
from rereview_core.loop.reply import Unacceptable, read_answer
from rereview_core.review.evidence import excerpt
from rereview_core.review.state import Review
from rereview_core.text import counted, decode_source, encode_source

_MAX_REASONS_CHARS = 4_000


def read_transcript(workspace: Workspace, review: Review) -> list[str]:
    """What the reviewer was last told, and all that it printed."""
    blobs = map(workspace.store.blob, last_transcript(review))
    return ["(not kept in this clone)" if blob is None else decode_source(blob) for blob in blobs]


class PassReview:
    """Whatever becomes of a reply, the log keeps it."""

    def __init__(
        self,
        workspace: Workspace,
        reviewer_input: ReviewerInput,
        plan: Plan,
        monitor: Monitor,
        trials: Trials,
    ) -> None:
        self._workspace, self._input = workspace, reviewer_input
        self._plan, self._monitor, self._trials = plan, monitor, trials

    def hold(self) -> Review:
        """The review with this pass's verdict. Raises Unavailable if the reviewer gave none."""
        first = reviewer_prompt(self._input)
        said = self._ask(first, f"Asking {self._plan.reviewer.name}")
        try:
            return self._record(first, said, first)
        except Unacceptable as refusal:
            second = second_prompt(first, said.text, refusal.reasons)
            doing = f"Asking once more, with {counted(len(refusal.reasons), 'reason')}"
        said = self._ask(second, doing)
        try:
            return self._record(second, said, first)
        except Unacceptable as refusal:
            reasons = excerpt("\n".join(refusal.reasons), _MAX_REASONS_CHARS)
            message = f"The reviewer's reply was refused twice, so there is no verdict.\n{reasons}"
            raise Unavailable("reviewer-failed", message) from None

    def _ask(self, prompt: str, doing: str) -> Said:
        self._monitor.progress(doing)
        said = ask_reviewer(self._workspace, self._input, self._plan, prompt, self._monitor)
        if said.failure:
            self._keep(self._transcript(prompt, said, "failed"))
            message = said.complaint("The reviewer", "There is no verdict.")
            raise Unavailable("reviewer-failed", message)
        return said

    def _record(self, prompt: str, said: Said, quotable: str) -> Review:
        recorder = Recorder(self._workspace, self._input, self._plan, self._monitor, self._trials)
        try:
            answer = read_answer(said.text, quotable)
            return recorder.record(answer, self._transcript(prompt, said, "answered"))
        except (Unacceptable, Refused) as error:
            self._keep(self._transcript(prompt, said, f"answer not recorded ({error.code})"))
            raise

    def _transcript(self, prompt: str, said: Said, fate: str) -> Draft:
        put, reviewer_input = self._workspace.store.put_blob, self._input
        blobs = put(encode_source(prompt)), put(said.outcome.output + said.outcome.errors)
        return transcript_draft(
            reviewer_input.version,
            fate,
            blobs,
            reviewer_input.checks,
            reviewer_input.whole.left_out,
        )

    def _keep(self, transcript: Draft) -> None:
        with editing(self._workspace, self._input.review.name) as edit:
            edit.append(transcript)
