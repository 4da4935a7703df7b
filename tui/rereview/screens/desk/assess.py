"""The assess dialog: one explicit transition, an assessor, and evidence."""

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.evidence import Offers, offered_evidence
from rereview.screens.desk.review_form import ReviewForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.fields import Field, ShortText
from rereview.widgets.base.safe import diff_lines, line, stacked
from rereview.widgets.desk.transition_picker import TransitionPicker
from rereview_core.errors import BadInput
from rereview_core.github.log import thread_claims
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS, transitions_from


class AssessForm(ReviewForm):
    SCOPES = ("assess", *ReviewForm.SCOPES)
    VERB = "record"
    DEFAULT_CSS = """
    AssessForm .said, AssessForm #offers { text-wrap: nowrap; text-overflow: ellipsis; }
    AssessForm #offers { margin-top: 1; }
    AssessForm #hunk {
        display: none; margin-left: 10; padding: 0 1; background: $background; overflow-y: auto;
        text-wrap: nowrap; text-overflow: ellipsis; scrollbar-background: $background;
    }
    AssessForm #first-field { margin-top: 1; }
    """
    # The rows that all but the hunk need.
    _OTHER_ROWS = 21

    def __init__(self, desk: Desk, finding: Finding) -> None:
        heading = f"Assess {finding.label} on {desk.version_label}"
        super().__init__(heading, desk, f"assess {finding.id}")
        self._finding = finding
        self._version = desk.version or desk.review.version()
        self._offers: Offers | None = None
        self._ticked: set[str] = set()
        self._picker = TransitionPicker(transitions_from(finding.open), self._picked)
        self._by = ShortText("by", "Replaced", hint="the open finding that replaces it, such as F3")
        self._by.display = False

    def drafted(self) -> dict[str, str]:
        """A draft's words come back, but never a transition: that is always chosen afresh."""
        return {key: value for key, value in super().drafted().items() if value}

    def fields(self) -> ComposeResult:
        finding, version = self._finding, self._version
        said = [
            Content.assemble(line(finding.title, "bold"), (f"  {finding.severity}", "$text-muted"))
        ]
        if claim := version.claims.get(finding.id):
            said.append(
                line(f"{version.worker or 'The worker'} claims: {claim}", "italic $text-accent")
            )
        if claim := thread_claims(self.review).get(finding.id):
            said.append(line(f"GitHub claims: {claim}", "italic $text-accent"))
        yield Static(stacked(said), classes="said")
        yield self._picker
        yield Static(self._offer_rows(), id="offers")
        yield Static(id="hunk")
        note = ShortText("note", "Note", hint="what you saw, or why")
        note.id = "first-field"
        yield from (note, self._by)
        yield ShortText(
            "cite", "Cite", hint=f"PATH:LINE-LINE; {self.key_for('cite')} takes the diff's"
        )
        yield ShortText("run", "Run", hint="a command, run in a throwaway worktree")
        yield ShortText("commit", "Commit", hint="one made since the finding")
        yield ShortText("assessor", "Assessor", self.actor)

    def on_mount(self) -> None:
        offers = partial(
            offered_evidence, self.workspace, self.review, self._version, self._finding
        )
        self.perform(offers, self._take_offers)

    def _picked(self) -> None:
        transition = self._picker.chosen
        self.say("")
        self._by.display = transition is not None and transition.needs == "replacement"
        if self._by.display:
            self._by.take_focus()
        elif transition and transition.needs == "reason":
            self._edit("note")

    @binding("h", "Use the changed hunk as evidence")
    def action_toggle_hunk(self) -> None:
        self._toggle("hunk", self._offers is None or self._offers.hunk is not None)

    @binding("r", "Run the reproduction command as evidence")
    def action_toggle_repro(self) -> None:
        self._toggle("repro", bool(self._finding.repro))

    @binding("x", "Use the passed autofix as evidence")
    def action_toggle_autofix(self) -> None:
        self._toggle("autofix", self._offers is None or self._offers.autofix is not None)

    @binding("c", "Cite the lines selected in the diff")
    def action_cite(self) -> None:
        chosen = self.selection
        self._field("cite").value = str(chosen.anchor) if chosen and chosen.anchor.first else ""
        if not self._field("cite").value:
            self._field("cite").take_focus()

    @binding("n", "Write a note", "note", call=("note", "note"))
    @binding("a", "Change the assessor", "assessor", call=("assessor", "assessor"))
    def _edit(self, key: str) -> None:
        self._field(key).take_focus()

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        transition, finding, ticked = self._picker.chosen, self._finding, set(self._ticked)
        if transition is None:
            self.set_focus(self._picker)
            raise BadInput(
                "bad-transition", "Choose a transition with its digit. There is no default."
            )
        cite = self.anchor_of(values["cite"])
        typed = [values["run"]] if values["run"].strip() else []
        decision = Decision(
            transition.name,
            values["assessor"],
            [cite] if cite else [],
            [finding.repro] * ("repro" in ticked) + typed,
            values["commit"].split(),
            values["note"],
            values["by"].strip() or None if self._by.display else None,
            values["self_review"],
            typed=typed,
        )

        def record() -> Review:
            offers = self._offers or offered_evidence(
                self.workspace, self.review, self._version, finding
            )
            chosen = [offers.hunk] * ("hunk" in ticked) + [offers.autofix] * ("autofix" in ticked)
            given = decision._replace(captured=[item for item in chosen if item])
            subject = (self.workspace, self.review.name, [finding.label])
            return assess(*subject, given, self._version.label, self.monitor).review

        return record

    def _field(self, key: str) -> Field:
        return next(field for field in self.query(Field) if field.key == key)

    def _toggle(self, offer: str, available: bool) -> None:
        if available:
            self._ticked ^= {offer}
            self.query_one("#offers", Static).update(self._offer_rows())

    def _take_offers(self, offers: Offers) -> None:
        self._offers = offers
        self._ticked -= {name for name in ("hunk", "autofix") if not getattr(offers, name)}
        self.query_one("#offers", Static).update(self._offer_rows())
        preview, room = self.query_one("#hunk", Static), self.app.size.height - self._OTHER_ROWS
        preview.display = bool(offers.preview) and room > 1
        preview.styles.max_height = max(1, min(room, 14))
        rows = offers.preview.rstrip("\n").split("\n")
        changed = [row for row in rows if not row.startswith(" ")]
        preview.update(diff_lines(rows if len(rows) <= room else changed))

    def _offer_rows(self) -> Content:
        offers, finding = self._offers, self._finding
        rows = []
        if finding.repro:
            rows.append(self._offer("repro", f"run {finding.repro}"))
        if offers and offers.autofix:
            rows.append(self._offer("autofix", offers.autofix.describe()))
        if offers and offers.hunk:
            where = offers.hunk.anchor if offers.hunk.kind == "cite" else offers.hunk.summary
            rows.append(self._offer("hunk", f"the changed hunk: {where}"))
        elif finding.anchor:
            said = "Nothing has changed at its code." if offers else "Looking for the change…"
            rows.append(line(said, "$text-muted"))
        if not finding.open:
            holds = TRANSITIONS["holds"].name
            rows.append(
                line(f"With none, {holds} checks the earlier evidence again.", "$text-muted")
            )
        labels = [Content.styled("Evidence  ", "$text-muted"), *[Content(" " * 10)] * len(rows)]
        return stacked(
            map(Content.assemble, labels, rows or [line("Give it below.", "$text-muted")])
        )

    def _offer(self, name: str, text: str) -> Content:
        ticked = name in self._ticked
        return Content.assemble(
            (f"{self.key_for(f'toggle_{name}')} ", "bold $text-primary"),
            line(f"[{'x' if ticked else ' '}] {text}", "bold $text-success" if ticked else ""),
        )
