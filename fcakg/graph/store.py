"""The store: a graph's arrays in one file that needs no parsing. See docs/formats.md."""

import codecs
import json
import mmap
import struct
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from operator import attrgetter
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fcakg.core import parallel
from fcakg.core.files import FilePath, replacing, suffix
from fcakg.errors import OutputError
from fcakg.graph.adjacency import Adjacency, Edges
from fcakg.graph.index import Index, Vocabulary
from fcakg.graph.readers.source import Source
from fcakg.graph.rows import TermRows
from fcakg.graph.terms import Strings, Terms, Texts

MAGIC = b"\x89FCAKG\r\n"
SUFFIX = ".fcakg"
VERSION = 2
#: A store up to this size is read whole, so that its file is free to be replaced.
MOST_READ_BYTES = 1 << 27

#: The magic, the version, and the header's CRC-32 and length.
_PREAMBLE = struct.Struct("<8sIIQ")
_ALIGNMENT = 64
_TEXT_BYTES = 1 << 20
_WAY_OUT = "save it again from its sources"

_STRINGS = {"text": "|u1", "offsets": "<i8"}
_EDGES = {"offsets": "<i8", "sources": "<i4", "targets": "<i4", "weights": "<i8"}
_ADJACENCY = {"offsets": "<i8", "targets": "<i4"}
_ROWS = {"rows": "<i4"}
#: What is stored: each part's name, where an `Index` has it, and its arrays with their types.
_PARTS = {
    "entities": ("entities", _STRINGS),
    "literals": ("literals", _STRINGS),
    "roles": ("roles", _STRINGS),
    "classes": ("classes", _STRINGS),
    "forward": ("forward", _EDGES),
    "backward": ("backward", _EDGES),
    "types": ("types", _ADJACENCY),
    "superclasses": ("superclasses", _ADJACENCY),
    "superroles": ("superroles", _ADJACENCY),
    "labels.terms": ("labels.terms", _STRINGS),
    "labels.texts": ("labels.texts", _STRINGS),
    "descriptions.terms": ("descriptions.terms", _STRINGS),
    "descriptions.texts": ("descriptions.texts", _STRINGS),
    "qualifiers.terms": ("qualifier_rows.terms", _STRINGS),
    "qualifiers": ("qualifier_rows", _ROWS),
    "aliases.terms": ("aliases.terms", _STRINGS),
    "aliases": ("aliases", _ROWS),
    "axioms.terms": ("axioms.terms", _STRINGS),
    "axioms": ("axioms", _ROWS),
}
_ARRAYS = {f"{part}.{name}": kind for part in _PARTS for name, kind in _PARTS[part][1].items()}
#: The keys of the header's vocabulary, each with its field of `Vocabulary` and its type.
_WORDS: dict[str, tuple[str, type]] = {
    "types": ("types", tuple),
    "subclasses": ("subclasses", tuple),
    "equivalences": ("equivalences", tuple),
    "structural": ("structural", tuple),
    "prefixes": ("prefixes", dict),
    "labels": ("labels", tuple),
    "ontologies": ("ontologies", tuple),
    "reified": ("reified", bool),
    "kept": ("kept", tuple),
    "relative": ("relative", bool),
    "units": ("units", dict),
    "language": ("language", tuple),
    "inference": ("inference", str),
}
#: The parts that version 1 lacks. It also lacks the keys after `prefixes`.
_SINCE_2 = ("aliases", "axioms")

Arrays = dict[str, NDArray[Any]]


def is_store(source: Source) -> bool:
    return source.head.startswith(MAGIC) or suffix(source.path) == SUFFIX


