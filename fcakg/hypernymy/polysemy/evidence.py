"""What our model knows of a term: its place in the graph, its spelling, and its vectors.

Nothing here comes from a sense inventory.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids
from fcakg.embeddings import Embedder, Vectors, WordVectors, cosine, units
from fcakg.hypernymy.index import IsAIndex
from fcakg.hypernymy.links import Links
from fcakg.hypernymy.polysemy.english import word_counts
from fcakg.hypernymy.textual import add_rows, neighbour_vectors
from fcakg.hypernymy.topology import topology

_ENDING_BUCKETS = 256
_RELATIVES = 8
#: So many relatives are counted. One with a greater cosine has a related meaning too.
_KIN, _AKIN = 4, 0.6
_COMMON_WORDS, _NEAREST_WORDS = 60_000, 50
_ROWS_AT_ONCE = 256

Columns = list[NDArray[Any]]


def weights(sources: int) -> list[float]:
    """How much each view counts: measures, endings, own and hypernyms' vectors, word counts."""
    return [2.0, 0.3, *[1.0, 0.4] * sources, 2 / sources]


def views(
    isa: IsAIndex, terms: Sequence[str], sources: Sequence[Embedder], counted: bool = True
) -> list[Vectors]:
    """Matrices with a row for each term. NaN is what a source does not know.

    A term that the graph lacks has no neighbours. A model of version 1 has no `counted` view.
    """
    found = isa.find_all(terms)
    present = found >= 0
    ids = found[present]

    def spread(values: NDArray[Any]) -> Vectors:
        rows = np.zeros((len(terms), values.shape[1]), np.float32)
        rows[present] = values
        return rows

    texts = [" ".join(term.lower().replace("_", " ").split()) for term in terms]
    measures = [spread(np.column_stack(_structure(isa, ids))), _spelling(texts)]
    measures.append(np.array([_compounds(isa, text) for text in texts]))
    vectors = []
    for source in sources:
        own = source.embed(texts).vectors
        above, upward = _surroundings(isa, isa.up, ids, own[present], source)
        _, downward = _surroundings(isa, isa.down, ids, own[present], source)
        measures += [spread(upward), spread(downward), *_usage(texts, own, source)]
        vectors += [own, spread(above)]
    counts = [_counts(texts, own, sources[-1])] if counted else []
    return [np.column_stack(measures).astype(np.float32), _endings(texts), *vectors, *counts]


def _structure(isa: IsAIndex, ids: Ids) -> Columns:
    """The six topological features, and how the frequency spreads over each side's edges."""
    columns: Columns = [np.log1p(topology(isa.up, isa.down, ids))]
    for links in (isa.up, isa.down):
        owners, neighbours, frequencies = links.gather(ids)
        degrees, totals = links.degrees(ids), links.totals(ids)
        shares = np.maximum(frequencies, 1) / np.maximum(totals[owners], 1)
        largest = np.zeros(len(ids))
        np.maximum.at(largest, owners, shares)
        entropy = -np.bincount(owners, shares * np.log(shares), len(ids))
        breadth = np.bincount(owners, np.log1p(isa.down.degrees(neighbours)), len(ids))
        columns += [np.log1p(degrees), np.log1p(totals), entropy, largest]
        columns.append(breadth / np.maximum(degrees, 1))
    return [*columns, np.log1p(isa.totals(ids))]


def _compounds(isa: IsAIndex, text: str) -> list[float]:
    """How many terms of the graph go on from this one, and whether it is a kind of its head."""
    spellings = {text, text.replace(" ", "_")}
    longer, phrases = (
        sum(len(isa.terms.starting_with(start + end)) for start in spellings for end in ends)
        for ends in ([""], " _")
    )
    return [np.log1p(longer), np.log1p(phrases), isa.frequency(text, text.split(" ")[-1]) > 0]


def _spelling(texts: list[str]) -> Vectors:
    counts = [(len(t), t.count(" "), t.count("-"), sum(map(t.count, "aeiouy"))) for t in texts]
    return np.array(counts, np.float32)


def _endings(texts: list[str]) -> Vectors:
    """The last one to four letters, hashed: -tion and -ness tend to several senses, -itis not."""
    rows = np.zeros((len(texts), _ENDING_BUCKETS), np.float32)
    for row, text in zip(rows, texts, strict=True):
        for length in range(1, 5):
            row[zlib.crc32(text[-length:].encode(errors="replace")) % _ENDING_BUCKETS] += 1
    return rows


def _surroundings(
    isa: IsAIndex, links: Links, ids: Ids, own: Vectors, source: Embedder
) -> tuple[Vectors, Vectors]:
    """The neighbours' mean direction; how far they agree, and how near they and the nearest are."""
    owners, neighbours, frequencies = links.gather(ids)
    trust = np.log1p(frequencies).astype(np.float32)
    mean, nearest = np.zeros_like(own), np.zeros(len(ids), np.float32)
    for positions, vectors in neighbour_vectors(isa.terms, neighbours, source):
        add_rows(mean, owners[positions], np.multiply(units(vectors), trust[positions, None]))
        np.fmax.at(nearest, owners[positions], cosine(own[owners[positions]], vectors))
    mean /= np.maximum(np.bincount(owners, trust, len(ids)), 1e-9)[:, None]
    agreement = np.linalg.norm(mean, axis=1)
    return mean, np.column_stack([agreement, np.nan_to_num(cosine(own, mean)), nearest])


