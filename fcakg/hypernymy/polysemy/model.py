"""A trained polysemy model, and its file: NumPy arrays in a zip archive, with no pickle."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fcakg import embeddings as vectors
from fcakg.core import files, progress
from fcakg.core.files import FilePath
from fcakg.embeddings import DEFAULT_MODEL, Embedder, Source, Vectors
from fcakg.errors import InputError
from fcakg.hypernymy.isa import IsAGraph
from fcakg.hypernymy.polysemy import evidence
from fcakg.hypernymy.polysemy.english import SPACY, SpacyVectors
from fcakg.hypernymy.polysemy.ridge import Ridge, View, check_size
from fcakg.hypernymy.polysemy.truth import GroundTruth

#: A model of this version needs `evidence.views` exactly as it is. Version 1 lacks the last.
VERSION = 2
_TERMS_AT_ONCE = 20_000
_PROBES = 16
_MALFORMED = (ValueError, TypeError, LookupError, OSError, EOFError, RuntimeError, MemoryError)

Sources = Source | Sequence[Source]


@dataclass(frozen=True, eq=False, repr=False)
class PolysemyModel:
    """Tells how likely any term is to have several senses. `train` makes one.

    Attributes:
        sources: The embeddings that it reads terms with.
    """

    _ridge: Ridge
    sources: Sequence[Embedder]
    #: Some training terms, whose vectors show whether a source is still the same.
    _probes: Sequence[str]
    _version: int = VERSION

    def __repr__(self) -> str:
        return f"<PolysemyModel: trained on {len(self._ridge.coefficients):,} terms>"

    def score(self, isa: IsAGraph, terms: Iterable[str] | str) -> Vectors:
        """How likely each term is to have several senses.

        Args:
            isa: The graph.
            terms: Any terms. One that the graph lacks is scored as one without neighbours.

        Returns:
            The probabilities, supposing that half of all terms are polysemous.

        >>> from fcakg import hypernymy
        >>> from fcakg.hypernymy import polysemy
        >>> isa = hypernymy.load("examples/hypernymy/pairs.tsv")
        >>> truth = polysemy.ground_truth(isa, "examples/hypernymy/polysemous.txt")
        >>> model = polysemy.train(isa, truth, "examples/vectors.txt")
        >>> bass, trout = model.score(isa, ["bass", "trout"])
        >>> print(bass > trout)
        True
        """
        names = [terms] if isinstance(terms, str) else list(terms)
        scores = np.zeros(len(names), np.float32)
        for start in progress.track(range(0, len(names), _TERMS_AT_ONCE), "Scoring batches"):
            some = slice(start, start + _TERMS_AT_ONCE)
            views = evidence.views(isa._index, names[some], self.sources, self._version > 1)
            scores[some] = self._ridge.probabilities(views)
        return scores

    def save(self, path: FilePath) -> None:
        """Write the model. It names its embeddings, and does not hold them.

        Args:
            path: The file to write.

        >>> from fcakg import hypernymy
        >>> from fcakg.hypernymy import polysemy
        >>> isa = hypernymy.load("examples/hypernymy/pairs.tsv")
        >>> truth = polysemy.ground_truth(isa, "examples/hypernymy/polysemous.txt")
        >>> model = polysemy.train(isa, truth, "examples/vectors.txt")
        >>> model.save("model.npz")
        """
        arrays = {
            "fcakg_polysemy": np.array(self._version),
            "sources": np.array([source.name for source in self.sources]),
            "probes": np.array(self._probes),
            "probe_vectors": _probed(self.sources, self._probes),
            "weights": np.array(self._ridge.weights),
            "coefficients": self._ridge.coefficients,
            "bias": np.array(self._ridge.bias),
        }
        for n, view in enumerate(self._ridge.views):
            arrays[f"mean_{n}"], arrays[f"scale_{n}"] = view.mean, view.scale
            arrays[f"support_{n}"] = view.support
        with files.writing(path) as raw:
            np.savez(raw, allow_pickle=False, **arrays)


def opened(sources: Sources) -> list[Embedder]:
    """One source of vectors or several, ready for use."""
    if isinstance(sources, str) or not isinstance(sources, Sequence):
        sources = [sources]
    if not sources:
        raise InputError("give at least one source of embeddings")
    return [SpacyVectors() if source == SPACY else vectors.load(source) for source in sources]


def train(isa: IsAGraph, truth: GroundTruth, embeddings: Sources = DEFAULT_MODEL) -> PolysemyModel:
    """Learn from all of the ground truth.

    Args:
        isa: The graph.
        truth: The labelled terms.
        embeddings: One source or several. "en_core_web_lg" and then the default do best.

    Returns:
        The model.

    >>> from fcakg import hypernymy
    >>> from fcakg.hypernymy import polysemy
    >>> isa = hypernymy.load("examples/hypernymy/pairs.tsv")
    >>> truth = polysemy.ground_truth(isa, "examples/hypernymy/polysemous.txt")
    >>> polysemy.train(isa, truth, "examples/vectors.txt")
    <PolysemyModel: trained on 20 terms>
    """
    check_size(len(truth))
    sources = opened(embeddings)
    with progress.task("Training the model"):
        views = evidence.views(isa._index, truth.terms, sources)
        ridge = Ridge.fit(views, evidence.weights(len(sources)), truth.senses)
    return PolysemyModel(ridge, sources, truth.terms[:: -(-len(truth) // _PROBES)])


def load(path: FilePath, embeddings: Sources | None = None) -> PolysemyModel:
    """Open a saved model.

    Args:
        path: The model's file.
        embeddings: Its sources, if they have moved or must be downloaded.

    Returns:
        The model.

    >>> from fcakg import hypernymy
    >>> from fcakg.hypernymy import polysemy
    >>> isa = hypernymy.load("examples/hypernymy/pairs.tsv")
    >>> truth = polysemy.ground_truth(isa, "examples/hypernymy/polysemous.txt")
    >>> polysemy.train(isa, truth, "examples/vectors.txt").save("model.npz")
    >>> polysemy.load("model.npz")
    <PolysemyModel: trained on 20 terms>
    """
    with files.reading(path) as raw:
        content = io.BytesIO(raw.read())
    try:
        with np.lib.npyio.NpzFile(content) as saved:
            if (version := int(saved["fcakg_polysemy"])) > VERSION:
                raise InputError(f"a model of version {version}; upgrade fcakg", file=path)
            weights = saved["weights"].astype(float).tolist()
            views = [
                View(*(saved[f"{part}_{n}"].astype("f4") for part in ("mean", "scale", "support")))
                for n in range(len(weights))
            ]
            ridge = Ridge(views, weights, saved["coefficients"], float(saved["bias"]))
            ridge.probabilities([view.mean[None] for view in views])
            names, probes = (list(map(str, saved[name])) for name in ("sources", "probes"))
            expected = saved["probe_vectors"].astype(np.float32)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, *_MALFORMED) as error:
        raise InputError("not a polysemy model, or a damaged one", file=path) from error

    sources = opened([_local(name, path) for name in names] if embeddings is None else embeddings)
    found = _probed(sources, probes)
    if found.shape != expected.shape or not np.allclose(found, expected, atol=1e-3, equal_nan=True):
        raise InputError(f"the model needs the embeddings {' and '.join(names)}", file=path)
    return PolysemyModel(ridge, sources, probes, version)


def _local(name: str, model: FilePath) -> Source:
    """A file must not decide what gets downloaded. Vectors may have moved along with it."""
    if name == SPACY:
        return name
    if name == DEFAULT_MODEL:
        return vectors.SentenceModel.from_hub(name, download=False)
    for place in (Path(name), Path(model).parent / Path(name).name):
        if place.exists():
            return place
    raise InputError(f"the model's embeddings, {name}, are not here; name them", file=model)


def _probed(sources: Sequence[Embedder], probes: Sequence[str]) -> Vectors:
    return np.hstack([source.embed(probes).vectors for source in sources])
