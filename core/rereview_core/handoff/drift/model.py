"""One difference between then and now."""

from typing import Literal, NamedTuple

from rereview_core.canonical import Json

Kind = Literal[
    "handoff",
    "truncated",
    "worker",
    "lane",
    "round",
    "version",
    "brief",
    "rules",
    "findings",
    "replies",
    "instructions",
    "branch",
    "base",
    "head",
    "files",
]


class Drift(NamedTuple):
    kind: Kind
    # What differs, as it is shown: `brief`, `F3`, `AGENTS.md`. With `kind`, it is unique.
    subject: str
    then: str
    now: str
    # Who caused it; empty if neither the log nor git can tell.
    by: str = ""
    # What the worker must do about it; empty if it is only news.
    mend: str = ""
    # The lines of a unified diff, without file headers.
    diff: str = ""
    # Any other text that goes with it: a reviewer's words, a list of commits.
    detail: str = ""
    # A finding's title.
    title: str = ""

    @property
    def heading(self) -> str:
        return f"{self.subject} ({self.title})" if self.title else self.subject

    @property
    def must_act(self) -> bool:
        return bool(self.mend)

    @property
    def sentence(self) -> str:
        by = f" By {self.by}." if self.by else ""
        return f"{self.heading}: was {self.then}; now {self.now}.{by} {self.mend}".strip()

    def as_json(self) -> Json:
        return {**self._asdict(), "by": self.by or None, "must_act": self.must_act}
