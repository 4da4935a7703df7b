"""What a receipt signs. Bernstein rebuilds a binding from the keys it knows, so none is added."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview_core.canonical import Json, canonical_json, sha256_hex
from rereview_core.errors import BadInput
from rereview_core.receipts.layout import autofix_path, receipt_path
from rereview_core.receipts.stored_json import read_object

FORMAT = 1


def digest(data: bytes) -> str:
    return f"sha256:{sha256_hex(data)}"


def short_hash(full: str) -> str:
    return full.removeprefix("sha256:")[:12]


def text_digest(text: str) -> str:
    """The hash of an issue or a plan: line endings become LF, and nothing else changes."""
    return digest(text.replace("\r\n", "\n").replace("\r", "\n").encode())


# Bernstein's `resolution_hash` for "no conventions in scope". It refuses a receipt with none.
NO_RESOLUTION = digest(canonical_json({"in_scope": [], "unscoped_paths": [], "v": 1}))


def exact_text(data: bytes, source: str) -> str:
    """An issue or a plan as the format reads it: strict UTF-8, with any byte order mark kept."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(
            "not-text", f"{source}, line {line}, is not UTF-8, which receipts need. Save it so."
        ) from None


class BoundFinding(NamedTuple):
    """A finding as a receipt holds it. With no place, `path` is empty and `line` is 0."""

    rule: str
    path: str
    line: int
    summary: str

    @property
    def hash(self) -> str:
        return digest(canonical_json(self._asdict()))


def parse_finding(text: str, source: str) -> BoundFinding:
    shape = '{"rule": "...", "path": "...", "line": 1, "summary": "..."}'
    try:
        fields = read_object(text.encode())
    except ValueError as error:
        raise BadInput("bad-finding", f"{source} is no finding: {error}. Give {shape}.") from None
    for name, kind in (("rule", str), ("path", str), ("line", int), ("summary", str)):
        if type(fields.get(name)) is not kind:
            wanted = "a whole number" if kind is int else "text"
            raise BadInput("bad-finding", f"{source} needs {wanted} as '{name}'. Give {shape}.")
    return BoundFinding(*(fields[name] for name in BoundFinding._fields))


class ReviewBinding(NamedTuple):
    pr_url: str
    repo: str
    issue_hash: str
    plan_hash: str
    diff_hash: str
    verdict: str
    journal_head: str = ""
    task_id: str = ""
    findings: Sequence[BoundFinding] = ()
    resolution_hash: str = NO_RESOLUTION
    pass_index: int = 0
    ruleset_digest: str = ""
    prev_entry_hash: str = ""

    def at(self, timestamp: int) -> Json:
        """The signed object. The chain's fields stay out of it while unset."""
        fields = self._asdict() | {"findings": [finding._asdict() for finding in self.findings]}
        for name in ("pass_index", "ruleset_digest", "prev_entry_hash"):
            if not fields[name]:
                del fields[name]
        return fields | {"v": FORMAT, "timestamp": timestamp}


class AutofixBinding(NamedTuple):
    finding_hash: str
    fix_commit_hash: str
    gate_passed: bool
    gate_summary: str
    task_id: str = ""

    def at(self, timestamp: int) -> Json:
        return self._asdict() | {"v": FORMAT, "timestamp": timestamp}


def require_signable(binding: ReviewBinding) -> None:
    """Refuse what is most likely an unset shell variable, and bytes that JSON cannot hold."""
    for name, value in binding._asdict().items():
        if name in ("pr_url", "verdict") and not value.strip():
            raise BadInput("empty-field", f"The receipt's {name} is empty. Give one.")
        if isinstance(value, str) and value != portable(value):
            raise BadInput("not-text", f"The receipt's {name} is not UTF-8. Give it as text.")


def portable(text: str) -> str:
    """Spell out bytes that are not UTF-8, as in a path, since Bernstein cannot hash them."""
    return text.encode("utf-8", "backslashreplace").decode()


def path_of(binding: Json) -> str:
    """Where a binding says that its receipt belongs."""
    if "finding_hash" in binding:
        return autofix_path(str(binding["finding_hash"]))
    return receipt_path(str(binding.get("pr_url")), binding.get("pass_index", 0))


def step_of(binding: Json) -> str:
    """The `step_id` of the row that anchors a binding."""
    if "finding_hash" in binding:
        return str(binding["finding_hash"])
    index = binding.get("pass_index")
    return str(binding.get("diff_hash")) + (f"#p{index}" if index else "")
