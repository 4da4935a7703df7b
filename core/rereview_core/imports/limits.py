"""How much may become findings at once, from an import or from a rejection's text."""

from rereview_core.errors import BadInput

MAX_MARKDOWN_LINES = 20_000
MAX_NEW_FINDINGS = 2_000


def check_line_count(text: str) -> None:
    if text.count("\n") > MAX_MARKDOWN_LINES:
        raise BadInput(
            "too-large",
            f"a review in prose may have {MAX_MARKDOWN_LINES:,} lines at most. Import it in parts.",
        )


def check_finding_count(count: int) -> None:
    if count > MAX_NEW_FINDINGS:
        raise BadInput(
            "too-large",
            f"That would raise {count:,} findings, each needing an answer; {MAX_NEW_FINDINGS:,} is "
            "the limit. Give the gravest, or run the scanner on fewer files or rules.",
        )
