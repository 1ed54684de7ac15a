"""Scenes as PNG and PDF: their SVG on a page of Typst, which brings fonts for where none are."""

import math
from typing import Literal

import typst

from fcakg.drawing.shapes import Scene
from fcakg.drawing.svg import svg

DOTS_PER_POINT = 2
MOST_PIXELS = 40_000_000
LONGEST_SIDE = 30_000

#: The picture comes in as data, so none of its text is ever read as markup.
_PAGE = b"""
#set document(date: none)
#set page(width: float(sys.inputs.width) * 1pt, height: float(sys.inputs.height) * 1pt, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: 100%, height: 100%)
"""


def render(scene: Scene, form: Literal["png", "pdf"]) -> bytes:
    """The scene in one of the two formats."""
    scale = min(
        DOTS_PER_POINT,
        math.sqrt(MOST_PIXELS / (scene.width * scene.height)),
        LONGEST_SIDE / max(scene.width, scene.height),
    )
    inputs = {"svg": svg(scene), "width": str(scene.width), "height": str(scene.height)}
    return typst.compile(_PAGE, format=form, ppi=72 * scale, sys_inputs=inputs)