def save(graph: Index, path: FilePath) -> None:
    """Write a store atomically. The same graph gives the same bytes."""
    graph.verify()
    arrays = {
        f"{part}.{name}": np.ascontiguousarray(attrgetter(f"{place}.{name}")(graph), kind).ravel()
        for part, (place, own) in _PARTS.items()
        for name, kind in own.items()
    }
    entries, offset = {}, 0
    for (name, array), checksum in zip(arrays.items(), _checksums(arrays), strict=True):
        entries[name] = {"offset": offset, "length": len(array), "crc32": checksum}
        offset += array.nbytes + -array.nbytes % _ALIGNMENT
    notes = graph.stored_notes + graph.notes
    words = {key: getattr(graph.vocabulary, name) for key, (name, _) in _WORDS.items()}
    header = json.dumps({"arrays": entries, "vocabulary": words, "notes": notes}).encode()
    header += b" " * (-(_PREAMBLE.size + len(header)) % _ALIGNMENT)
    with replacing(path) as scratch:
        _check_target(Path(path))
        with scratch.open("wb") as written:
            written.write(_PREAMBLE.pack(MAGIC, VERSION, zlib.crc32(header), len(header)) + header)
            for array in arrays.values():
                written.write(array.data)
                written.write(bytes(-array.nbytes % _ALIGNMENT))


def _check_target(path: Path) -> None:
    if suffix(path) != path.suffix.lower():
        raise OutputError(f"{path}: a store is mapped, so not compressed; name it NAME{SUFFIX}")
    if path.is_file() and suffix(path) != SUFFIX:
        with path.open("rb") as old:
            if old.read(len(MAGIC)) not in (MAGIC, b""):
                raise OutputError(f"{path}: exists and is not a store; name the store NAME{SUFFIX}")


def open_store(source: Source) -> Index:
    """The graph in a store, after checking that all of it is intact, unless told not to."""
    if len(source.head) < _PREAMBLE.size or not source.head.startswith(MAGIC):
        raise source.error(f"not a store, or a damaged one; {_WAY_OUT}")
    _, version, checksum, size = _PREAMBLE.unpack_from(source.head)
    if version > VERSION:
        raise source.error(
            f"a store of version {version}, and this fcakg reads up to {VERSION}; upgrade fcakg"
        )
    content = _content(source)
    with _suspecting(source):
        header = content[_PREAMBLE.size : _PREAMBLE.size + size]
        _expect(version > 0 and zlib.crc32(header) == checksum, "its header is not whole")
        described = json.loads(bytes(header))
        arrays = _arrays(content[_PREAMBLE.size + size :], described["arrays"], version)
        graph = _graph(arrays, described)
        _check_lengths(graph)

    def check() -> None:
        with _suspecting(source):
            found = dict(zip(arrays, _checksums(arrays), strict=True))
            for name, entry in described["arrays"].items():
                _expect(found[name] == entry["crc32"], f"{name} fails its checksum")
            _check_parts(arrays)
            _check_ids(graph)

    graph.checks.append(check)
    if source.options.verify:
        graph.verify()
    return graph


@contextmanager
def _suspecting(source: Source) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise source.error(f"the store is damaged: {error}; {_WAY_OUT}") from error


def _content(source: Source) -> memoryview:
    with source.open() as raw:
        if suffix(source.path) != Path(source.path).suffix.lower():
            return memoryview(bytearray(raw.read()))
        if (size := Path(source.path).stat().st_size) <= MOST_READ_BYTES:
            content = np.empty(size, np.uint8).data
            return content[: cast(BufferedReader, raw).readinto(content)]
        # Copy on write: Numba would compile each kernel a second time for read-only arrays.
        return memoryview(mmap.mmap(raw.fileno(), 0, access=mmap.ACCESS_COPY))


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _checksums(arrays: Arrays) -> list[int]:
    return list(parallel.each(lambda _, array: zlib.crc32(array.data), None, arrays.values()))


def _arrays(body: memoryview, entries: dict[str, dict[str, int]], version: int) -> Arrays:
    arrays = {}
    for name, kind in _ARRAYS.items():
        if version == 1 and name.startswith(_SINCE_2):
            arrays[name] = np.zeros(int(name.endswith("offsets")), kind)
            continue
        offset, length = entries[name]["offset"], entries[name]["length"]
        _expect(min(offset, length) >= 0, f"{name} is out of place")
        _expect(offset + length * np.dtype(kind).itemsize <= len(body), "it is cut short")
        _expect(offset % _ALIGNMENT == 0, f"{name} is out of place")
        arrays[name] = np.frombuffer(body, kind, length, offset)
    return arrays


