import inspect
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pygraphviz
import pytest
import typst
from hypothesis import given
from hypothesis import strategies as st

from fcakg.drawing import layout, text
from fcakg.drawing.diagram import MOST_NODES, Diagram, Node
from fcakg.drawing.drawable import Drawable, picture_methods
from fcakg.errors import InputError, LimitError

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ['<b>&amp;"', "a\\", '\\"\\N\\l', "<x>", "∃r.⊤ ⊓ ⊥", "%$_^{", "語"]


def texts(svg, tag="text"):
    return [element.text for element in ElementTree.fromstring(svg).iter(SVG + tag)]


def fan(children):
    cards = [Node("9", ("∃member of.{European Union}",), "Austria, Malta", weight=0.3)] * children
    return Diagram([Node("27"), *cards], [(0, 1 + child) for child in range(children)])


@pytest.mark.parametrize("look", ["cards", "dots"])
def test_text_stays_text_in_svg(look):
    nodes = [Node("", (label,), tooltip=label + "\x00") for label in AWKWARD]
    svg = Diagram(nodes, [], caption="<script>\x1b", look=look).svg()
    assert texts(svg) == [*AWKWARD, "<script>"]
    assert texts(svg, "title") == [label + " " for label in AWKWARD]


def test_text_stays_text_in_dot():
    source = Diagram([Node(label) for label in AWKWARD], []).dot()
    drawn = pygraphviz.AGraph(string=source).draw(format="svg", prog="dot")
    assert sorted(texts(drawn)) == sorted(AWKWARD)


def test_text_stays_text_in_tikz():
    tikz = Diagram([Node("\\input{x} 5% ∃")], []).tikz()
    assert r"{\textbackslash{}input\{x\} 5\% $\exists$};" in tikz


@pytest.mark.parametrize("label", AWKWARD)
def test_awkward_text_does_not_swallow_what_follows_in_png(label):
    first, second = (Diagram([Node(label)], [], caption=caption).png() for caption in "ab")
    assert first != second


def test_many_children_make_one_column_and_no_edges_merge():
    picture = ElementTree.fromstring(fan(15).svg())
    places = [group.get("transform") for group in picture if group.get("class") == "node"]
    assert len({place.split()[0] for place in places[1:]}) == 1
    points = [point for path in picture.iter(SVG + "path") for point in path.get("d").split()]
    assert len(points) == len(set(points)) == 15 * 4


@given(
    st.lists(st.integers(10, 200), min_size=1, max_size=14),
    st.lists(st.tuples(st.integers(0, 13), st.integers(0, 13))),
)
def test_a_column_is_a_depth_and_each_edge_has_its_own_way(heights, pairs):
    edges = sorted({(a, b) for a, b in pairs if a < b < len(heights)})
    placed = layout.arrange([layout.Size(50, height) for height in heights], edges)
    for node in range(len(heights)):
        uppers = [placed.column[upper] for upper, lower in edges if lower == node]
        assert placed.column[node] == max(uppers, default=-1) + 1
    waypoints = [place for path in placed.paths for place in path[1:-1]]
    assert sorted(waypoints) == list(range(len(heights), len(placed.y)))
    heights += [0] * len(waypoints)
    for a, b in combinations(range(len(heights)), 2):
        if placed.column[a] == placed.column[b]:
            assert abs(placed.y[a] - placed.y[b]) > (heights[a] + heights[b]) / 2 + 5
    for y, height in zip(placed.y, heights, strict=True):
        assert height / 2 - 0.01 <= y <= placed.height - height / 2 + 0.01


def test_cycles_loops_and_repeated_edges():
    edges = [(0, 1), (1, 2), (2, 0), (1, 1), (0, 1)]
    svg = Diagram([Node(name) for name in "abc"], edges, arrows="up").svg()
    assert svg.count("<path") == 3 + 3


