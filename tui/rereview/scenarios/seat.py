"""The reviewer's seat: what a story may ask of someone who has the app in front of them."""

from typing import Protocol

from rereview.scenarios.sample import Spot
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor


class Seat(Protocol):
    """With no seat, a stage does the same by commands."""

    def look(self, screen: str, finding: str, actions: tuple[str, ...]) -> None: ...

    def find(self, new: NewFinding, spot: Spot) -> None: ...

    def check(self) -> None: ...

    def assess(self, label: str, transition: str, cite: Anchor | None, note: str) -> None: ...

    def confirm(self) -> None: ...

    def reject(self, message: str) -> None: ...

    def approve(self) -> None: ...
