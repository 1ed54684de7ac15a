import pytest

from fcakg import Literal, UnknownNameError
from fcakg.graph.model import graph_of
from tests.graph.helpers import EX


@pytest.fixture
def graph(turtle):
    text = """
        :a a :A ; :r :b ; :s "x" ; rdfs:label "Ann" . :b a :B . :r rdfs:label "knows" .
        :A rdfs:subClassOf :B . :B rdfs:subClassOf :C . :C rdfs:subClassOf :B .
    """
    return graph_of(turtle(text))


def iris(names):
    return [EX + name for name in names]


def test_a_graph_answers_by_name(graph):
    assert graph.successors("Ann", "knows") == iris("b")
    assert graph.successors(":b", EX + "r", inverse=True) == iris("a")
    assert graph.statements("a") == [(EX + "r", EX + "b"), (EX + "s", Literal("x"))]
    assert (graph.types("a"), graph.types("a", direct=True)) == (iris("ABC"), iris("A"))
    assert (graph.instances("B"), graph.instances("B", direct=True)) == (iris("ab"), iris("b"))
    assert (graph.superclasses("A"), graph.superclasses("B")) == (iris("BC"), iris("C"))
    assert (graph.subclasses("C"), graph.subclasses("C", direct=True)) == (iris("AB"), iris("B"))
    assert (graph.names.show(EX + "r"), graph.names.resolve("knows")) == ("knows", EX + "r")
    with pytest.raises(UnknownNameError, match="did you mean 'knows'"):
        graph.successors("a", "know")


def test_its_parts_are_plain_sequences_and_show_no_ids(graph):
    classes = graph.classes
    assert (classes[-1], classes[:2], classes.index(EX + "B")) == (EX + "C", iris("AB"), 1)
    assert EX + "A" in classes and 0 not in classes and repr(classes) == repr(iris("ABC"))
    with pytest.raises(IndexError):
        classes[3]
    parts = classes, graph.names, graph.qualifiers
    public = {name for part in parts for name in dir(part) if name[0] != "_"}
    assert public == {"count", "index", "show", "resolve", "of"}
