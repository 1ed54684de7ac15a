"""`fcakg hypernymy polysemy`: the paper's tables, and a model that scores terms."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Annotated, Any, Self

import typer

from fcakg.cli.common import (
    EMBEDDINGS_HELP,
    Csv,
    Embeddings,
    Json,
    Seed,
    note,
    option,
    remark,
    say,
    say_json,
    say_table,
)
from fcakg.cli.isa import (
    Store,
    Terms,
    TermsFile,
    listed,
    opened,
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
Several = Annotated[list[str] | None, option("SOURCE", f"{EMBEDDINGS_HELP} Repeatable.")]
Monosemous = Annotated[Path | None, option("FILE", "A list of terms with one sense.")]
Size = Annotated[int | None, option("N", "How many terms to draw; by default, all that balance.")]
SingleWords = Annotated[bool, typer.Option("--single-words", help="Leave out phrases.")]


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

    study = _Study.of(
        store,
        labels,
        embeddings,
        monosemous=monosemous,
        size=size,
        single_words=single_words,
        seed=seed,
    )
    _say_scores(
        {
            name: compare(study.isa, one, study.sources[0], seed=seed)
            for name, one in study.truths()
        },
        json,
    )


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

    study = _Study.of(
        store,
        labels,
        embeddings,
        monosemous=monosemous,
        size=size,
        single_words=single_words,
        seed=seed,
    )
    tables = {
        name: associations(study.isa, one, study.sources[0], seed=seed)
        for name, one in study.truths()
    }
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

    study = _Study.of(
        store,
        labels,
        embeddings,
        monosemous=monosemous,
        size=size,
        single_words=single_words,
        seed=seed,
    )
    scores = {
        name: cross_validate(study.isa, one, study.sources, folds=folds, seed=seed)
        for name, one in study.truths()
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

    study = _Study.of(
        store,
        labels,
        embeddings,
        monosemous=monosemous,
        size=size,
        single_words=single_words,
        seed=seed,
    )
    _, truth = study.truth(labels)
    train(study.isa, truth, study.sources).save(output)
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


@dataclass(frozen=True)
class _Study:
    """The graph, embeddings and labels that a command works on, and how terms are drawn."""

    isa: "IsAGraph"
    sources: list["Embedder"]
    labels: list[Path]
    draw: dict[str, Any]

    @classmethod
    def of(
        cls, store: Path, labels: list[Path], names: list[str] | str | None, **draw: Any
    ) -> Self:
        from fcakg.embeddings import DEFAULT_MODEL
        from fcakg.hypernymy.polysemy import model

        return cls(opened(store), model.opened(names or DEFAULT_MODEL), labels, draw)

    def truths(self) -> Iterator[tuple[str, "GroundTruth"]]:
        """The ground truth of each file of labels and then, as in the paper, of their union."""
        apart = [[file] for file in self.labels if len(self.labels) > 1]
        return map(self.truth, [*apart, self.labels])

    def truth(self, files: list[Path]) -> tuple[str, "GroundTruth"]:
        from fcakg.hypernymy.polysemy import ground_truth

        name = " ∪ ".join(map(str, files))
        try:
            truth = ground_truth(self.isa, *files, **self.draw)
        except InputError as error:
            raise InputError(error.cause, file=error.file or name, line=error.line) from None
        note(f"{name}: {len(truth):,} terms, half of them polysemous")
        remark([*truth.notes, *(source.embed(truth.terms).note for source in self.sources)])
        return name, truth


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
