"""What an explorer shows, as plain values, and the file that they make.

A cluster is stored as a list of attributes, and only attributes store their entities. That keeps
the file small, and lets the page work out what any entities share. The data travels compressed in
base64, so no name is ever read as markup.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from html import escape
from importlib import resources
from string import Template
from typing import Any, Literal

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.text import cut_short
from fcakg.drawing.explorer.report import Report
from fcakg.drawing.text import printable

_STYLES = ("page", "search", "report", "map", "panel")
#: They make one script, in this order.
_SCRIPTS = (
    *("dom", "saving", "sets", "finder", "model", "address", "layout", "camera", "map", "lines"),
    *("report", "lists", "contrast", "panel", "search", "main"),
)
#: The columns are most of a large file, and higher levels take twice the time for a tenth less.
_COMPRESSION = 4
#: In characters. Descriptions are there to be copied, so only the most extreme are cut.
LONGEST_NAME = 500
LONGEST_DESCRIPTION = 20_000


@dataclass(frozen=True)
class Entities:
    """The entities that the page names, the best known first, and their places among `total`."""

    total: int
    positions: Ids
    names: Sequence[str]
    iris: Sequence[str] = ()


@dataclass(frozen=True)
class Attributes:
    """For each attribute, its name in each notation and its column over all the entities.

    `complete` says that their intersections are all the clusters that there are. Lists put those
    of lower `ranks` first, and the search also knows each by the `identifiers` in it.
    """

    names: Mapping[str, Sequence[str]]
    columns: Bits
    complete: bool
    ranks: Sequence[int] = ()
    identifiers: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Clusters:
    """The clusters on the page, largest first. Each is the intersection of its `attributes`.

    `indices` are positions in the result, `edges` the covers as (parent, child), and `summary` the
    clusters to open on. Without `descriptions`, the attributes describe a cluster.
    """

    sizes: Sequence[int]
    indices: Sequence[int | None]
    attributes: Sequence[Sequence[int]]
    edges: Sequence[Sequence[int]]
    summary: Sequence[int]
    descriptions: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Wording:
    """What the page says. `nouns` are its words for "cluster", "entity", "member" and "fact".

    `holds` says how much of the whole is there. `remarks` stand under a notation, above the
    "facts" to pick from, or above a list of facts that is "complete".
    """

    title: str
    status: str
    holds: str
    variable: str
    nouns: Mapping[str, tuple[str, str]]
    remarks: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Lines:
    """The line diagram as SVG, its file of positions, and the points in one unit of those."""

    picture: str
    positions: Mapping[str, Any]
    unit: float


@dataclass(frozen=True)
class Page:
    """An explorer. `exact` is about the result, `whole` about the page's share of it."""

    wording: Wording
    entities: Entities
    attributes: Attributes
    clusters: Clusters
    exact: bool
    whole: bool
    opening: Literal["report", "map", "diagram"] = "map"
    report: Report | None = None
    diagram: Lines | None = None

    def html(self) -> str:
        """The file. Its content security policy lets it run its one script and load nothing."""
        script = "\n".join(_source(f"{name}.js") for name in _SCRIPTS)
        first, kinds = bits.distinct(self.attributes.columns)
        return Template(_source("page.html")).substitute(
            title=escape(printable(self.wording.title)),
            status=escape(self.wording.status),
            holds=escape(self.wording.holds),
            style="\n".join(_source(f"{name}.css") for name in _STYLES),
            script=script,
            digest=b64encode(sha256(script.encode()).digest()).decode(),
            data=_packed(json.dumps(self._data(kinds), separators=(",", ":")).encode()),
            columns=_packed(self._named(self.attributes.columns[first]).astype("<u8").tobytes()),
        )

    def _data(self, kinds: Ids) -> dict[str, Any]:
        entities, attributes = self.entities, self.attributes
        descriptions = {
            notation: _short(texts, LONGEST_DESCRIPTION)
            for notation, texts in self.clusters.descriptions.items()
        }
        return {
            "wording": vars(self.wording),
            "exact": self.exact,
            "whole": self.whole,
            "opening": self.opening,
            "report": self.report and asdict(self.report),
            "diagram": self.diagram and vars(self.diagram),
            "entities": {
                "total": entities.total,
                "names": _short(entities.names, LONGEST_NAME),
                "iris": _short(entities.iris, LONGEST_DESCRIPTION),
            },
            "attributes": {
                "names": {
                    key: _short(names, LONGEST_NAME) for key, names in attributes.names.items()
                },
                "columns": kinds.tolist(),
                "sizes": bits.count(attributes.columns).tolist(),
                "ranks": attributes.ranks,
                "identifiers": [_short(own, LONGEST_DESCRIPTION) for own in attributes.identifiers],
                "complete": attributes.complete,
            },
            "clusters": vars(self.clusters) | {"descriptions": descriptions},
        }

    def _named(self, columns: Bits) -> Bits:
        """The columns over the named entities only, in their order."""
        rows = bits.transpose(columns, self.entities.total)[self.entities.positions]
        return bits.transpose(rows, len(columns))


def _short(texts: Sequence[str], most: int) -> list[str]:
    return [text and cut_short(text, most) for text in texts]


def _source(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _packed(content: bytes) -> str:
    return b64encode(zlib.compress(content, _COMPRESSION)).decode()
