"""Axioms that nearly hold, the suspects that they point to, and the exports."""

import csv
import io
import json
import pickle
import sys
from fractions import Fraction

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.namespace import OWL

import fcakg
from bench.damage import recovery
from fcakg.el import build
from fcakg.el.tree import TOP
from fcakg.graph.iris import LABEL, SUBCLASS, TYPE, WITNESS
from fcakg.graph.model import graph_of
from fcakg.mining import premises
from tests.el.oracle import EX, iris, worlds
from tests.graphs import index_from, load_index
from tests.learning import planted
from tests.mining import oracle
from tests.mining.test_base import assert_sound, random_world
from tests.output.test_shacl import turtle, violations


def couples(count=20, without=()):
    triples = [(EX + "Wife", SUBCLASS, EX + "Woman"), (EX + "single", TYPE, EX + "Woman")]
    for n in range(count):
        triples += [(f"{EX}m{n}", TYPE, EX + "Man"), (f"{EX}w{n}", TYPE, EX + "Wife")]
        triples += [(f"{EX}m{n}", EX + "wife", f"{EX}w{n}"), (f"{EX}w{n}", EX + "age", f'"{n}"')]
    return [(s, p, o) for s, p, o in triples if (s.removeprefix(EX), p) not in without]


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "couples.nt"
    graph = index_from(couples(without=[("w3", TYPE)]))
    graph_of(graph).to_rdflib().serialize(path, format="nt", encoding="utf-8")
    return path


@given(worlds(most=7), st.sampled_from([0.5, 0.6, 0.75]), st.integers(1, 2))
def test_every_short_confident_inclusion_follows(world, confidence, longest):
    graph = world.graph()
    result = fcakg.axioms(graph, min_confidence=confidence, max_premise=longest)
    assert_sound(graph, result)
    assert all(axiom.confidence >= confidence for axiom in result)
    # What the exact axioms of any length add is true in the graph, so they may help.
    theory = oracle.pairs([*result, *fcakg.axioms(graph)]) + oracle.hierarchy(graph)
    questions = oracle.short_inclusions(graph, longest, 1, Fraction(str(confidence)))
    assert oracle.unentailed(theory, questions) == []


def test_longer_premises_are_found_when_asked_for():
    types = [(f"x{n}", name) for n in range(10) for name in "ABC" + "D" * (n > 0)]
    types += [
        (f"{pair}{n}", name) for pair in ("AB", "BC", "AC") for n in range(9) for name in pair
    ]
    graph = index_from([(entity, TYPE, name) for entity, name in types])
    found = {k: fcakg.axioms(graph, min_confidence=0.9, max_premise=k) for k in (2, 3)}
    assert [str(axiom) for axiom in found[2] if axiom.exceptions] == []
    assert [(str(a), a.exceptions) for a in found[3] if a.exceptions] == [("A ⊓ B ⊓ C ⊑ D", {"x0"})]


def test_the_exact_axioms_stay_as_they_are():
    graph = random_world(3, 12).graph()
    near = fcakg.axioms(graph, min_confidence=0.7)
    assert near.complete
    assert [axiom for axiom in near if not axiom.exceptions] == list(fcakg.axioms(graph))
    assert len(fcakg.axioms(graph, min_confidence=0.7, max_axioms=len(near) - 1)) < len(near)


@pytest.mark.parametrize("room", [10**12, sys.maxsize])
def test_room_for_more_axioms_than_there_are_changes_nothing(monkeypatch, room):
    graph = random_world(3, 12).graph()
    usual = list(fcakg.axioms(graph, min_confidence=0.7))
    monkeypatch.setattr(premises, "_PREMISES_AT_ONCE", 2)
    assert list(fcakg.axioms(graph, min_confidence=0.7, max_axioms=room)) == usual


