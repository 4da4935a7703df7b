"""Placing a scanner's result in a Jupyter notebook, whose file holds its code as JSON."""

import re
from collections.abc import Sequence

from rereview_core.errors import BadInput
from rereview_core.imports.documents import parse_nodes
from rereview_core.imports.model import Candidate, anchor_at

SUFFIX = ".ipynb"
# For each cell, the line of the file that each line of its code is on. Other cells have none.
Cells = list[list[int]]


def cells_of(lines: Sequence[str]) -> Cells:
    try:
        cells = [cell for node in parse_nodes("\n".join(lines)) for cell in node.nodes("cells")]
    except BadInput:
        return []  # Then its results point at the file as a whole.
    found = []
    for cell in cells:
        source = cell.value("source") if cell.value("cell_type") == "code" else None
        after = range(cell.line - 1, len(lines))
        start = next((at for at in after if lines[at].lstrip().startswith('"source":')), None)
        count = len(source) if isinstance(source, list) and start is not None else 0
        found.append([(start or 0) + 2 + at for at in range(count)])
    return found


def placed(result: Candidate, cells: Cells, lines: Sequence[str]) -> Candidate:
    """On its line of the file, or else on the whole file.

    A tool that names no cell may count within one, or through all the code. Where that leaves
    several lines, only a word of the message can choose.
    """
    assert result.anchor
    path, line, _ = result.anchor
    code = [number for cell in cells for number in cell]
    if not line or (cells and not result.cell and line > len(code)):
        return result
    readings = cells[result.cell - 1 : result.cell] if result.cell else [code, *cells]
    choices = {reading[line - 1] for reading in readings if line <= len(reading)}
    if len(choices) > 1:
        words = set(re.findall(r"\w{2,}", result.title))
        choices = {n for n in choices if words & set(re.findall(r"\w+", lines[n - 1]))}
    where = f"line {line} of cell {result.cell}" if result.cell else f"line {line} of the code"
    body = f"{result.body}\n\nReported at {where}.".strip()
    anchor = anchor_at(path, choices.pop() if len(choices) == 1 else 0)
    return result._replace(anchor=anchor, body=body)
