"""Recording a decision: one explicit transition, an assessor, and the evidence that is ticked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from rereview.actions.desk import deciding
from rereview.actions.review.assessing import Decision, assess_each
from rereview.screens.desk.review_form import DockedForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.fields import Field, ShortText
from rereview.widgets.base.safe import line
from rereview.widgets.desk.decision_panel import DecisionPanel, Row
from rereview.widgets.desk.note_line import NoteLine
from rereview.widgets.desk.transition_picker import TransitionPicker
from rereview_core.conversation.threads import answer_to
from rereview_core.desk.decision import Choice, Item, transitions_by_digit
from rereview_core.errors import BadInput, RereviewError
from rereview_core.review.changes import Change
from rereview_core.review.model import Finding
from rereview_core.review.state import Review

_HINTS = {"reason": "why? This needs a reason", "answer": "the answer, if not the worker's"}


class AssessForm(DockedForm):
    """It takes the place of the desk's panel, and leaves the code in view and scrolling."""

    SCOPES = ("assess", *DockedForm.SCOPES)
    VERB = "record"
    AUTO_FOCUS = "NoteLine"
    DEFAULT_CSS = """
    AssessForm #words { height: 1; }
    AssessForm #assessor { width: 26; }
    """

    def __init__(self, desk: Desk, findings: Sequence[Finding], digit: int = 0) -> None:
        super().__init__("", desk, f"assess {' '.join(finding.id for finding in findings)}")
        self._findings = findings
        self._version = desk.version or desk.review.version()
        self._transitions = transitions_by_digit(findings)
        self._choice = Choice()
        # What was chosen before the keys that the note holds, and the last of those.
        self._before: Choice | None = None
        self._last_held = ""
        self._first_digit, self._wants_digit = digit, True
        self._hunks: set[Change] = set()
        self._panel = DecisionPanel(self._takes)
        self._note = NoteLine(self)
        self._fields = {
            field.key: field
            for field in (
                ShortText("note", "Note", control=self._note),
                ShortText("assessor", "Assessor", self.actor or self.workspace.actor),
                ShortText("by", "Replaced", hint="the open finding that replaces it, such as F3"),
                ShortText("cite", "Cite", hint="PATH:LINE-LINE, or several with commas between"),
                ShortText("run", "Run", hint="a command, run on the version"),
                ShortText("commit", "Commit", hint="one made since the finding, such as HEAD"),
            )
        }

    def fields(self) -> ComposeResult:
        drafted = self.drafted()
        for key, field in self._fields.items():
            field.id, field.value = key, drafted.get(key, field.value)
            field.display = key in ("note", "assessor") or bool(field.value)
        note, assessor, *others = self._fields.values()
        yield from (self._panel, Horizontal(note, assessor, id="words"), *others)

    def drafted(self) -> dict[str, str]:
        """A draft's words come back, but never a transition: that is always chosen afresh."""
        return {key: value for key, value in super().drafted().items() if value}

    def on_mount(self) -> None:
        desk, box = self._desk, self.query_one("#box")
        box.border_title = desk.heading_for(self._findings)
        self._panel.styles.height = desk.panel_rows - 1
        actions = {"list": "next_field", "repro": "toggle_repro", "cite": "cite"}
        self._panel.keys = {name: self.key_for(action) for name, action in actions.items()}
        self._panel.show_findings(self._findings, desk.said_of(self._findings))
        self._panel.show_evidence(None)
        self._choose(self._choice)
        self._pick_for_good(self._first_digit)
        subject = (self.workspace, self.review, self._version)

        def gather() -> tuple[list[Item], list[Change]]:
            return deciding.evidence_for(*subject, self._findings), deciding.hunks_of(*subject)

        # No key acts before the evidence that it would record is on the screen.
        self.perform(gather, lambda found: self._take(*found), self._take_nothing, holds_keys=True)

    def _take(self, items: list[Item], hunks: list[Change]) -> None:
        cited = [
            item.offer.evidence.anchor for item in items if item.group == "hunk" and item.offer
        ]
        if not any(item.offer for item in items) and (lines := self._selected_lines()):
            items = [*items, lines]
        # Room for all that may be ticked, beside the thread, the transitions and a hint.
        wanted = (
            len(items) + len(self._desk.said_of(self._findings)[:2]) + 2 + (7 in self._transitions)
        )
        self._panel.styles.height = max(
            self._desk.panel_rows - 1, min(wanted, self.size.height * 2 // 5)
        )
        diff = self._desk.diff.diff
        hunks = [hunk for hunk in hunks if not diff or hunk.path not in diff.folded]
        self._panel.show_evidence(items, [h for h in hunks if not any(map(h.is_cited_by, cited))])
        self._choose(self._choice)

    def _take_nothing(self, error: RereviewError) -> None:
        self._take([], [])
        self.refused(error)

    def _takes(self, row: Row) -> bool:
        return row in self._hunks if isinstance(row, Change) else self._choice.takes(row)

    def _choose(self, choice: Choice) -> None:
        self._choice, transition = choice, choice.transition
        self._panel.picker.show(self._transitions, transition)
        self._panel.rows.refresh()
        # The count also covers rows that have been scrolled out of sight.
        ticked = len(self._hunks) + sum(map(choice.takes, self._panel.items))
        facts = f"{ticked} ticked · on {self._version.label} · ↑↓ scroll the code"
        self.query_one("#box").border_subtitle = line(facts)
        hint = transition and _HINTS.get(transition.needs, f"optional ({transition.meaning})")
        self._note.placeholder = hint or "first press a digit from the row above"
        self._fields["by"].display = transition is not None and transition.needs == "replacement"

    def _pick(self, digit: int) -> bool:
        if digit not in self._transitions:
            return False
        self._wants_digit = False
        self.say("")
        self._choose(self._choice._replace(transition=self._transitions[digit]))
        return True

    def _pick_for_good(self, digit: int) -> bool:
        picked = self._pick(digit)
        if picked:
            self._note.release(as_text=False)
        if picked and self._fields["by"].display:
            self._edit("by")
        return picked

    def on_transition_picker_clicked(self, event: TransitionPicker.Clicked) -> None:
        self._pick_for_good(event.digit)

    def take_key(self, key: str) -> bool:
        return self._wants_digit and key.isdecimal() and self._pick_for_good(int(key))

    def try_key(self, key: str) -> bool:
        before = self._before or self._choice
        own = (k.action for k in self.actions if key in k.keys.split(","))
        action = next(own, "")
        if action.startswith("toggle_") or action == "cite":
            getattr(self, f"action_{action}")()
        elif action not in ("note", "assessor") and not (key.isdecimal() and self._pick(int(key))):
            return False
        self._before, self._last_held = before, action
        return True

    def settle_keys(self, *, take_back: bool) -> None:
        if take_back and self._before:
            self._choose(self._before)
        self._before, self._last_held, self._wants_digit = None, "", False

    def clear_key(self) -> bool:
        if self._last_held != "assessor":
            return False
        self._fields["assessor"].value = ""
        self._edit("assessor")
        return True

    @binding("h", "Use the changed hunks as evidence", call=("toggle_hunk", "hunk"))
    @binding("r", "Run the reproduction command as evidence", call=("toggle_repro", "repro"))
    @binding("x", "Use the passed autofix as evidence", call=("toggle_autofix", "autofix"))
    def _ask_for(self, group: str) -> None:
        self._choose(self._choice.asking_for([i for i in self._panel.items if i.group == group]))

    @binding("c", "Cite the lines selected in the diff")
    def action_cite(self) -> None:
        if item := self._selected_lines():
            self._panel.add_item(item)
            self._choose(self._choice.asking_for([item]))
        elif self._desk.commit:
            self.say(f"These are one commit's lines. Only {self._version.label}'s can be cited.")

    def _selected_lines(self) -> Item | None:
        chosen = self._desk.selection
        usable = chosen and chosen.anchor.first and not (chosen.deleted or self._desk.commit)
        return Item("", cite=chosen.anchor) if chosen and usable else None

    @binding("n", "Write a note", call=("note", "note"))
    @binding("a", "Change the assessor: this key, then ctrl+u", call=("assessor", "assessor"))
    def _edit(self, key: str) -> None:
        self._fields[key].take_focus()

    @binding("space", "Tick the evidence under the cursor, or untick it", "tick", when="_in_list")
    def action_tick(self) -> None:
        if isinstance(row := self._panel.rows.current, Change):
            self._hunks ^= {row}
        elif row:
            self._choice = self._choice.toggling(row)
        self._choose(self._choice)

    @binding(
        "down", "Scroll the code down; in the evidence, the next row", call=("down", "line_down")
    )
    @binding("up", "Scroll the code up; in the evidence, the row above", call=("up", "line_up"))
    @binding("pagedown", "The code's next page", call=("next_page", "next_page"))
    @binding("pageup", "The code's previous page", call=("previous_page", "previous_page"))
    def _scroll_code(self, action: str) -> None:
        getattr(self._desk.diff, f"action_{action}")()

    @property
    def _in_list(self) -> bool:
        return self.focused is self._panel.rows

    def action_next_field(self) -> None:
        """From the note to the evidence, and on to the fields that are seldom needed."""
        if self.focused is self._note:
            self.set_focus(self._panel.rows)
        elif self._in_list:
            self._edit("assessor")
        else:
            for key in ("cite", "run", "commit"):
                self._fields[key].display = True
            fields = [field for field in self.query(Field) if field.display]
            at = next((at for at, field in enumerate(fields) if field.control is self.focused), -1)
            fields[(at + 1) % len(fields)].take_focus()

    def on_key(self, event: events.Key) -> None:
        if self._in_list and event.key in ("j", "k"):
            self._panel.rows.move(1 if event.key == "j" else -1)
        elif self._in_list and event.key.isdecimal():
            self._pick(int(event.key))

    def on_descendant_focus(self, _event: events.DescendantFocus) -> None:
        self.on_row_list_moved()

    def on_row_list_moved(self) -> None:
        self._panel.show_preview()
        if self._in_list and (row := self._panel.rows.current) and row.anchor:
            self._desk.reveal(row.anchor)

    def on_row_list_chosen(self) -> None:
        self.action_tick()

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        self._note.release(as_text=False)
        transition, version, review = self._choice.transition, self._version, self.review
        if transition is None:
            self._wants_digit = True
            raise BadInput(
                "bad-transition", "Choose a transition with its digit. There is no default."
            )
        items = [item for item in self._panel.items if self._choice.takes(item)]
        hunks = sorted(self._hunks)
        typed = [values["run"]] if values["run"].strip() else []
        shared = Decision(
            transition.name,
            values["assessor"],
            [*self.anchors_of(values["cite"]), *(item.cite for item in items if item.cite)],
            commits=[deciding.in_version(version, ref) for ref in values["commit"].split()],
            by=values["by"].strip() or None if transition.needs == "replacement" else None,
            self_review=values["self_review"],
            typed=typed,
            despite=values["despite"],
        )

        def decision(finding: Finding, picked: list[Item]) -> Decision:
            own = [item for item in (*items, *picked) if item.label in ("", finding.label)]
            answer = transition.needs == "answer" and answer_to(review, finding)
            return shared._replace(
                captured=[item.offer.evidence for item in own if item.offer],
                runs=[*(item.command for item in own if item.command), *typed],
                note=values["note"].strip() or (answer.text if answer else ""),
            )

        def record() -> Review:
            picked = list(
                map(partial(deciding.picked_hunk, self.workspace, review, version), hunks)
            )
            decisions = {finding.label: decision(finding, picked) for finding in self._findings}
            return assess_each(
                self.workspace, review.name, decisions, version.label, self.monitor
            ).review

        return record

    def refused(self, error: RereviewError) -> None:
        transition = self._choice.transition
        if error.code == "needs-evidence" and transition:
            # No note would do, so the next digit is more likely another transition.
            self._wants_digit = transition.needs == "checkable"
            way = f" {self.key_for('next_field')} leads to the list of changes." * self._wants_digit
            error = BadInput(error.code, f"{error.message.rpartition(' (')[0]}.{way}")
        elif error.code == "grounds-changed":
            error = BadInput(
                error.code, f"{error.message} A note counts, but must be given anew each round."
            )
        super().refused(error)
