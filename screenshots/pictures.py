"""From the app's own SVG of a screen to a picture."""

import re
from pathlib import Path

import resvg_py

FONT = "DejaVu Sans Mono"


def png_bytes(svg: str, zoom: float = 1) -> bytes:
    # resvg drops all text whose font is not installed, and cannot fetch the one that the SVG names.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = re.sub(r"font-family: (Fira Code|arial)", f"font-family: {FONT}", svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=zoom))


def save_png(svg: str, path: str | Path) -> None:
    Path(path).write_bytes(png_bytes(svg))
