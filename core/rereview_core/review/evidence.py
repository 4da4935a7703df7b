"""Evidence: what was captured in support of an assessment."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.checks.statuses import TEST_CHANGED
from rereview_core.errors import BadInput, NotFound
from rereview_core.review.anchors import Anchor
from rereview_core.text import counted

MAX_CITED_LINES = 2_000
MAX_EXCERPT_CHARS = 200_000
# Of these kinds, a piece counts only if it passed.
TRIALS = ("run", "autofix", "scan")
KINDS = ("cite", "commit", *TRIALS)


class Evidence(NamedTuple):
    """One piece of evidence. Each kind fills the fields that concern it."""

    kind: str
    # The commit that was cited, run on, or offered.
    commit: str = ""
    path: str = ""
    first: int = 0
    last: int = 0
    # The cited lines, or a commit's hunks.
    text: str = ""
    # What a commit's hunks are measured from.
    since: str = ""
    # A commit's subject, or what a scan or an autofix's gate said.
    summary: str = ""
    command: str = ""
    # None: it ran out of time.
    exit_code: int | None = None
    # The hash of the blob with a command's output, or a scan's report.
    output: str = ""
    passed: bool = False
    # The command passed as well on the version where the finding was raised.
    proves_nothing: bool = False
    # The event that holds an autofix's receipt.
    receipt: str = ""
    # What a check made of a command: see `checks.statuses`.
    status: str = ""
    # A citation of "unchanged" lines; or in place of a commit's hunks, those of the "brief" or of
    # a commit's "message".
    shows: str = ""

    @property
    def anchor(self) -> Anchor:
        return Anchor(self.path, self.first, self.last)

    @property
    def failed(self) -> bool:
        return self.kind in TRIALS and not self.passed

    @property
    def checkable(self) -> bool:
        if self.kind == "cite":
            return bool(self.path) and self.first > 0 and self.shows != "unchanged"
        return bool(self.text) if self.kind == "commit" else self.kind in TRIALS and self.passed

    def describe(self) -> str:
        if self.shows == "unchanged":
            return f"{self.summary or 'its lines are unchanged'}: {self.anchor}"
        if self.shows:
            return self.summary
        if self.kind == "cite":
            return f"cited {self.anchor}"
        if self.kind == "commit":
            return f"commit {self.commit[:10]} {self.summary}".rstrip()
        if self.kind != "run":
            return f"{self.kind} {'passed' if self.passed else 'failed'}: {self.summary}"
        if not self.passed:
            ending = "timed out" if self.exit_code is None else f"exited {self.exit_code}"
            return f"`{self.command}` {ending}"
        return f"`{self.command}` passed{f', but {self.doubt}' if self.doubt else ''}"

    @property
    def doubt(self) -> str:
        """Why a command that passed may show less than it seems to."""
        if self.status == TEST_CHANGED:
            return "only with the changed tests"
        return "proves nothing: it passed before the fix too" if self.proves_nothing else ""

    def as_json(self) -> Json:
        defaults = self._field_defaults
        return {k: v for k, v in self._asdict().items() if k == "kind" or v != defaults[k]}


def read_evidence(data: Json) -> Evidence:
    return Evidence(**{key: value for key, value in data.items() if key in Evidence._fields})


def lines_at(anchor: Anchor, lines: Sequence[str] | None, version: str) -> str:
    """The text of the anchored lines, given the file's. Raises if they do not exist."""
    if lines is None:
        raise NotFound(
            "no-such-lines",
            f"{version} has no file '{anchor.path}'. Give its path from the repository's top.",
        )
    if anchor.last > len(lines):
        raise NotFound(
            "no-such-lines",
            f"{anchor} does not exist in {version}: the file has {counted(len(lines), 'line')}.",
        )
    if anchor.last - anchor.first >= MAX_CITED_LINES:
        raise BadInput("too-large", f"{anchor} is over {MAX_CITED_LINES:,} lines. Name fewer.")
    return excerpt("\n".join(lines[anchor.first - 1 : anchor.last])) if anchor.first else ""


def excerpt(text: str, limit: int = MAX_EXCERPT_CHARS) -> str:
    """The start and the end of a long text, saying how much lies between."""
    if len(text) <= limit:
        return text
    keep = limit // 2
    return f"{text[:keep]}\n[... {len(text) - 2 * keep:,} characters left out ...]\n{text[-keep:]}"
