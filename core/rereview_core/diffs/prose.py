"""Plans and other prose: which files are, and their headings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_MARKDOWN = ("md", "markdown", "mdx", "mdc")
_ENDINGS = (*_MARKDOWN, "rst", "adoc", "asciidoc", "org", "txt")
_NAMES = ("readme", "changelog", "changes", "news", "contributing", "todo", "plan", "notes")
# These end in .txt, and are read by programs.
_NOT_PROSE = re.compile(r"(cmakelists|robots|.*requirements.*|constraints.*)\.txt")
_MARKS = {"adoc": "=", "asciidoc": "=", "org": r"\*"}
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+])\1{2,}""")


class Heading(NamedTuple):
    line: int
    level: int
    text: str


def is_prose(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _NAMES or (_ending(name) in _ENDINGS and not _NOT_PROSE.fullmatch(name))


def headings(path: str, source: Sequence[str]) -> list[Heading]:
    """Those marked as in Markdown, AsciiDoc or Org, and those that are underlined."""
    lines = [line.rstrip().removeprefix("\ufeff") for line in source]
    ending = _ending(path.lower())
    marked = re.compile(rf" {{0,3}}({_MARKS.get(ending, '#')}{{1,6}})[ \t]+(\S.*)")
    # In reStructuredText, a level is the order in which its underline first appears.
    underlines = [] if ending == "rst" else ["=", "-"]
    found = []
    for index in _outside_code(lines, fenced=ending != "rst"):
        line, below = lines[index], "".join(lines[index + 1 : index + 2])
        if ending != "rst" and (match := marked.fullmatch(line)):
            text = match[2].rstrip("#")
            found.append(
                Heading(index + 1, len(match[1]), text.strip() if text[-1:] == " " else match[2])
            )
        elif ending not in _MARKS and _is_title(line) and _UNDERLINE.fullmatch(below):
            if ending == "rst" and below[0] not in underlines:
                underlines.append(below[0])
            if below[0] in underlines:
                found.append(Heading(index + 1, underlines.index(below[0]) + 1, line.strip()))
    return found


def _ending(name: str) -> str:
    return name.rpartition(".")[2] if "." in name else ""


def _is_title(line: str) -> bool:
    return any(map(str.isalnum, line)) and not line.startswith(("- ", "* ", "|", ">", "    "))


def _outside_code(lines: Sequence[str], *, fenced: bool) -> Iterator[int]:
    """The indexes of the lines that are in no code block, and not in the front matter."""
    start = lines.index("---", 1) + 1 if lines[:1] == ["---"] and "---" in lines[1:] else 0
    fence = ""
    for index in range(start, len(lines)):
        mark = _FENCE.match(lines[index]) if fenced else None
        if mark and mark[1].startswith(fence):
            fence = "" if fence else mark[1]
        elif not fence:
            yield index
