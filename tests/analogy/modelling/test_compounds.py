import gc
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakg
from fcakg import Graph
from fcakg.analogy import audit, category
from fcakg.analogy.facts import FactTable, Statement
from fcakg.analogy.modelling.categories import from_text
from fcakg.analogy.modelling.differences import Differences
from fcakg.graph.iris import SUBCLASS, TYPE, WD, WDT, XSD
from tests.analogy import oracle
from tests.graphs import index_from

LABELS = {
    "Q282": "wine",
    "Q1827": "red wine",
    "Q10210": "white wine",
    "Q99": "Rioja",
    "Q8104": "atmosphere",
    "Q6311": "Martian atmosphere",
    "Q111": "Mars",
    "Q3142": "red",
    "P462": "color",
    "P642": "of",
}
STATEMENTS = """\
Q1827,P279,Q282
Q10210,P279,Q282
Q99,P279,Q282
Q6311,P279,Q8104,P642,Q111
Q1827,P462,Q3142
Q282,P186,Q10978
Q10210,P186,Q10978
Q10210,P1889,Q99
"""


@pytest.fixture
def wines(tmp_path):
    (tmp_path / "statements.txt").write_text(STATEMENTS)
    rows = (f"{item}\tlabel\t'{label}'@en\n" for item, label in LABELS.items())
    (tmp_path / "labels.tsv").write_text("node1\tlabel\tnode2\n" + "".join(rows))
    return fcakg.load(*tmp_path.iterdir())


def table(found):
    return [list(record.values()) for record in found.records()]


def test_table_one(wines):
    found = audit(wines)
    assert table(found) == [
        ["red wine", "wine", "property", "", "color: red", "", "Rioja; white wine"],
        ["Martian atmosphere", "atmosphere", "unknown", "of: Mars", "", "", ""],
        ["white wine", "wine", "property", "", "", "", "Rioja; red wine"],
    ]
    assert found[0].statements == ((WDT + "P462", WD + "Q3142"),)
    assert (found.pairs, found.explained) == (4, 2 / 3)


def test_what_all_instances_share_counts_unless_the_parents_do():
    triples = [("Ohio county", SUBCLASS, "county"), ("c", TYPE, "county")]
    triples += [(name, TYPE, "Ohio county") for name in "ab"]
    triples += [(name, "region", "Ohio") for name in "ab"] + [(n, "country", "US") for n in "abc"]
    [found] = audit(Graph.from_triples(triples))
    assert found.of_instances == (("region", "Ohio"),)
    assert (found.category.name, found.explained) == ("location", False)


@given(oracle.hierarchies, st.sets(oracle.entities, min_size=1), st.randoms())
def test_kept_verdicts_equal_a_look_at_all_instances(hierarchy, holders, random):
    graph = index_from([*hierarchy, *((holder, "r", "v") for holder in holders)])
    differences = Differences(FactTable(graph))
    for one in random.sample(range(len(graph.classes)), len(graph.classes)):
        expected = graph.iris(graph.extent(one)) <= holders
        assert differences._holds_throughout(Statement("r", "v"), one) == expected


def test_a_statement_outweighs_a_mere_adjective(culture):
    assert category(culture, "religious building", "building") == (
        "purpose",
        "statement, use: worship",
    )


def test_the_graph_tells_places_from_other_names():
    triples = [("Peru", TYPE, "country"), ("Islam", TYPE, "religion")]
    triples += [("city of Peru", SUBCLASS, "city"), ("angel in Islam", SUBCLASS, "angel")]
    assert [row.category.name for row in audit(Graph.from_triples(triples))] == [
        "property",
        "location",
    ]


@pytest.mark.parametrize(
    ("child", "parent", "description", "expected"),
    [
        ("tool for carving", "tool", "", "purpose"),
        ("electrical charge", "charge", "", "property"),
        ("Islam in Denmark", "Islam", "", "location"),
        ("women's rights", "right", "", "ownership"),
        ("WoodenBridge", "Bridge", "", "material"),
        ("igloo", "shelter", "dome built of snow", "material"),
        ("Shia Islam", "Islam", "", "instance"),
        ("1920s jazz", "jazz", "", "temporal"),
        ("Bundesminister", "minister", "", "unknown"),
        ("", "", "", "unknown"),
    ],
)
def test_categories_from_text(child, parent, description, expected):
    assert from_text(child, parent, description).name == expected


def test_a_graph_without_compounds():
    assert audit(Graph.from_triples([("a", "r", "b")])).explained == 0


def test_a_literal_is_shown_by_its_text():
    date = f'"1917-04-01"^^<{XSD}date>'
    graph = Graph.from_triples([("hot jazz", SUBCLASS, "jazz"), ("hot jazz", "began", date)])
    assert table(audit(graph))[0][4] == "began: 1917-04-01"
    assert category(graph, "hot jazz", "jazz") == ("temporal", "statement, began: 1917-04-01")


def test_a_large_family_is_cut():
    graph = Graph.from_triples([(f"gene {n}", SUBCLASS, "gene") for n in range(1, 8)])
    assert table(audit(graph))[1][-1] == "gene 1; gene 3; gene 4; gene 5; 2 more"


def test_asking_for_a_category_does_not_keep_the_graph_alive():
    graph = Graph.from_triples([("iron wire", SUBCLASS, "wire")])
    assert category(graph, "iron wire", "wire").name == "material"
    alive = weakref.ref(graph)
    del graph
    gc.collect()
    assert alive() is None
