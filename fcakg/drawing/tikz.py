"""Scenes as TikZ. The result needs only the `tikz` package."""

import re

from fcakg.drawing.shapes import Box, Curve, Scene, Shape, number
from fcakg.errors import LimitError

#: TeX's greatest length is just below 16,384 points.
LONGEST_SIDE = 16_000

_MATHS = {
    "∃": r"\exists",
    "∀": r"\forall",
    "⊓": r"\sqcap",
    "⊔": r"\sqcup",
    "⊑": r"\sqsubseteq",
    "⊤": r"\top",
    "⊥": r"\bot",
    "¬": r"\neg",
    "≤": r"\leq",
    "≥": r"\geq",
    "≡": r"\equiv",
    "→": r"\rightarrow",
    "×": r"\times",
    "−": "-",
    "⁻": "{}^-",
    "Δ": r"\Delta",
    "ℰ": r"\mathcal{E}",
    "ℒ": r"\mathcal{L}",
    "<": "<",
    ">": ">",
    "|": "|",
}
_ESCAPES = str.maketrans(
    {symbol: f"${command}$" for symbol, command in _MATHS.items()}
    | {special: "\\" + special for special in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "…": r"\ldots{}",
    }
)
#: TeX would join each of these with its repetition, into a dash or a quotation mark.
_LIGATURE = re.compile(r"([-',])(?=\1)")


def tikz(scene: Scene) -> str:
    """A `tikzpicture` with a scope for each node."""
    if (side := max(scene.width, scene.height)) > LONGEST_SIDE:
        raise LimitError(
            f"TeX draws up to {LONGEST_SIDE:,} points a side, and this picture needs {side:,};"
            " draw a summary, or write PDF"
        )
    parts = [r"\begin{tikzpicture}[x=1pt, y=-1pt, line width=0.6pt, inner sep=0pt]"]
    for group in scene.groups:
        parts.append(rf"\begin{{scope}}[shift={{{point(group.x, group.y)}}}] % {group.kind}")
        parts += [*(f"  {_command(shape)}" for shape in group.shapes), r"\end{scope}"]
    return "\n".join([*parts, r"\end{tikzpicture}", ""])


def _command(shape: Shape) -> str:
    if isinstance(shape, Box):
        corner = point(shape.left + shape.width, shape.top + shape.height)
        style = f"{_paint(shape)}, rounded corners={number(shape.radius)}pt"
        return rf"\path[{style}] {point(shape.left, shape.top)} rectangle {corner};"
    if isinstance(shape, Curve):
        start, *rest = (point(x, y) for x, y in shape.points)
        segments = (
            " .. controls {} and {} .. {}".format(*rest[i : i + 3]) for i in range(0, len(rest), 3)
        )
        return rf"\path[{_paint(shape)}] {start}{''.join(segments)};"
    font = rf"\sffamily\fontsize{{{shape.size}}}{{{shape.size}}}\selectfont"
    font += r"\bfseries" * shape.bold + r"\slshape" * shape.italic
    anchor = "base west" if shape.anchor == "start" else "base"
    style = f"anchor={anchor}, text={rgb(shape.colour)}, font={font}"
    return rf"\node[{style}] at {point(shape.x, shape.y)} {{{escaped(shape.text)}}};"


def escaped(words: str) -> str:
    """One line as text for TeX."""
    return _LIGATURE.sub(r"\1\\/", words.translate(_ESCAPES))


def _paint(shape: Box | Curve) -> str:
    uses = (("draw", shape.stroke), ("fill", shape.fill))
    return ", ".join(f"{use}={rgb(colour)}" for use, colour in uses if colour)


def rgb(code: str) -> str:
    red, green, blue = bytes.fromhex(code[1:7])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def point(x: float, y: float) -> str:
    return f"({number(x)},{number(y)})"
