"""`fcakg analogy`: the commands that classify quadruples."""

from pathlib import Path
from typing import Annotated

import typer

from fcakg.cli.common import Csv, Embeddings, Json, Seed, option, remark, say_json, say_table
from fcakg.cli.protection import READS, Writes

_File = Annotated[
    Path, typer.Argument(metavar="FILE", help="Quadruples: CSV, TSV or JSON Lines."), READS
]
_Hierarchy = Annotated[
    list[Path] | None, option("FILE", "A class hierarchy to draw on; repeatable.", "--graph"), READS
]


def _figure(value: float | None, digits: int = 3) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def evaluate(
    file: _File,
    embeddings: Embeddings = None,
    word_vectors: Annotated[
        list[Path] | None,
        option("FILE", "GloVe or word2vec, for vector offsets; repeatable."),
        READS,
    ] = None,
    graph: _Hierarchy = None,
    figures: Annotated[
        Path | None, option("FOLDER", "Draw the paper's Figures 1 to 3 here."), Writes(folder=True)
    ] = None,
    figure_format: Annotated[str, option("NAME", "svg, png or pdf.")] = "svg",
    folds: Annotated[int, option("N", "The outer folds.")] = 10,
    repeats: Annotated[int, option("N", "How often to draw the folds.")] = 5,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Compare the paper's baselines and fcakg's model by nested cross-validation."""
    from fcakg import analogy
    from fcakg.analogy.classification.figures import check
    from fcakg.embeddings import DEFAULT_MODEL

    if figures is not None:
        check(figure_format)
    found = analogy.evaluate(
        file,
        embeddings or DEFAULT_MODEL,
        word_vectors=word_vectors or (),
        graph=graph or None,
        folds=folds,
        repeats=repeats,
        seed=seed,
    )
    remark(found.notes)
    if json:
        say_json({"scores": found.records(), "notes": found.notes})
    else:
        header = ["model", "supervised", "rows", "accuracy", "spread", "tuned on all", "threshold"]
        rows = [
            [
                *(score.model, "yes" if score.supervised else "no", score.rows),
                *map(_figure, (score.accuracy, score.spread, score.tuned_accuracy)),
                _figure(score.threshold, 2),
            ]
            for score in found.scores
        ]
        say_table(header, rows)
    if figures is not None:
        remark(f"wrote {path}" for path in found.figures(figures, figure_format))


def classify(
    file: _File,
    train: Annotated[Path, option("FILE", "Labelled quadruples to learn from."), READS],
    embeddings: Embeddings = None,
    graph: _Hierarchy = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Say how likely each quadruple is to be an analogy."""
    from fcakg import analogy
    from fcakg.embeddings import DEFAULT_MODEL

    quadruples = analogy.read_quadruples(file)
    classifier = analogy.train(train, embeddings or DEFAULT_MODEL, graph=graph or None)
    chances = classifier.probabilities(quadruples)
    remark([*(f"{train}: {n}" for n in classifier.notes), *(f"{file}: {n}" for n in chances.notes)])
    if csv is not None:
        chances.to_csv(csv)
    if json:
        say_json(chances.records())
    else:
        rows = zip(quadruples, map(_figure, chances), strict=True)
        say_table(["quadruple", "probability"], rows)


def probe(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A table of noun compounds, or questions as .jsonl."),
        READS,
    ],
    train: Annotated[
        Path | None, option("FILE", "Questions for fcakg's model to learn from."), READS
    ] = None,
    embeddings: Embeddings = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Test whether the models see the relation itself, and not only similar parents."""
    from fcakg.analogy import probes
    from fcakg.analogy.classification.quadruples import JSON_LINES
    from fcakg.core import files
    from fcakg.embeddings import DEFAULT_MODEL

    if files.suffix(file) in JSON_LINES:
        results = probes.questions(file, embeddings or DEFAULT_MODEL, training=train)
    elif train is None:
        results = probes.compounds(file, embeddings or DEFAULT_MODEL, seed=seed)
    else:
        raise typer.BadParameter(
            "--train is for questions; compounds have their own column `split`"
        )
    remark(results.notes)
    if json:
        say_json(results.records())
    else:
        rows = [(model, _figure(accuracy), *counts) for model, accuracy, *counts in results]
        say_table(["model", "accuracy", "scored", "of"], rows)
