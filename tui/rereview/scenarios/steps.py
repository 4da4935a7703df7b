"""What a scenario's steps leave to be shown."""

from typing import Literal, NamedTuple

from rereview_core.handoff.warnings import FallThrough
from rereview_core.review.state import Review

Side = Literal["reviewer", "worker"]
# "command" was typed and "deed" done by other means. The rest is what the product answered.
Kind = Literal["command", "deed", "output", "prompt", "refusal", "alarm"]
# What starts a line of each kind, so that colour is never the only signal.
MARKS: dict[Kind, str] = {
    "command": "$",
    "deed": "»",
    "output": " ",
    "prompt": "│",
    "refusal": "✗",
    "alarm": "!",
}


class SceneLine(NamedTuple):
    side: Side
    kind: Kind
    text: str


class Step(NamedTuple):
    """One step of a scenario, as it turned out."""

    narration: str
    lines: tuple[SceneLine, ...]
    # Those that a handoff gave in this step, or else those that stand after it.
    warnings: tuple[FallThrough, ...]
    # The codes of the refusals met in this step.
    refusals: tuple[str, ...]
    # None if the story is not about a review in the store.
    review: Review | None
