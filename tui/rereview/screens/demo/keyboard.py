"""A story's reviewer at the keyboard: which keys do each thing that a story asks for."""

from rereview.scenarios.frames import Frame
from rereview.scenarios.sample import Spot
from rereview.scenarios.stage import Stage
from rereview.screens.base.page import Page
from rereview.screens.demo.camera import Camera
from rereview.screens.desk.screen import DeskScreen
from rereview.screens.desk.state import Desk
from rereview.widgets.base.fields import Field
from rereview_core.desk.decision import common_transitions
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor
from rereview_core.review.severity import SEVERITIES

_MOST_PRESSES = 15


class KeyboardSeat:
    """Nothing here writes to the review: the app does, because of the keys."""

    def __init__(self, camera: Camera, stage: Stage) -> None:
        self._camera, self._stage, self._app = camera, stage, camera.app
        self._screen: DeskScreen | None = None
        self._shows_a_prompt = False

    def look(self, screen: str, finding: str, actions: tuple[str, ...]) -> None:
        camera = self._camera
        self._catch_up()
        camera.do(self._app.clear_notifications)
        self._shows_a_prompt = screen == "handoff"
        if screen == "desk" or finding or camera.page != screen or self._stage.lines:
            self._to_desk()
            self._select(finding)
            if screen != "desk":
                camera.press(f"desk.{screen}", "timeline" if screen == "stepper" else screen)
        camera.shoot()
        for action in actions:
            camera.press(action)
            camera.shoot()

    def find(self, new: NewFinding, spot: Spot) -> None:
        camera = self._begin()
        if not (shown := self._desk.diff.diff) or not shown.file(spot.path):
            camera.press("desk.toggle_whole", "the whole change")
        camera.press("diff.search", "find the lines")
        camera.type(spot.text)
        camera.press_key("enter")
        if spot.lines > 1:
            camera.press("diff.select_range", "")
            for _ in range(spot.lines - 1):
                camera.press("diff.line_down", "")
        camera.press("desk.raise", "raise a finding")
        at = str(new.anchor)
        self._fill(title=new.title, severity=new.severity, body=new.body, repro=new.repro, at=at)
        self._save()
        if self._desk.diff.view.painter.pattern:
            camera.press_key("escape")  # Ends the search.
        camera.shoot()

    def check(self) -> None:
        camera = self._begin()
        camera.press("desk.check")
        camera.shoot()

    def assess(self, label: str, transition: str, cite: Anchor | None, note: str) -> None:
        camera = self._begin()
        self._select(label)
        names = [one.name for one in common_transitions(self._desk.findings.to_decide)]
        purpose = f"{label} {transition}"
        if not self._desk.below.display:
            camera.press("desk.assess", purpose)
        camera.press_key(str(names.index(transition) + 1), purpose)
        self._fill(note=note)
        version = self._desk.review.version()
        if cite and cite not in version.cites.get(self._desk.review.finding(label).id, ()):
            self._fill(cite=str(cite))
        self._save()
        camera.shoot()

    def confirm(self) -> None:
        camera = self._begin()
        camera.press("desk.confirm")
        camera.shoot()

    def reject(self, message: str) -> None:
        self._give_verdict("desk.reject", message)

    def approve(self) -> None:
        self._give_verdict("desk.approve", "")

    def end_step(self) -> list[Frame]:
        self._catch_up()
        return self._camera.end_step()

    @property
    def _desk(self) -> Desk:
        assert self._screen is not None
        return self._screen.desk

    def _begin(self) -> Camera:
        self._catch_up()
        self._camera.do(self._app.clear_notifications)
        self._to_desk()
        return self._camera

    def _catch_up(self) -> None:
        """Show what has happened in a terminal since the last picture."""
        camera, stage = self._camera, self._stage
        if not camera.has_untold_lines:
            return
        camera.do(self._app.clear_notifications)
        opening = self._screen is None or self._desk.review_name != stage.name
        if opening:
            screen = self._screen = camera.do(lambda: DeskScreen(stage.reviewer, stage.name))
            camera.do(lambda: self._app.push_screen(screen))
        # The handoff's page has moved on to the next prompt, but it is this one that arrived.
        arrived = self._shows_a_prompt and any(told.kind == "prompt" for told in stage.lines)
        self._shows_a_prompt = False
        new_version = self._desk.version != stage.review.latest_version
        stays = isinstance(self._app.screen, Page) and camera.page != "handoff" and not new_version
        if not (arrived or stays):
            self._to_desk()
        if isinstance(page := self._app.screen, Page):
            camera.do(page.store_changed)
        camera.shoot(in_terminal=True, same_picture=arrived)
        if (new_version or (opening and stage.review.versions)) and not arrived:
            camera.shoot(same_picture=True)

    def _to_desk(self) -> None:
        camera = self._camera
        for _ in self._app.screen_stack[self._app.screen_stack.index(self._desk.page) + 1 :]:
            camera.press_key("escape")
        camera.do(self._desk.page.store_changed)
        if self._desk.version != self._desk.review.latest_version:
            camera.press("desk.latest", "the new version")

    def _select(self, label: str) -> None:
        findings = self._desk.findings
        if label and findings.selected:
            labels = [finding.label for finding in findings.listed]
            distance = labels.index(label) - labels.index(findings.selected.label)
            for _ in range(abs(distance)):
                way = "next" if distance > 0 else "previous"
                self._camera.press(f"desk.{way}_finding", f"go to {label}")

    def _give_verdict(self, action: str, message: str) -> None:
        self._begin().press(action)
        if self._app.screen.query(Field):  # Else the desk says what is still missing.
            self._fill(message=message)
            self._save()
        self._camera.shoot()

    def _fill(self, **values: str) -> None:
        camera, fields = self._camera, {field.key: field for field in self._app.screen.query(Field)}
        for key, value in values.items():
            if not value or (field := fields[key]).value == value:
                continue
            for _ in range(_MOST_PRESSES):
                if self._app.focused is field.control:
                    break
                camera.press("form.next_field", "")
            if key == "severity":
                distance = SEVERITIES.index(value) - SEVERITIES.index(field.value)
                for _ in range(abs(distance)):
                    camera.press_key("right" if distance > 0 else "left")
                continue
            if field.value:
                camera.press_key("ctrl+u")
            camera.type(value)

    def _save(self) -> None:
        """With a picture of the form as it is about to be saved."""
        self._camera.shoot()
        fields = self._app.screen.query(Field)
        typing = next((field for field in fields if field.control is self._app.focused), None)
        self._camera.press("form.save", "", last_key=not getattr(typing, "enter_saves", True))