@given(st.text(max_size=80))
def test_wrapping_loses_nothing_and_fits(label):
    lines = text.wrap(label, 10, 60, 100)
    assert "".join("".join(lines).split()) == "".join(text.printable(label).split())
    assert all(text.width(line, 10) <= 60 + 11 for line in lines)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.svg", b"<svg"),
        ("a.PNG", b"\x89PNG"),
        ("a.pdf", b"%PDF"),
        ("a.dot", b"digraph"),
        ("a.tex", b"\\begin{tikzpicture}"),
    ],
)
def test_the_suffix_picks_the_format(name, start, tmp_path):
    for diagram in (Diagram([], []), fan(2)):
        diagram.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_every_process_draws_the_same_bytes_and_prints_nothing():
    script = (
        "from tests.drawing.test_diagram import fan; import hashlib; d = fan(9);"
        "print(hashlib.sha256(d.svg().encode() + d.png() + d.pdf()).hexdigest())"
    )
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        )
        for seed in "12"
    )
    assert (first.stdout, first.stderr) == (second.stdout, b"")


def test_a_large_picture_is_laid_out_without_graphviz(monkeypatch):
    monkeypatch.delattr(layout, "_aligned")
    edges = [(low & ~(1 << bit), low) for low in range(256) for bit in range(8) if low >> bit & 1]
    placed = layout.arrange([layout.Size(10, 10)] * 256, edges)
    assert len({(round(y / 10), at) for y, at in zip(placed.y, placed.column, strict=True)}) == 256


def test_a_machine_without_fonts_draws_letters_and_symbols(monkeypatch):
    monkeypatch.setattr(typst, "compile", partial(typst.compile, ignore_system_fonts=True))
    signs = "im∃∀⊓⊔⊑⊤⊥"
    assert len({Diagram([Node("", (f"a {sign} b",))], []).png() for sign in signs}) == len(signs)


@pytest.mark.parametrize("form", ["svg", "dot", "tikz"])
@pytest.mark.parametrize(
    "long", ["word " * 20_000, "\u200d" * 100_000, "a\n" * 50_000], ids=range(3)
)
def test_long_text_is_cut_short(form, long):
    diagram = Diagram([Node(long, (long,), long, long)], [], long, legend=[(1, long)])
    assert len(getattr(diagram, form)()) < 20_000


def test_refusals(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.svg"):
        fan(1).save(tmp_path / "a.bmp")
    with pytest.raises(LimitError, match="summary"):
        fan(MOST_NODES).svg()


def test_drawable_returns_or_writes(tmp_path):
    class Fan(Drawable):
        def diagram(self, children=1):
            """A fan.

            Args:
                children: How many
                    there are.

            >>> fan = Fan()
            >>> len(fan.diagram(children=2).nodes)
            3
            """
            return fan(children)

        to_svg, to_png, to_pdf, to_dot, to_tikz = picture_methods(diagram)

    assert list(inspect.signature(Fan().to_png).parameters) == ["path", "children"]
    assert "write.\n    children: How many\n        there are.\n" in Fan.to_png.__doc__
    assert Fan.to_png.__doc__.endswith('Fan()\n>>> fan.to_png("picture.png", children=2)\n')
    assert Fan().to_svg(tmp_path / "a.svg", children=3) is None
    assert (tmp_path / "a.svg").read_text("utf-8") == Fan().to_svg(children=3) == fan(3).svg()
    assert Fan()._repr_svg_() == fan(1).svg()


def chain(length):
    edges = [(0, length - 1), *pairwise(range(length))]
    return Diagram([Node(str(at)) for at in range(length)], edges)


def test_a_very_long_picture():
    assert chain(400).pdf().startswith(b"%PDF")


def test_a_picture_too_long_for_tex_is_refused():
    with pytest.raises(LimitError, match="TeX draws up to 16,000 points"):
        chain(400).tikz()


def test_tex_joins_no_signs():
    tikz = Diagram([Node("a--b ''c'' ?`")], []).tikz()
    assert r"{a-\/-b '\/'c'\/' ?\textasciigrave{}};" in tikz


def test_marks_take_no_room_and_nothing_reverses_a_line():
    assert text.width("กิ\u200d", 10) == text.width("ก", 10)
    assert texts(Diagram([Node("a\u202ebc")], []).svg()) == ["a bc"]


def test_painting_on_threads_leaves_standard_error_open(capfd):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: fan(3).png(), range(16)))) == 1
    os.write(2, b"heard")
    assert capfd.readouterr().err == "heard"
