"""The board's lines: a review's row, a group's heading, and what is said under the list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from textual.content import Content

from rereview.actions.board.remarks import Remark
from rereview.widgets.base.lanes import lane_badge
from rereview.widgets.base.safe import block, line, stacked
from rereview_core.agents.activity import Activity
from rereview_core.lanes import ENDED_LANES
from rereview_core.names import split_name
from rereview_core.review.board import Group, grouped
from rereview_core.review.summary import Summary
from rereview_core.text import counted

_AGES = ((86_400, "d"), (3_600, "h"), (60, "m"))
_ROOM_FOR_DETAIL = 110
_MAX_NAME_WIDTH = 56
_NO_REMARK = Remark()
# Each column's width, and the field that fills it.
_COLUMNS = {
    "lane": 10,
    "open_findings": 8,
    "undecided": 13,
    "version": 3,
    "rounds": 9,
    "updated": 4,
}
_OUTPUT_LINES = 8
_NEWS_WIDTH = 48


@dataclass
class BoardRows:
    now: int = 0
    remarks: Mapping[str, Remark] = field(default_factory=dict)
    activities: Mapping[str, Activity] = field(default_factory=dict)
    _name_width: int = 0
    _widths: Sequence[int] = ()

    def ending(self, summary: Summary) -> str:
        """How it finished, if it has. Nothing that is falling through has."""
        if summary.warnings or summary.turn:
            return ""
        if summary.lane in ENDED_LANES:
            return summary.lane
        return "merged" if self.remarks.get(summary.name, _NO_REMARK).merged_into else ""

    def needs_reviewer(self, summary: Summary) -> bool:
        """Not while a loop reviews it, and always once its agent or loop has failed."""
        activity = self.activities.get(summary.name)
        if activity and (activity.trouble or activity.state == "reviewing"):
            return activity.trouble
        return summary.turn == "reviewer"

    def state(self, summary: Summary) -> str:
        """The words of its row that are not stored, for a filter."""
        activity = self.activities.get(summary.name)
        return f"{activity.label if activity else ''} {self.ending(summary)}"

    def listed(self, shown: Sequence[Summary], every: Sequence[Summary]) -> list[Summary | Content]:
        groups = grouped(shown, self.needs_reviewer)
        self._name_width = min(max(map(_name_width, groups), default=0), _MAX_NAME_WIDTH)
        # A column that is empty in every row gives its room to the news and the title.
        self._widths = [size * any(map(attrgetter(key), shown)) for key, size in _COLUMNS.items()]
        in_missions = [summary for summary in every if "/" in summary.name]
        sizes = Counter(summary.mission for summary in in_missions)
        finished = Counter(summary.mission for summary in in_missions if self.ending(summary))
        rows: list[Summary | Content] = []
        for mission, lane, members in groups:
            heading = lane_badge(lane) if lane else line(f" {mission}/", "bold $text-accent")
            progress = f" {finished[mission]:,} of {sizes[mission]:,} finished"
            count = f"{len(members):,}" if lane else progress
            rows += [Content(), Content.assemble(heading, (f" {count}", "$text-muted")), *members]
        return rows

    def hidden(self, summaries: Sequence[Summary], key: str) -> Content:
        counts = Counter(map(self.ending, summaries))
        endings = ", ".join(f"{count:,} {how}" for how, count in counts.items())
        said = f" {counted(len(summaries), 'finished review')} ({endings}). {key} shows them."
        return line(said, "$text-muted")

    def draw(self, summary: Summary, width: int) -> Content:
        name_width, name = min(self._name_width, width // 3 + 4), _short_name(summary)
        lane = f" {summary.lane.replace('_', ' ')}" if summary.mission else ""
        room = max(2, name_width - len(lane))
        name = name if len(name) <= room else "…" + name[1 - room :]
        cells = [Content.assemble(line(name.ljust(room), "bold"), (f"{lane}  ", "$text-muted"))]
        columns = [*zip(self._facts(summary), self._widths, strict=True)]
        for (text, style), size in columns[: None if width >= _ROOM_FOR_DETAIL else 2]:
            if size:
                cells.append(line(text, style).truncate(size, ellipsis=True, pad=True) + "  ")
        return Content.assemble(*cells, *self._news(summary), line(summary.title))

    def detail(self, summary: Summary | None) -> Content:
        """All of what the row has room only to begin."""
        if summary is None:
            return Content()
        why = self.remarks.get(summary.name, _NO_REMARK).why
        label = "Blocked: " if why and summary.lane == "blocked" else ""
        parts = [block(label + why, "$text-warning")] if why else []
        if activity := self.activities.get(summary.name):
            parts.append(line(activity.line, _style_of(activity)))
            tail = activity.output.strip("\n").splitlines()[-_OUTPUT_LINES:]
            parts += [line(f"│ {row.expandtabs(4)}", "$text-muted") for row in tail]
        return stacked(parts)

    def _facts(self, summary: Summary) -> list[tuple[str, str]]:
        other = {"worker": summary.worker or "worker", "reviewer": "loop"}.get(summary.turn or "")
        yours = self.needs_reviewer(summary)
        return [
            ("your turn", "$text-primary") if yours else (other or "", "$text-accent"),
            (f"{summary.open_findings} open" if summary.open_findings else "", "$text-warning"),
            (f"{summary.undecided} to decide" if summary.undecided else "", "$text-warning"),
            (summary.version or "", "$text-muted"),
            (counted(summary.rounds, "round") if summary.rounds else "", "$text-muted"),
            (_age(self.now - summary.updated), "$text-muted"),
        ]

    def _news(self, summary: Summary) -> list[Content]:
        remark = self.remarks.get(summary.name, _NO_REMARK)
        codes = ", ".join(dict.fromkeys(warning.code for warning in summary.warnings))
        blocked = remark.why if summary.lane == "blocked" else ""
        activity = self.activities.get(summary.name)
        news = [
            (f"[{activity.label}]", _style_of(activity)) if activity else ("", ""),
            (codes and f"⚠ {codes}", "bold $text-error"),
            (summary.flag and f"({summary.flag})", "bold $text-warning"),
            (remark.merged_into and f"merged into {remark.merged_into}", "$text-success"),
            (blocked.partition("\n")[0], "$text-warning"),
        ]
        said = (line(text, style) for text, style in news if text)
        return [piece.truncate(_NEWS_WIDTH, ellipsis=True) + "  " for piece in said]


def _style_of(activity: Activity) -> str:
    return "bold $text-error" if activity.trouble else "$text-secondary"


def _name_width(group: Group) -> int:
    """In a mission, the lane stands beside the name."""
    if group.mission:
        return max(len(_short_name(summary)) + len(summary.lane) + 1 for summary in group.members)
    return max(len(summary.name) for summary in group.members)


def _short_name(summary: Summary) -> str:
    return split_name(summary.name)[1]


def _age(seconds: float) -> str:
    return next((f"{seconds // size:.0f}{unit}" for size, unit in _AGES if seconds >= size), "now")
