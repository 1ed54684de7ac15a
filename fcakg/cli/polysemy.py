"""`fcakg hypernymy polysemy`: the paper's tables, and a model that scores terms."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcakg.cli.common import Csv, Json, note, say, say_json, say_table
from fcakg.cli.isa import (
    EMBEDDINGS_HELP,
    Store,
    Terms,
    TermsFile,
    listed,
    opened,
    option,
    remark,
    report,
)
from fcakg.errors import InputError

if TYPE_CHECKING:
    from fcakg.embeddings import Embedder
    from fcakg.hypernymy import IsAGraph
    from fcakg.hypernymy.polysemy import Association, GroundTruth, Score

polysemy = typer.Typer(help="Tell terms with one sense from those with more.", no_args_is_help=True)

Labels = Annotated[
    list[Path],
    typer.Argument(
        metavar="LABELS...",
        help="WordNet's index.noun, a table of terms and senses, or a list of polysemous terms.",
    ),
]
Embeddings = Annotated[str | None, option("SOURCE", EMBEDDINGS_HELP)]
Several = Annotated[list[str] | None, option("SOURCE", f"{EMBEDDINGS_HELP} Repeatable.")]
Monosemous = Annotated[Path | None, option("FILE", "A list of terms with one sense.")]
Size = Annotated[int | None, option("N", "How many terms to draw; by default, all that balance.")]
SingleWords = Annotated[bool, typer.Option("--single-words", help="Leave out phrases.")]
Seed = Annotated[int, option("N", "Decides the terms drawn and the splits.")]


@polysemy.command()
def compare(
    store: Store,
    labels: Labels,
    embeddings: Embeddings = None,
    monosemous: Monosemous = None,
    size: Size = None,
    single_words: SingleWords = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Print the paper's Table 2: four classifiers on three feature sets."""
    from fcakg.hypernymy.polysemy import compare

    isa, sources = opened(store), _sources([embeddings] if embeddings else None)
    truths = _truths(isa, labels, sources, monosemous, size, single_words, seed)
    _say_scores({name: compare(isa, one, sources[0], seed=seed) for name, one in truths}, json)


@polysemy.command()
def importance(
    store: Store,
    labels: Labels,
    embeddings: Embeddings = None,
    monosemous: Monosemous = None,
    size: Size = None,
    single_words: SingleWords = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Print the paper's Table 3: how each feature bears on polysemy."""
    from fcakg.hypernymy.polysemy import associations

    isa, sources = opened(store), _sources([embeddings] if embeddings else None)
    truths = _truths(isa, labels, sources, monosemous, size, single_words, seed)
    tables = {name: associations(isa, one, sources[0], seed=seed) for name, one in truths}
    if json:
        _say_as_json(tables)
        return
    for name, table in tables.items():
        say(name)
        say_table(["feature", "dCor", "Pearson", "importance", "±"], _importance_rows(table))


@polysemy.command()
def evaluate(
    store: Store,
    labels: Labels,
    embeddings: Several = None,
    monosemous: Monosemous = None,
    size: Size = None,
    single_words: SingleWords = False,
    folds: Annotated[int, option("N", "How many folds.")] = 5,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Cross-validate fcakg's model, beside frequency alone."""
    from fcakg.hypernymy.polysemy import cross_validate

    isa, sources = opened(store), _sources(embeddings)
    truths = _truths(isa, labels, sources, monosemous, size, single_words, seed)
    scores = {
        name: cross_validate(isa, one, sources, folds=folds, seed=seed) for name, one in truths
    }
    _say_scores(scores, json)


@polysemy.command()
def train(
    store: Store,
    labels: Labels,
    output: Annotated[Path, option("FILE", "Where to save the model.", "--output", "-o")],
    embeddings: Several = None,
    monosemous: Monosemous = None,
    size: Size = None,
    single_words: SingleWords = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Train fcakg's model on all the labels, and save it."""
    from fcakg.hypernymy.polysemy import train

    isa, sources = opened(store), _sources(embeddings)
    _, truth = next(_truths(isa, labels, sources, monosemous, size, single_words, seed, True))
    train(isa, truth, sources).save(output)
    if json:
        say_json({"model": str(output), "terms": len(truth)})
    note(f"wrote {output}")


@polysemy.command()
def score(
    store: Store,
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `train`.")],
    terms: Terms = None,
    terms_file: TermsFile = None,
    embeddings: Several = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Give some terms, or all, their probability of having several senses."""
    from fcakg.hypernymy.polysemy import load

    isa, trained = opened(store), load(model, embeddings or None)
    wanted = listed(terms, terms_file) if terms or terms_file else list(isa.terms)
    remark([source.embed(wanted).note for source in trained.sources] if terms or terms_file else [])
    if absent := [term for term in wanted if term not in isa]:
        note(f"not in the graph, so judged by their text: {len(absent):,}, such as {absent[0]!r}")
    scores = trained.score(isa, wanted).astype(float).round(4).tolist()
    report(("term", "polysemy"), list(zip(wanted, scores, strict=True)), json, csv)


def _sources(names: Sequence[str] | None) -> list["Embedder"]:
    from fcakg import embeddings

    return [embeddings.load(name) for name in names or [embeddings.DEFAULT_MODEL]]


def _truths(
    isa: "IsAGraph",
    labels: list[Path],
    sources: list["Embedder"],
    monosemous: Path | None,
    size: int | None,
    single_words: bool,
    seed: int,
    united: bool = False,
) -> Iterator[tuple[str, "GroundTruth"]]:
    """The ground truth of each file of labels and then, as in the paper, of their union."""
    from fcakg.hypernymy.polysemy import ground_truth

    for files in [*([] if united or len(labels) == 1 else zip(labels)), labels]:
        name = " ∪ ".join(map(str, files))
        try:
            truth = ground_truth(
                isa, *files, monosemous=monosemous, size=size, single_words=single_words, seed=seed
            )
        except InputError as error:
            raise InputError(error.cause, file=error.file or name, line=error.line) from None
        note(f"{name}: {len(truth):,} terms, half of them polysemous")
        remark([*truth.notes, *(source.embed(truth.terms).note for source in sources)])
        yield name, truth


def _say_scores(tables: dict[str, list["Score"]], json: bool) -> None:
    if json:
        _say_as_json(tables)
        return
    for name, table in tables.items():
        say(name)
        rows = [(s.classifier, s.features, s.precision, s.recall, s.f1) for s in table]
        say_table(["classifier", "features", "precision", "recall", "F1"], rows)


def _say_as_json(tables: dict[str, Any]) -> None:
    say_json([{"labels": name, **asdict(row)} for name, rows in tables.items() for row in rows])


def _importance_rows(table: list["Association"]) -> list[Sequence[object]]:
    """The vector's coordinates are summed up in three rows, as in the paper."""
    rows = [
        (
            one.feature,
            one.distance_correlation,
            one.pearson,
            one.importance.mean,
            one.importance.deviation,
        )
        for one in table
    ]
    vector = [row[1:] for row in rows if row[0].startswith("W")]
    return [
        *rows[: -len(vector)],
        ("W, mean", *map(mean, zip(*vector, strict=True))),
        ("W, least important", *min(vector, key=lambda row: row[2])),
        ("W, most important", *max(vector, key=lambda row: row[2])),
    ]
