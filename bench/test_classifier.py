"""The classifier: cross-validated scores, and CoDEx-M beside logistic regression."""

import csv
from itertools import product
from time import perf_counter

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate

import fcakg
from bench.test_learning import examples, kg, load, sml_file  # noqa: F401
from fcakg.graph.sources import index_of
from fcakg.learning.target import LabelRole


def validate(benchmark, model, entities, labels, folds):
    """Time a fit on all examples, and note what stratified cross-validation gives."""
    benchmark.pedantic(model.fit, (entities, labels))
    splits = StratifiedKFold(folds, shuffle=True, random_state=0)
    found = cross_validate(model, entities, labels, cv=splits, scoring=["accuracy", "f1"])
    benchmark.extra_info["model"] = model.model_
    for name in ("accuracy", "f1"):
        benchmark.extra_info[name] = found[f"test_{name}"].mean(), found[f"test_{name}"].std()


@pytest.mark.parametrize("name", ["hepatitis", "carcinogenesis"])
def test_sml_bench(benchmark, kg, name):  # noqa: F811
    positives, negatives = examples(kg / f"sml-{name}" / "problems" / "1")
    model, labels = fcakg.Classifier(load(sml_file(kg, name))), [1] * len(positives)
    validate(benchmark, model, positives + negatives, labels + [0] * len(negatives), 10)


def test_mutag(benchmark, kg):  # noqa: F811
    def part(name):
        text = (kg / "sml-carcinogenesis" / "mutag-split" / f"{name}Set.tsv").read_text()
        rows = list(csv.DictReader(text.splitlines(), delimiter="\t"))
        return [row["bond"] for row in rows], [int(float(row["label_mutagenic"])) for row in rows]

    model = fcakg.Classifier(load(sml_file(kg, "carcinogenesis")), target="isMutagenic")
    train, test = part("training"), part("test")
    benchmark.extra_info["standard_split"] = model.fit(*train).score(*test)
    validate(benchmark, model, train[0] + test[0], train[1] + test[1], 5)


def all_paths(graph, hidden, entities):
    """Whether each path of one or two roles leads to each node, to each class and to anything.

    Only the first role may be an inverse: after a hub, it would fill the whole matrix.
    """
    size, roles = graph.node_count, np.flatnonzero(~hidden)

    def matrix(sources, targets, width=size):
        return sparse.csr_array((np.ones(len(sources), bool), (sources, targets)), (size, width))

    classes = graph.memberships(np.arange(len(graph.entities)))
    ends = [sparse.eye_array(size, dtype=bool), np.ones((size, 1), bool)]
    ends = sparse.hstack(
        [*ends, matrix(classes.sources, classes.targets, len(graph.classes))]
    ).tocsr()
    firsts = [matrix(*graph.edges(r, inverse))[entities] for r in roles for inverse in (0, 1)]
    seconds = [matrix(*graph.edges(role)) for role in roles]
    paths = [*firsts, *(first @ second for first, second in product(firsts, seconds))]
    blocks = [ends[entities], *(path @ ends for path in paths if path.nnz)]
    found = sparse.hstack([block[:, block.sum(axis=0) > 1] for block in blocks], format="csr")
    return found.astype(np.float32)


@pytest.mark.parametrize("peer", [False, pytest.param(True, marks=pytest.mark.large)])
@pytest.mark.parametrize("role", ["country of citizenship", "occupation"])
def test_codex_m(benchmark, kg, role, peer):  # noqa: F811
    """10,000 people to learn from, and the other 3,000 to test on."""
    graph = index_of(load(kg / "codex-m" / "codex-m.nt.gz"))
    target = LabelRole.of(graph, role)
    entities, labels = target.one_each()
    train, test = np.split(np.random.RandomState(0).permutation(len(entities)), [10_000])
    stated = set(zip(target.entities.tolist(), target.values.tolist(), strict=True))

    def note(name, predicted):
        pairs = zip(entities[test].tolist(), predicted.tolist(), strict=True)
        benchmark.extra_info[name] = {
            "commonest value": (predicted == labels[test]).mean(),
            "any value": np.mean([pair in stated for pair in pairs]),
        }

    names = np.array(graph.entities.take(entities))
    model = fcakg.Classifier(graph, target=role)
    benchmark.pedantic(model.fit, (names[train],))
    note("ours", graph.names.ids(model.predict(names[test])))
    if peer:
        rows = all_paths(graph, target.hidden, entities)
        for strength in (0.1, 1):
            start = perf_counter()
            regression = LogisticRegression(C=strength, max_iter=100).fit(
                rows[train], labels[train]
            )
            note(f"C={strength}", regression.predict(rows[test]))
            benchmark.extra_info[f"C={strength}"]["seconds"] = perf_counter() - start