def test_nineteen_of_twenty_reach_95_percent(source):
    by_text = {str(axiom): axiom for axiom in fcakg.axioms(source, min_confidence=0.95)}
    axiom = by_text["∃age.⊤ ⊑ Wife"]
    assert (axiom.support, axiom.confidence, axiom.exceptions) == (19, 0.95, {EX + "w3"})
    assert not any(axiom.exceptions for axiom in fcakg.axioms(source, min_confidence=0.951))


def test_all_that_one_missing_type_breaks_is_traced_to_it(source):
    result = fcakg.axioms(source, min_confidence=0.95)
    assert {entity for axiom in result for entity in axiom.exceptions} >= {EX + "m3", EX + "w3"}
    first, *others = result.suspects()
    assert str(first) == "w3 lacks Wife"
    assert first.exception in first.axiom.exceptions
    assert {suspect.entity for suspect in others} <= {EX + "single"}


def test_the_suspects_of_one_axiom_share_it():
    graph = index_from(couples(without=[("w3", TYPE), ("w4", TYPE)]))
    found = {str(suspect): suspect for suspect in fcakg.axioms(graph, 1, 1, 0.9).suspects()}
    assert found["w3 lacks Wife"].axiom is found["w4 lacks Wife"].axiom


def test_what_inference_added_is_no_suspect():
    result = fcakg.axioms(planted.with_a_witness(), min_confidence=0.3)
    invented = {x for axiom in result for x in axiom.exceptions if x.startswith(WITNESS)}
    assert invented and not invented & {suspect.entity for suspect in result.suspects()}


def test_the_top_suspects_recover_types_removed_from_family(data):
    graph = load_index(data / "kg/family/family-benchmark_rich_background.owl")
    outcome = recovery(graph, range(5))
    assert outcome["recovered"] >= 0.9 * outcome["lost"] > 0


@pytest.mark.parametrize("options", [{"disjoint": True}, {"inverse": True, "max_premise": 1}])
def test_pyshacl_reports_exactly_the_exceptions(options):
    world = random_world(4, 8)
    result = fcakg.axioms(world.graph(), min_confidence=0.7, **options)
    assert (
        reported(world, result) == sorted((str(a), x) for a in result for x in a.exceptions) != []
    )


def reported(world, result):
    shapes = turtle(result.to_shacl())
    found = violations(turtle(world.turtle()), shapes)
    return sorted((str(shapes.value(rdflib.URIRef(s), rdflib.SH.message)), x) for s, x in found)


def test_a_shape_keeps_its_name_and_says_which_part_failed():
    def shapes(count):
        written = turtle(fcakg.axioms(index_from(couples(count))).to_shacl())
        return {str(text): str(name) for name, text in written.subject_objects(rdflib.SH.message)}

    assert shapes(3) == shapes(20)
    assert (
        shapes(3)["Wife ⊑ ∃age.⊤"]
        == "http://example.org/fcakg#Axiom-8f2957258600da5e-12ea3531a3845966"
    )
    assert not any("⊓" in text.partition("⊑")[2] for text in shapes(3))


@given(worlds(most=6), st.integers(0, 2), st.sampled_from([0.6, 1]), st.data())
def test_among_objects_only_those_count(world, depth, confidence, data):
    graph, chosen = world.graph(), iris(data.draw(st.sets(st.sampled_from(world.entities))))
    result = fcakg.axioms(graph, depth, min_confidence=confidence, objects=chosen)
    for axiom in result:
        having, both = (fcakg.instances(graph, e) for e in (axiom.premise, axiom.conclusion))
        assert (axiom.support, axiom.exceptions) == (
            len(having & both & chosen),
            having - both & chosen,
        )
    shared = [name for name in graph.classes if chosen <= fcakg.instances(graph, f"<{name}>")]
    questions = [(TOP, build.named(name)) for name in shared if chosen]
    assert oracle.unentailed(oracle.pairs(result) + oracle.hierarchy(graph), questions) == []
    assert result.status in str(result) and not result.roles


