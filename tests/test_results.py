"""The one contract of results, on an example of each type."""

import csv
import io
import json
from collections.abc import Sequence

import pytest

import fcakg
from fcakg import analogy, hypernymy
from fcakg.core.result import Result
from fcakg.hypernymy import polysemy
from tests.conftest import ROOT
from tests.standard import PUBLIC, public_names

FAMILY = ROOT / "examples" / "family" / "family.ttl"
LIBRARY = ROOT / "examples" / "health" / "library.ttl"
VEHICLES = fcakg.Context.read(ROOT / "examples" / "tables" / "vehicles.csv")
CULTURE, VECTORS = ROOT / "examples/analogy/culture.ttl", ROOT / "examples/vectors.txt"


def isa():
    return hypernymy.load(ROOT / "examples/hypernymy/pairs.tsv")


def truth():
    return polysemy.ground_truth(isa(), ROOT / "examples/hypernymy/polysemous.txt")


def quadruples():
    return analogy.dataset(CULTURE, 40)


#: For each type of result, how to make one that is not empty.
EXAMPLES = {
    "SiblingPatterns": lambda: fcakg.axioms(
        fcakg.load(ROOT / "examples/instruments/instruments.obo", classes=True)
    ).siblings(),
    "Profile": lambda: fcakg.profile(LIBRARY),
    "Shapes": lambda: fcakg.shapes(LIBRARY),
    "Findings": lambda: fcakg.check(LIBRARY),
    "Diff": lambda: fcakg.diff(LIBRARY, FAMILY),
    "Analogies": lambda: analogy.generate(CULTURE),
    "Associations": VEHICLES.associations,
    "AttributeList": lambda: fcakg.attributes(FAMILY, 1),
    "Axioms": lambda: fcakg.axioms(FAMILY),
    "Audit": lambda: analogy.audit(CULTURE),
    "ClassifierScores": lambda: polysemy.cross_validate(isa(), truth(), VECTORS),
    "Dataset": quadruples,
    "Evaluation": lambda: analogy.evaluate(quadruples(), VECTORS, folds=2, repeats=1),
    "FeatureEffects": lambda: polysemy.associations(isa(), truth(), VECTORS),
    "GroundTruth": truth,
    "MetricsTable": lambda: analogy.metrics(CULTURE),
    "Predictions": lambda: analogy.train(quadruples(), VECTORS).probabilities(quadruples()),
    "ProbeScores": lambda: analogy.probes.compounds(CULTURE.with_name("compounds.csv"), VECTORS),
    "Senses": lambda: isa().senses("python"),
    "Solutions": lambda: analogy.solve(CULTURE, "France", "Paris", "Japan"),
    "Textual": lambda: isa().textual(None, VECTORS),
    "Clustering": lambda: fcakg.cluster(FAMILY, depth=1).summary(5),
    "Commonality": lambda: fcakg.describe(FAMILY, "Female", depth=1),
    "Attribution": lambda: fcakg.Classifier(FAMILY, target="type", depth=1).fit().explain("Beta1"),
    "Labelling": lambda: fcakg.Classifier(FAMILY, target="type", depth=1).fit().fill("Male"),
    "Completion": lambda: fcakg.complete(FAMILY),
    "RankedStatements": lambda: fcakg.complete(FAMILY).predict("Alpha1", "child"),
    "Explanation": lambda: fcakg.learn(FAMILY, "Female", "Male").explain("Alpha1"),
    "Hypothesis": lambda: fcakg.learn(FAMILY, "Female", "Male"),
    "Implications": VEHICLES.implications,
    "Lattice": VEHICLES.lattice,
    "RoleAxioms": lambda: fcakg.axioms(FAMILY, min_confidence=0.9).roles,
    "Suspects": lambda: fcakg.axioms(FAMILY, min_confidence=0.7).suspects(),
    "Subgroups": lambda: VEHICLES.subgroups("engine"),
    "Validation": lambda: fcakg.cross_validate(FAMILY, "Female", "Male", 2),
}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_the_contract(kind):
    result = EXAMPLES[kind]()
    assert type(result).__name__ == kind
    assert isinstance(result, Result)
    assert result.status and "\n" not in result.status
    assert isinstance(result.notes, tuple) and all(isinstance(note, str) for note in result.notes)
    records = result.records()
    assert records and result.records(1) == records[:1]
    columns = list(records[0])
    assert all(list(record) == columns for record in records)
    json.dumps(records, allow_nan=False)
    assert json.loads(result.to_json())
    header, *rows = csv.reader(io.StringIO(result.to_csv()))
    assert (header, len(rows)) == (columns, len(records))
    frame = result.to_dataframe()
    assert (list(frame.columns), len(frame)) == (columns, len(records))
    assert frame.attrs["status"] == result.status
    assert str(result) and "\n" not in repr(result) and "<" in result._repr_html_()
    for name in ("status", "notes", "anything"):
        with pytest.raises(AttributeError):
            setattr(result, name, None)
    if isinstance(result, Sequence):
        items = list(result)
        assert len(items) == len(result) == len(records)
        assert result[-1] == items[-1] and result[:2] == items[:2]
        assert items[0] in result and result.index(items[0]) == 0
        with pytest.raises(IndexError):
            result[len(result)]


def test_every_public_result_has_an_example():
    public = [kind for module in PUBLIC for kind in public_names(module).values()]
    results = {
        kind.__name__ for kind in public if isinstance(kind, type) and issubclass(kind, Result)
    }
    assert results <= set(EXAMPLES)
