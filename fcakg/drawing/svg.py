"""Scenes as SVG."""

from html import escape

from fcakg.core.text import cut_short
from fcakg.drawing.shapes import WHITE, Box, Curve, Scene, Shape, number
from fcakg.drawing.text import FONTS, printable

_LONGEST_TOOLTIP = 6_000


def svg(scene: Scene) -> str:
    """A document that can also stand inside a web page: it has no ids and no style sheet."""
    width, height = number(scene.width), number(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="{", ".join(FONTS)}" stroke-width="0.8"'
        ' role="img" style="max-width:100%;height:auto">',
        f'<rect width="{width}" height="{height}" fill="{WHITE}"/>',
    ]
    for group in scene.groups:
        place = f"translate({number(group.x)} {number(group.y)})"
        parts.append(f'<g class="{group.kind}" transform="{place}">')
        if group.tooltip:
            lines = cut_short(group.tooltip, _LONGEST_TOOLTIP).splitlines()
            tooltip = "\n".join(map(printable, lines))
            parts.append(f"<title>{escape(tooltip)}</title>")
        parts += [*map(_element, group.shapes), "</g>"]
    return "\n".join([*parts, "</svg>", ""])


def _element(shape: Shape) -> str:
    if isinstance(shape, Box):
        opacity = f' fill-opacity="{int(shape.fill[7:], 16) / 255:.2f}"' if shape.fill[7:] else ""
        return (
            f'<rect x="{number(shape.left)}" y="{number(shape.top)}" width="{number(shape.width)}"'
            f' height="{number(shape.height)}" rx="{number(shape.radius)}"'
            f' fill="{shape.fill[:7]}"{opacity} stroke="{shape.stroke or "none"}"/>'
        )
    if isinstance(shape, Curve):
        start, *rest = (f"{number(x)},{number(y)}" for x, y in shape.points)
        paint = f'fill="{shape.fill or "none"}" stroke="{shape.stroke}"'
        return f'<path d="M{start} C{" ".join(rest)}" {paint}/>'
    style = ' font-weight="bold"' * shape.bold + ' font-style="italic"' * shape.italic
    return (
        f'<text x="{number(shape.x)}" y="{number(shape.y)}" font-size="{shape.size}"'
        f' text-anchor="{shape.anchor}" fill="{shape.colour}"{style}>{escape(shape.text)}</text>'
    )
