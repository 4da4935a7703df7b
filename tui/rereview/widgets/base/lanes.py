"""How a lane looks."""

from textual.content import Content

from rereview_core.lanes import whose_turn

_COLOURS = {"approved": "success", "done": "success", "blocked": "warning"}
_BY_TURN = {"reviewer": "primary", "worker": "accent", None: "secondary"}


def lane_badge(lane: str, flag: str = "") -> Content:
    colour = "warning" if flag else _COLOURS.get(lane) or _BY_TURN[whose_turn(lane)]
    words = lane.replace("_", " ") + (f" ({flag})" if flag else "")
    return Content.styled(f" {words} ", f"bold $text-{colour} on ${colour} 20%")
