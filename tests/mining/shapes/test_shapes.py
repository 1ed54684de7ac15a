import json
import re

import pyshacl
import pytest
import rdflib

import fcakg
from tests.mining.shapes.museum import PREFIXES, museum
from tests.mining.shapes.oracle import ours, theirs

EX = "http://example.org/"
CLEAN = museum()


def without(pattern, text=CLEAN):
    found, count = re.subn(rf"^{pattern}.*\n", "", text, flags=re.M)
    assert count
    return found


def changed(statement, value):
    return without(f"{statement} ") + f"{statement} {value} .\n"


#: Each slip, the entity that it should be found at, and the kind of constraint that it breaks.
SLIPS = {
    "missing value": (without(":work4 :height"), "work4", "minCount"),
    "second value": (CLEAN + ":work4 :height 21 .", "work4", "maxCount"),
    "wrong datatype": (changed(":work4 :height", '"tall"'), "work4", "datatype"),
    "ill-typed": (changed(":work4 :height", '"4x"^^xsd:integer'), "work4", "datatype"),
    "wrong class": (changed(":work4 :in", ":artist1"), "work4", "class"),
    "dangling link": (changed(":work4 :in", ":nowhere"), "work4", "class"),
    "text for a link": (changed(":work4 :in", '"Room 1"'), "work4", "class"),
    "misspelt value": (changed(":work4 :medium", '"sculptrue"'), "work4", "in"),
    "outlier": (changed(":work4 :height", "17000"), "work4", "maxInclusive"),
    "no label": (without(":work4 rdfs:label"), "work4", "minCount"),
    "no type": (without(":work4 a"), "work4", "class"),
    "two classes": (CLEAN + ":artist4 a :Work .", "artist4", "not"),
    "shared key": (changed(":work4 :number", '"N-5"'), "work4", "maxCount"),
    "one way only": (without(":artist4 :made :work4 "), "work4", "equals"),
    "painting without support": (without(":work3 :support"), "work3", "or"),
}