def _graph(arrays: Arrays, described: dict[str, Any]) -> Index:
    def part(kind: Any, name: str) -> Any:
        return kind(**{array: arrays[f"{name}.{array}"] for array in _PARTS[name][1]})

    def texts(name: str) -> Texts:
        return Texts(part(Terms, f"{name}.terms"), part(Strings, f"{name}.texts"))

    def rows(name: str, width: int) -> TermRows:
        return TermRows(part(Terms, f"{name}.terms"), arrays[f"{name}.rows"].reshape(-1, width))

    words = {
        _WORDS[key][0]: _WORDS[key][1](value) for key, value in described["vocabulary"].items()
    }
    return Index(
        **{name: part(Terms, name) for name in ["entities", "literals", "roles", "classes"]},
        **{name: part(Edges, name) for name in ["forward", "backward"]},
        **{name: part(Adjacency, name) for name in ["types", "superclasses", "superroles"]},
        labels=texts("labels"),
        descriptions=texts("descriptions"),
        vocabulary=Vocabulary(**words),
        stored_notes=tuple(described["notes"]),
        qualifier_rows=rows("qualifiers", 5),
        aliases=rows("aliases", 3),
        axioms=rows("axioms", 3),
    )


def _check_lengths(graph: Index) -> None:
    entities, roles, classes = len(graph.entities), len(graph.roles), len(graph.classes)
    edges = len(graph.forward.sources)
    sizes = [
        {roles, len(graph.forward.offsets) - 1, len(graph.backward.offsets) - 1},
        {edges, *(len(side.targets) for side in [graph.forward, graph.backward])},
        {edges, *(len(side.weights) or edges for side in [graph.forward, graph.backward])},
        {edges, len(graph.backward.sources)},
        {entities, len(graph.types)},
        {classes, len(graph.superclasses)},
        {roles, len(graph.superroles)},
        {len(graph.labels.terms), len(graph.labels.texts)},
        {len(graph.descriptions.terms), len(graph.descriptions.texts)},
    ]
    _expect(all(len(size) == 1 for size in sizes), "its arrays disagree in length")


def _check_parts(arrays: Arrays) -> None:
    for part, (_, own) in _PARTS.items():
        if "offsets" in own:
            offsets = arrays[f"{part}.offsets"]
            last = len(arrays[f"{part}.text" if "text" in own else f"{part}.targets"])
            ascending = (offsets[1:] >= offsets[:-1]).all()
            _expect(ascending and (offsets[0], offsets[-1]) == (0, last), f"{part} has bad offsets")
        if "text" in own and (text := arrays[f"{part}.text"]).max(initial=0) >= 0x80:
            _expect((text[offsets[offsets < last]] >> 6 != 0b10).all(), f"{part} splits a letter")
            pieces = (text[at : at + _TEXT_BYTES].tobytes() for at in range(0, last, _TEXT_BYTES))
            deque(codecs.iterdecode(pieces, "utf-8"), maxlen=0)


def _check_ids(graph: Index) -> None:
    """Kernels index without bounds checks, so a checksum alone is not enough to trust an id."""
    entities, roles, classes = len(graph.entities), len(graph.roles), len(graph.classes)
    for ids, count in [
        (graph.forward.sources, entities),
        (graph.forward.targets, graph.node_count),
        (graph.backward.sources, graph.node_count),
        (graph.backward.targets, entities),
        (graph.types.targets, classes),
        (graph.superclasses.targets, classes),
        (graph.superroles.targets, roles),
        *((it.rows, len(it.terms)) for it in [graph.qualifier_rows, graph.aliases, graph.axioms]),
    ]:
        _expect(not ids.size or ids.view(np.uint32).max() < count, "an id is out of range")