def _usage(texts: list[str], own: Vectors, source: Embedder) -> Columns:
    """How common the term and its words are; with word vectors, also its other forms."""
    first, last = ([text.split(" ")[end] for text in texts] for end in (0, -1))
    columns: Columns = [np.log(source.ranks(words)) for words in (texts, first, last)]
    if not isinstance(source, WordVectors):
        return columns
    columns.append(np.linalg.norm(own, axis=1))
    for forms in zip(*map(_inflected, texts), strict=True):
        likeness = np.nan_to_num(cosine(own, source.embed(forms).vectors))
        columns += [np.log(source.ranks(forms)), likeness]
    columns += [np.log(source.ranks(t.replace(" ", joint) for t in texts)) for joint in ("-", "")]
    columns.append(np.nan_to_num(cosine(source.embed(first).vectors, source.embed(last).vectors)))
    return columns + _family(texts, own, source) + _vicinity(own, source)


def _inflected(text: str) -> list[str]:
    """English plural and verb forms. They need only be right for most words."""
    plural = text + ("es" if text.endswith(("s", "x", "h")) else "s")
    stem = text.removesuffix("e")
    return [text[:-1] + "ies" if text.endswith("y") else plural, stem + "ed", stem + "ing"]


def _stem(text: str) -> str:
    return text[: max(4, len(text) * 3 // 5)]


def _counts(texts: list[str], own: Vectors, source: Embedder) -> Vectors:
    """How common a term is in English, and how common and near its forms and relatives are."""
    english, rows, forms, relatives = word_counts(), [], [], []
    for text in texts:
        words, stem, inflected = text.split(" "), text.removesuffix("e"), _inflected(text)
        asked = [text, words[0], words[-1], "".join(words), *inflected, text.removesuffix("s")]
        asked += [stem + "er", stem + "y", *(text + end for end in ("'s", "ly", "al"))]
        counts = [*map(english.zipf, asked), english.zipf(f"{text}{text[-1:]}ed")]
        sizes = [len(english.starting_with(text[:end])) for end in (None, max(3, len(text) - 2))]
        rows.append([*counts, english.zipf(inflected[0]) - counts[0], *np.log1p(sizes)])
        forms += [form if form in english.frequencies else "" for form in inflected]
        relatives += english.relatives(text, _stem(text), _KIN)

    def likeness(words: list[str]) -> Vectors:
        vectors = source.embed(words).vectors.reshape(len(texts), -1, source.dimensions)
        return np.nan_to_num(cosine(vectors, own[:, None]))

    near, common = likeness(relatives), np.reshape(list(map(english.zipf, relatives)), (-1, _KIN))
    columns: Columns = [np.array(rows), likeness(forms), common[:, 0], near[:, 0]]
    columns += [near.max(axis=1), near.mean(axis=1), (common * (near > _AKIN)).max(axis=1)]
    return np.column_stack(columns).astype(np.float32)


def _family(texts: list[str], own: Vectors, source: WordVectors) -> Columns:
    """How common and how near the most frequent words with the same stem are."""
    words = []
    for text in texts:
        alike = source.starting_with(_stem(text), _RELATIVES + 1)
        words += ([word for word in alike if word != text] + [""] * _RELATIVES)[:_RELATIVES]
    vectors = source.embed(words).vectors.reshape(len(texts), _RELATIVES, -1)
    likeness = cosine(vectors, own[:, None])
    count, likeness = (~np.isnan(likeness)).sum(axis=1), np.nan_to_num(likeness)
    rarity = np.log(source.ranks(words[::_RELATIVES]))
    starts = [(text, text + "-", text[: max(3, len(text) - 2)]) for text in texts]
    sizes = np.log1p([list(map(source.count_starting_with, three)) for three in starts])
    mean = likeness.sum(axis=1) / count.clip(1)
    return [sizes, rarity, count, likeness[:, 0], likeness.max(axis=1), mean]


def _vicinity(own: Vectors, source: WordVectors) -> Columns:
    """How near, how alike and how common the nearest words are: a word of one sense has company."""
    common = source.most_frequent(_COMMON_WORDS)
    lengths, common = np.linalg.norm(common, axis=1), units(common)
    wanted = min(_NEAREST_WORDS + 1, len(common))
    parts = []
    for some in np.array_split(units(np.nan_to_num(own)), -(-len(own) // _ROWS_AT_ONCE)):
        likeness = some @ common.T
        near = np.argpartition(likeness, -wanted, axis=1)[:, -wanted:]
        order = np.argsort(-np.take_along_axis(likeness, near, axis=1), axis=1, kind="stable")
        # The nearest of all is the word itself, if it is common.
        near = np.take_along_axis(near, order, axis=1)[:, wanted > 1 :]
        nearness = np.take_along_axis(likeness, near, axis=1)
        columns = [nearness[:, 0], nearness[:, :10].mean(axis=1), nearness[:, -1]]
        for words in (near[:, :10], near):
            columns += [np.linalg.norm(common[words].mean(axis=1), axis=1), np.log1p(words).mean(1)]
        columns += [lengths[near].mean(axis=1), likeness.mean(axis=1), likeness.std(axis=1)]
        parts.append(np.column_stack(columns))
    return [np.where(np.isnan(own[:, :1]), np.nan, np.vstack(parts))]