@pytest.mark.parametrize("objects", ["A", [EX + "e0", EX + "e1", EX + "e2", EX + "e3"]])
def test_exports_about_objects_say_nothing_of_the_others(objects):
    world = random_world(4, 8)
    result = fcakg.axioms(world.graph(), min_confidence=0.7, objects=objects)
    assert reported(world, result) == sorted((str(a), x) for a in result for x in a.exceptions)
    exported = rdflib.Graph().parse(data=result.to_owl(format="turtle"))
    scope = rdflib.URIRef(EX + "A" if objects == "A" else "http://example.org/fcakg#Objects")
    for premise in exported.subjects(rdflib.RDFS.subClassOf):
        assert scope in [premise, *exported.items(exported.value(premise, OWL.intersectionOf))]


def test_owl_has_support_and_confidence(source):
    result = fcakg.axioms(source, min_confidence=0.95, role_axioms=False)
    exported = rdflib.Graph().parse(data=result.to_owl(base="urn:x:"), format="xml")
    figures = [
        tuple(
            float(exported.value(node, rdflib.URIRef(f"urn:x:{name}")))
            for name in ("support", "confidence")
        )
        for node in exported.subjects(rdflib.RDF.type, OWL.Axiom)
    ]
    assert sorted(figures) == sorted((a.support, round(a.confidence, 6)) for a in result)


def test_labels_stay_text_in_every_table():
    label = "=1+1 <b>"
    named = [(EX + name, LABEL, f'"{label}"') for name in ("w3", "Wife")]
    graph = index_from(couples(without=[("w3", TYPE)]) + named)
    result = fcakg.axioms(graph, min_confidence=0.95)
    page = result.suspects()[0].axiom._repr_html_()
    assert ("&lt;b&gt;" in page, "<b>" in page) == (True, False)
    for listing in (result, result.suspects()):
        assert "&lt;b&gt;" in listing._repr_html_()
        assert "<b>" not in listing._repr_html_()
        header, *rows = csv.reader(io.StringIO(listing.to_csv()))
        assert not any(cell.startswith("=") for row in rows for cell in row)
        assert (
            listing.to_dataframe().shape == (len(listing), len(header)) == (len(rows), len(header))
        )


def test_a_summary_is_a_part_that_claims_no_completeness():
    result = fcakg.axioms(random_world(5, 12).graph(), min_confidence=0.8, disjoint=True)
    summary = result.summary(5)
    assert list(summary) == [axiom for axiom in result if axiom in summary]
    assert (len(summary), summary.complete) == (5, False)
    assert summary.status == f"5 of {result.status}"
    assert list(pickle.loads(pickle.dumps(result))) == result[:]


def test_the_command_prints_and_writes(command, source, tmp_path):
    outputs = {flag: tmp_path / f"{flag}.ttl" for flag in ("owl", "shacl", "csv", "suspects-csv")}
    flags = [part for flag, path in outputs.items() for part in (f"--{flag}", path)]
    run = command("axioms", source, "--min-confidence", 0.95, *flags)
    assert run.returncode == 0
    assert "a complete base" in run.stdout
    assert any(line.startswith("w3") and " Wife " in line for line in run.stdout.splitlines())
    assert all("Wife" in path.read_text() for path in outputs.values())


def test_the_command_speaks_json(command, source):
    few, every = (
        json.loads(command("axioms", source, "--min-confidence", 0.95, "--json", *more).stdout)
        for more in (["--top", 2], ["--top", 0])
    )
    assert (len(few["axioms"]), few["complete"]) == (2, True)
    assert len(every["axioms"]) == every["total"] == few["total"]
    assert few["suspects"][0]["entity"] == EX + "w3"


def test_suspects_need_a_confidence_below_one(command, source, tmp_path):
    run = command("axioms", source, "--suspects-csv", tmp_path / "suspects.csv")
    assert run.returncode != 0
    assert "--min-confidence" in run.stderr
