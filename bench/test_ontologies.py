"""Ontologies beside py-whelk: reading a file and finding all subsumptions; and inference on data.

py-whelk 0.4 crashes with the py-horned-owl that fcakg uses, so it needs an environment of its own:

    python -m venv whelk && whelk/bin/pip install py-whelk py-horned-owl==1.4.0
    FCAKG_WHELK=whelk/bin/python pytest bench/test_ontologies.py
"""

import gzip
import os
import random
import subprocess

import pytest

from bench.processes import python
from fcakg import load

PREFIXES = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
#: Each run has a process of its own. Its time is from the file to the answer.
FCAKG = """
import sys, time
from fcakg import load
start = time.perf_counter()
load(sys.argv[1], **{options})
print(time.perf_counter() - start)
"""
WHELK = """
import sys, time, pyhornedowl, pywhelk
start = time.perf_counter()
ontology = pyhornedowl.open_ontology_from_file(sys.argv[1])
reasoner = pywhelk.create_reasoner(ontology)
reasoner.is_consistent()
print(time.perf_counter() - start)
for axiom in reasoner.inferred_axioms() if sys.argv[2:] else []:
    print(axiom.sub.first, axiom.sup.first)
"""


def whelk(path, listing=False):
    """py-whelk's seconds, and if asked for, its subsumptions."""
    if "FCAKG_WHELK" not in os.environ:
        pytest.skip("set FCAKG_WHELK to a Python that has py-whelk")
    command = [os.environ["FCAKG_WHELK"], "-c", WHELK, path, *["list"] * listing]
    seconds, *lines = subprocess.check_output(command, text=True).split("\n")
    return float(seconds), {tuple(line.split()) for line in lines if line}


def generated(folder, size, instances=False):
    """A tree of classes with a restriction each, and half as many definitions.

    Gives it as Turtle and as OWL/XML, which py-whelk reads fastest.
    """
    chance, turtle, xml = random.Random(0), [], []

    def named(name):
        return f":{name}", f'<Class IRI="http://example.org/{name}"/>'

    def some(number, below):
        role, filler = f"p{number % 5}", named(f"C{chance.randrange(below)}")
        inner = f'<ObjectProperty IRI="http://example.org/{role}"/>{filler[1]}'
        text = f"[ owl:onProperty :{role} ; owl:someValuesFrom {filler[0]} ]"
        return text, f"<ObjectSomeValuesFrom>{inner}</ObjectSomeValuesFrom>"

    for number in range(size):
        own = named(f"C{number}")
        for upper in [named(f"C{number // 4}"), some(number, size)]:
            turtle.append(f"{own[0]} rdfs:subClassOf {upper[0]} .")
            xml.append(f"<SubClassOf>{own[1]}{upper[1]}</SubClassOf>")
        turtle += [f":e{number} a {own[0]} ."] * instances
    for number in range(size // 2):
        own, genus = named(f"D{number}"), named(f"C{chance.randrange(size)}")
        parts = genus, some(number, size // 20)
        listed = " ".join(part[0] for part in parts)
        turtle.append(f"{own[0]} owl:equivalentClass [ owl:intersectionOf ({listed}) ] .")
        joint = f"<ObjectIntersectionOf>{''.join(part[1] for part in parts)}</ObjectIntersectionOf>"
        xml.append(f"<EquivalentClasses>{own[1]}{joint}</EquivalentClasses>")
    (folder / "a.ttl").write_text(PREFIXES + "\n".join(turtle))
    root = '<Ontology xmlns="http://www.w3.org/2002/07/owl#">'
    (folder / "a.owx").write_text("\n".join([root, *xml, "</Ontology>"]))
    return folder / "a.ttl", folder / "a.owx"


def measured(script, path):
    seconds, megabytes = python("-c", script, path)
    return {"seconds": float(seconds), "megabytes": megabytes}


def test_classes_beside_whelk(benchmark, tmp_path):
    turtle, xml = generated(tmp_path, 20_000)
    script = FCAKG.format(options={"classes": True})
    own, peer = benchmark.pedantic(measured, (script, turtle), rounds=1), whelk(xml)[0]
    same_file = measured(script, xml)
    benchmark.extra_info.update(own, from_xml=same_file, whelk=peer, speedup=peer / own["seconds"])


@pytest.mark.large
def test_as_many_classes_as_snomed(benchmark, tmp_path):
    """py-whelk takes over 1 GB for 20,000 classes, so it is not run."""
    turtle, _ = generated(tmp_path, 350_000)
    script = FCAKG.format(options={"classes": True})
    benchmark.extra_info.update(benchmark.pedantic(measured, (script, turtle), rounds=1))


@pytest.mark.parametrize("size", [20_000, pytest.param(350_000, marks=pytest.mark.large)])
def test_inference_with_an_instance_of_each_class(benchmark, tmp_path, size):
    turtle, _ = generated(tmp_path, size, instances=True)
    script = FCAKG.format(options={"infer": "owl"})
    benchmark.extra_info.update(benchmark.pedantic(measured, (script, turtle), rounds=1))


@pytest.mark.parametrize("name", ["generated", "cell-ontology/blood.owl.gz", "pizza/pizza.owl"])
def test_the_subsumptions_are_whelks(benchmark, data_folder, tmp_path, name):
    if name == "generated":
        _, path = generated(tmp_path, 2_000)
    elif data_folder is None:
        pytest.skip("no data folder; set FCAKG_DATA")
    else:
        path = data_folder / "kg" / name
    if path.suffix == ".gz":
        content, path = gzip.decompress(path.read_bytes()), tmp_path / path.stem
        path.write_bytes(content)
    graph = benchmark.pedantic(load, (path,), {"classes": True}, rounds=1)
    own = {(lower, upper) for lower in graph.classes for upper in graph.superclasses(lower)}
    classes = set(graph.classes)
    peers = {(a, b) for a, b in whelk(path, listing=True)[1] if a != b and {a, b} <= classes}
    benchmark.extra_info["subsumptions"] = len(own)
    # py-whelk passes over axioms with a union or a value, of which fcakg uses what it can.
    assert own >= peers if "pizza" in name else own == peers
