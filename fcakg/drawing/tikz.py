"""Scenes as TikZ. The result needs only the `tikz` package."""

from fcakg.drawing.shapes import Box, Curve, Scene, Shape, number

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
        "…": r"\ldots{}",
    }
)


def tikz(scene: Scene) -> str:
    """A `tikzpicture` with a scope for each node."""
    parts = [r"\begin{tikzpicture}[x=1pt, y=-1pt, line width=0.6pt, inner sep=0pt]"]
    for group in scene.groups:
        parts.append(rf"\begin{{scope}}[shift={{{_point(group.x, group.y)}}}] % {group.kind}")
        parts += [*(f"  {_command(shape)}" for shape in group.shapes), r"\end{scope}"]
    return "\n".join([*parts, r"\end{tikzpicture}", ""])


def _command(shape: Shape) -> str:
    if isinstance(shape, Box):
        corner = _point(shape.left + shape.width, shape.top + shape.height)
        style = f"{_paint(shape)}, rounded corners={number(shape.radius)}pt"
        return rf"\path[{style}] {_point(shape.left, shape.top)} rectangle {corner};"
    if isinstance(shape, Curve):
        start, *rest = (_point(x, y) for x, y in shape.points)
        segments = (
            " .. controls {} and {} .. {}".format(*rest[i : i + 3]) for i in range(0, len(rest), 3)
        )
        return rf"\path[{_paint(shape)}] {start}{''.join(segments)};"
    font = rf"\sffamily\fontsize{{{shape.size}}}{{{shape.size}}}\selectfont"
    font += r"\bfseries" * shape.bold + r"\slshape" * shape.italic
    anchor = "base west" if shape.anchor == "start" else "base"
    style = f"anchor={anchor}, text={_colour(shape.colour)}, font={font}"
    return rf"\node[{style}] at {_point(shape.x, shape.y)} {{{shape.text.translate(_ESCAPES)}}};"


def _paint(shape: Box | Curve) -> str:
    uses = (("draw", shape.stroke), ("fill", shape.fill))
    return ", ".join(f"{use}={_colour(colour)}" for use, colour in uses if colour)


def _colour(code: str) -> str:
    red, green, blue = bytes.fromhex(code[1:7])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _point(x: float, y: float) -> str:
    return f"({number(x)},{number(y)})"