@pytest.fixture
def file(tmp_path):
    def write(text, name="data.ttl"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def shapes():
    return fcakg.shapes(rdflib.Graph().parse(data=CLEAN))


def test_the_shapes_are_valid_shacl_that_their_source_and_its_like_conform_to(shapes, file):
    written = shapes.to_shacl()
    assert pyshacl.validate(CLEAN, shacl_graph=written, meta_shacl=True)[0]
    assert shapes.check(file(museum(seed=1))).conforms
    assert set(fcakg.load_shapes(file(written, "shapes.ttl"))) == set(shapes)


def test_shapes_read_as_a_person_would_write_them_and_keep_their_names(shapes, file):
    assert {
        "Each Work has exactly one “in”, which is a Room",
        'Each “medium” of a Work is one of "painting", "print", "sculpture"',
        'Each Work with “medium” "painting" has “support”',
        "No Work shares its “number” with another entity",
    } <= {rule.message for rule in shapes}
    names = {rule.shape for rule in shapes}
    assert "urn:fcakg:shape:WorkShape" in names
    assert names == {rule.shape for rule in fcakg.shapes(file(museum(300, seed=2)))}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_found_as_pyshacl_finds_it(shapes, file, slip):
    text, entity, kind = SLIPS[slip]
    found = ours(shapes.check(file(text)))
    assert (EX + entity, kind) in {finding[:2] for finding in found}
    assert found == theirs(text, shapes.to_shacl()) == ours(shapes.check(fcakg.load(file(text))))


@pytest.mark.parametrize("slip", SLIPS)
def test_a_graph_shows_its_own_slip_first(file, slip):
    text, entity, _ = SLIPS[slip]
    assert entity in str(fcakg.check(file(text))).splitlines()[1]


def test_a_clean_graph_has_no_findings(file):
    assert fcakg.check(file(CLEAN)).conforms


@pytest.mark.parametrize(
    ("more", "kind"),
    [
        (':work4 :note "1"^^xsd:interger .', "unknownDatatype"),
        (':work4 :note "maybe"^^xsd:boolean .', "illTyped"),
        (":work4 :heigth 4 .", "spelling"),
        (":x a :Artsit .", "spelling"),
    ],
)
def test_odd_values_need_no_shape(file, more, kind):
    assert [it.constraint.kind for it in fcakg.check(file(CLEAN + more))] == [kind]


def test_a_small_class_is_no_exception_to_a_large_one(file):
    rooms = "".join(f":r{n} a :Room ; :partOf :floor .\n" for n in range(40))
    building = file(PREFIXES + rooms + ":floor a :Floor ; :partOf :hall . :hall a :Building .")
    assert fcakg.check(building).conforms
    assert not fcakg.axioms(building, min_confidence=0.9).suspects()


def test_findings_with_one_cause_are_one_line(file):
    found = fcakg.check(file(without(":room3 a")))
    assert len(found) > 3 and found.status.endswith("from 1 cause")


def test_a_handful_of_entities_make_no_rule(file):
    few = fcakg.shapes(file(PREFIXES + "".join(f":e{n} a :C ; :r 1 .\n" for n in range(5))))
    assert not few and "under 6 entities: 1" in few.notes[0]


@pytest.mark.parametrize(
    "dialect",
    [
        lambda text: text.replace(" a :", " <http://www.wikidata.org/prop/direct/P31> :"),
        lambda text: text.replace("1 a :Room", "1 a :Hall") + ":Hall rdfs:subClassOf :Room .",
        lambda text: (
            text.replace("1 a :Room", "1 a :Zimmer").replace("1 :in", "1 :inside")
            + ":Room <http://www.w3.org/2002/07/owl#equivalentClass> :Zimmer ."
            + ":inside rdfs:subPropertyOf :in ."
        ),
        lambda text: re.sub(r":height (\d*5) ", r":height \1.0 ", text) + ":z :weight 30.0, 4e1 .",
        lambda text: without(r"\S+ a :", text),
    ],
    ids=["P31", "subclass", "equivalents", "spellings", "untyped"],
)
def test_shapes_follow_how_the_source_states_things(file, dialect):
    found = fcakg.shapes(file(dialect(CLEAN)))
    assert (
        not theirs(dialect(CLEAN), found.to_shacl()) and found.check(file(dialect(CLEAN))).conforms
    )
    text = dialect(without(":work4 :height") + ":work11 :in :nowhere .")
    expected = theirs(text, found.to_shacl())
    assert {entity for entity, *_ in expected} == {EX + "work4", EX + "work11"}
    assert ours(found.check(file(text))) == ours(found.check(fcakg.load(file(text)))) == expected


def test_shapes_of_a_table_apply_to_the_table(file):
    rows = "id,kind,price\n" + "".join(f"item {n},tool,{n + 5}\n" for n in range(30))
    written = file(fcakg.shapes(file(rows, "items.csv")).to_shacl(), "shapes.ttl")
    assert fcakg.check(file(rows, "items.csv"), written).conforms
    [finding] = fcakg.check(file(rows + "late,tool,\n", "items.csv"), written)
    assert finding.entity.endswith("late") and finding.constraint.kind == "minCount"


def test_relative_iris_stay_so(file):
    data = file(CLEAN.replace(":Room", "<Room>").replace('"print"', "<print>"))
    written = file(fcakg.shapes(data).to_shacl(), "shapes.ttl")
    assert "sh:class <Room>" in written.read_text()
    assert pyshacl.validate(str(data), shacl_graph=str(written))[0]
    assert fcakg.check(data, written).conforms


def test_the_nodes_of_a_schema_get_no_shapes(shapes, file):
    shacl = "<http://www.w3.org/ns/shacl#"
    rules = "".join(f":s{n} a {shacl}NodeShape> ; {shacl}order> {n} .\n" for n in range(30))
    assert set(fcakg.shapes(file(CLEAN + rules))) == set(shapes)


def test_shex(shapes):
    schema = shapes.to_shex()
    assert "  :in EXTRA rdf:type { rdf:type [:Room] + } ;\n" in schema
    assert "# not in ShEx: No Work shares its “number” with another entity" in schema


def test_a_job_in_ci(file, command, tmp_path):
    shapes, accepted = tmp_path / "shapes.ttl", tmp_path / "accepted.csv"
    assert command("shapes", file(CLEAN), "--shacl", shapes).returncode == 0
    assert command("check", file(CLEAN), "--shapes", shapes).returncode == 0
    old = CLEAN + ":work4 :height 21 . [] a :Room ."
    assert command("check", file(old), "--shapes", shapes, "--csv", accepted).returncode == 4
    same = old + "[] :before [ :a 1 ] ."
    assert command("check", file(same), "--shapes", shapes, "--baseline", accepted).returncode == 0
    worse = file(old + ":work4 :height 22 .")
    done = command("check", worse, "--shapes", shapes, "--baseline", accepted, "--json")
    [record] = json.loads(done.stdout)["records"]
    assert (done.returncode, record["entity"], record["constraint"]) == (
        4,
        EX + "work4",
        "maxCount 1",
    )
    assert "holds no findings" in command("check", worse, "--baseline", shapes).stderr


@pytest.mark.parametrize("name", ["nmwa/nmwa.ttl.gz", "wd50k/wd50k.nt.gz"])
def test_each_rule_has_exceptions_just_if_it_says_so(data, name):
    graph = fcakg.load(data / "kg" / name)
    shapes = fcakg.shapes(graph)
    broken = {(it.constraint.shape, it.constraint.message) for it in shapes.check(graph)}
    assert broken == {(rule.shape, rule.message) for rule in shapes if rule.exceptions}


@pytest.mark.parametrize(
    ("name", "errors"),
    [
        ("nmwa/nmwa.ttl.gz", ["audubon_james_john/birth_year", '"1920 / 1940"']),
        ("brick/soda_brick.ttl", ["floor_8", "floor_o"]),
    ],
)
def test_known_errors_of_real_graphs_come_first(data, name, errors):
    graph = fcakg.load(data / "kg" / name)
    for found in (fcakg.check(graph), fcakg.axioms(graph, min_confidence=0.95).suspects()):
        assert all(error in str(found) for error in errors)
