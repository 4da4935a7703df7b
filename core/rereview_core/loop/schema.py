"""The JSON Schema of a reviewer's reply."""

from rereview_core.canonical import Json
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.review.transitions import TRANSITIONS

APPROVE, REQUEST_CHANGES = "approve", "request_changes"


def reply_schema(*, strict: bool = False) -> Json:
    """The `strict` form, with every key required and no others, is the only one Codex takes."""

    def record(required: list[str], **properties: Json) -> Json:
        closed = {"required": list(properties), "additionalProperties": False} if strict else {}
        return {"type": "object", "required": required, "properties": properties, **closed}

    def text(description: str, *, needed: bool = False) -> Json:
        return {"type": "string" if needed else ["string", "null"], "description": description}

    def word(description: str, *words: str) -> Json:
        return {**text(description, needed=True), "enum": list(words)}

    assessment = record(
        ["finding", "transition"],
        finding=text("A prior finding's label, such as F1.", needed=True),
        transition=word("What has become of it.", *TRANSITIONS),
        cite=text("PATH:LINE or PATH:LINE-LINE in this version. Needed for fixed and met."),
        note=text("What was seen, or why."),
        by=text("For superseded: the label of the open finding that replaces it."),
    )
    finding = record(
        ["title"],
        title=text("The defect, in one line.", needed=True),
        severity=word(f"If left out: {DEFAULT_SEVERITY}.", *SEVERITIES),
        at=text("PATH, PATH:LINE or PATH:LINE-LINE in this version."),
        body=text("Why it is wrong, and what would fix it."),
    )
    reply = record(
        ["verdict"],
        verdict=word("The verdict on this version.", APPROVE, REQUEST_CHANGES),
        assessments={"type": "array", "items": assessment},
        findings={"type": "array", "items": finding},
    )
    # Claude Code refuses a schema that declares a later draft.
    return {"$schema": "http://json-schema.org/draft-07/schema#", **reply}
