"""An excerpt of a term's G−+ and G+−, drawn as in Figure 1 of the paper."""

from collections import Counter
from dataclasses import dataclass

from fcakg.drawing.diagram import Diagram, Node
from fcakg.drawing.drawable import Drawable, picture_methods
from fcakg.hypernymy.index import IsAIndex
from fcakg.hypernymy.links import Links

_ABOVE, _BELOW, _TERM = 1, 2, 3
#: Each neighbour brings along so many terms, chosen from so many of its most frequent.
_COMPANIONS, _CANDIDATES = 2, 12


@dataclass(frozen=True, eq=False, repr=False)
class Neighbourhood(Drawable):
    """The most frequent neighbours and a few of theirs. Arrows lead up to hypernyms."""

    _isa: IsAIndex
    _term: int
    _k: int

    def __repr__(self) -> str:
        return f"<Neighbourhood of {self._isa.terms[self._term]!r}>"

    def diagram(self) -> Diagram:
        """The picture, in no format yet.

        Returns:
            Its nodes and edges.

        >>> from fcakg import hypernymy
        >>> near = hypernymy.load("examples/hypernymy/pairs.tsv").neighbourhood("cobra")
        >>> near.diagram().caption
        'cobra: 3 of 3 hypernyms, 0 of 0 hyponyms'
        """
        up, down = self._isa.up, self._isa.down
        above, below = (links[self._term].strongest(self._k).ids.tolist() for links in (up, down))
        taken = {self._term, *above, *below}
        siblings = self._companions(above, down, taken)
        mates = self._companions(below, up, taken | {far for _, far in siblings})
        edges = [(upper, self._term) for upper in above] + siblings
        edges += [(self._term, lower) for lower in below] + [(far, near) for near, far in mates]

        tones = dict.fromkeys((end for edge in siblings for end in edge), _ABOVE)
        tones |= dict.fromkeys([*below, *(far for _, far in mates)], _BELOW)
        tones |= dict.fromkeys(above, _ABOVE) | {self._term: _TERM}
        position = {term: index for index, term in enumerate(tones)}
        name = self._isa.terms[self._term]
        legend = [(_ABOVE, "G−+: hypernyms and their hyponyms")] if above else []
        legend += [(_BELOW, "G+−: hyponyms and their hypernyms")] if below else []
        return Diagram(
            [self._node(term, tone) for term, tone in tones.items()],
            [(position[upper], position[lower]) for upper, lower in edges],
            caption=f"{name}: {len(above)} of {len(up[self._term].ids):,} hypernyms, "
            f"{len(below)} of {len(down[self._term].ids):,} hyponyms",
            arrows="up",
            legend=legend,
        )

    to_svg, to_png, to_pdf, to_dot, to_tikz = picture_methods(diagram)

    def _companions(self, near: list[int], back: Links, taken: set[int]) -> list[tuple[int, int]]:
        """Edges from the neighbours to further terms, first to those that join several of them."""
        offers = {
            one: [far for far in back[one].strongest(_CANDIDATES).ids.tolist() if far not in taken]
            for one in near
        }
        joins = Counter(far for offered in offers.values() for far in offered)
        ranked = (sorted(offered, key=lambda far: -joins[far]) for offered in offers.values())
        shown = dict.fromkeys(far for offered in ranked for far in offered[:_COMPANIONS])
        return [(one, far) for one in near for far in shown if far in offers[one]]

    def _node(self, term: int, tone: int) -> Node:
        name = self._isa.terms[term]
        counts = (len(links[term].ids) for links in (self._isa.up, self._isa.down))
        tooltip = "{}: {:,} hypernyms, {:,} hyponyms".format(name, *counts)
        return Node(name.replace("_", " "), tooltip=tooltip, tone=tone)
