import csv
import io

import pytest

import fcakg
from fcakg.graph.iris import LABEL, TYPE
from fcakg.output.robot import TemplateRow, robot_template
from tests.graphs import index_from

EX = "http://example.org/"
LABELS = {"r": "has part", "A": "wind instrument", "B": "reed", "C": "reed"}
GRAPH = index_from(
    [(EX + "a", EX + "r", EX + "b"), *((EX + "a", TYPE, EX + name) for name in "ABCD")]
    + [(EX + name, LABEL, f'"{label}"') for name, label in LABELS.items()]
)


def tree(text):
    return fcakg.parse(text, GRAPH).tree


def test_terms_are_named_by_a_label_of_their_own_or_else_by_iri():
    row = TemplateRow(EX + "New", "new", tree(f"A and r some <{EX}B>"), (tree("A"), tree("D")))
    _, strings, cells = csv.reader(io.StringIO(robot_template([row], GRAPH, None)), delimiter="\t")
    assert dict(zip(strings, cells, strict=True)) == {
        "ID": EX + "New",
        "LABEL": "new",
        "EC %": f"'wind instrument' and ('has part' some <{EX}B>)",
        "SC % SPLIT=|": f"'wind instrument'|<{EX}D>",
        "A rdfs:comment": "",
    }


def test_a_path_of_any_length_is_refused():
    with pytest.raises(fcakg.InputError, match="any height"):
        robot_template([TemplateRow(EX + "New", "new", tree("r+ some A"))], GRAPH, None)
