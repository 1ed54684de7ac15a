"""What the ranking weights are for, on graphs in which one analogy is plainly the better.

The poorer one comes first in the alphabet, and so wins a tie.
"""

from itertools import pairwise

import pytest

import fcakg
from fcakg.analogy import generate, solve
from fcakg.graph.iris import LABEL, SUBCLASS, TYPE
from tests.graphs import index_from


def pair(name, classes="AB", roles="rr", value=None):
    """Two entities that share a value. Classes and roles have one letter each."""
    sides = zip((f"{name}1", f"{name}2"), classes, roles, strict=True)
    return [t for e, c, r in sides for t in [(e, TYPE, c), (e, r, value or f"v{name}")]]


def below(parent, children):
    return [(child, SUBCLASS, parent) for child in children]


def members(classes, count, name="m"):
    """Instances of all these classes, of which nothing else is said."""
    return [(f"{name}{classes}{n}", TYPE, c) for n in range(count) for c in classes]


def typed(**classes):
    return [(entity, TYPE, c) for entity, own in classes.items() for c in own]


def uses(role, count, values):
    """Statements about entities without a class, which take part in no analogy."""
    return [(f"u{role}{n}", role, f"w{role}{n % values}") for n in range(count)]


def said(*statements):
    return [tuple(statement.split()) for statement in statements]


def chain(*classes):
    return [(lower, SUBCLASS, upper) for lower, upper in pairwise(classes)]


A, Z = pair("a"), pair("z")
#: A second shared value, which a real flaw must outweigh.
HEAD_START = said("a1 h vh", "a2 h vh", "z1 h vi", "z2 h vj")
COUSINS = chain(*"EFGHR") + chain(*"IJKLR")

FLAWS = {
    "the value is a literal": pair("a", value='"x"') + Z,
    "the role holds both ways": (
        pair("a", roles="tt") + Z + said("va t a1", "va t a2", "vz u z1", "vz u z2")
    ),
    "one side owns the value": (
        pair("a", roles="or") + pair("z", roles="sr") + uses("o", 30, 30) + uses("s", 30, 20)
    ),
    "the value is one side's class": pair("a", value="A") + Z,
    "the two are linked": A + Z + said("a1 k a2", "z1 k x", "y k z2"),
    "the two are namesakes": [*A, *Z, ("a1", LABEL, '"Rose I"'), ("a2", LABEL, '"Rose II"')],
    "the two have no names": pair("Q") + Z,
    "the classes have no names": pair("a", ["C1", "C2"]) + Z + below("P", ["C1", "C2"]),
    "both are mainly of one class": (
        A
        + Z
        + members("K", 9)
        + members("L", 9)
        + members("M", 9)
        + typed(a1="M", a2="M", z1="KN", z2="LN")
    ),
    "both have a third class": (A + Z + members("A", 3) + members("B", 3) + typed(a1="N", a2="N")),
    "one side has the other's role too": (
        pair("a", roles="rs") + pair("z", roles="rs") + said("a2 r x", "z2 t y")
    ),
    "no class holds both": pair("a", "CD") + pair("z", "EI") + COUSINS + HEAD_START,
    "neither a class nor a role is shared": pair("a", "CD", "st") + pair("z", "CD"),
    "one class is the other's parent": pair("a", "AP") + Z + HEAD_START,
    "the class is the same": pair("a", "AA") + pair("z", "AP") + HEAD_START + members("B", 1),
    "the classes fail the paper's filters": (
        pair("a", "CD")
        + members("C", 2)
        + members("D", 2)
        + below("R", "CD")
        + Z
        + members("A", 1)
        + members("B", 1)
        + members("E", 2)
        + below("P", "E")
    ),
    "the classes overlap": (
        pair("a", "CD")
        + below("P", "CD")
        + members("CD", 1)
        + members("C", 2)
        + members("D", 2)
        + Z
        + members("A", 3)
        + members("B", 3)
        + HEAD_START
    ),
    "the contrast lies higher up": pair("a", "CD") + chain(*"CA") + chain(*"DB") + Z,
    "the common class is wide": pair("a", "CD") + below("R", "CD") + members("R", 4) + Z,
    "little is said of the two": A + Z + said("z1 s x", "z2 t y"),
    "little is said of the value": A + Z + said("vz s x"),
    "two common values are worth less than a rare one": (
        Z
        + said("z1 s x", "z2 t y")
        + pair("a", roles="oo", value="wo0")
        + uses("o", 6, 2)
        + said("a1 p wp0", "a2 p wp0")
        + uses("p", 6, 2)
    ),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_the_sound_analogy_comes_first(flaw):
    found = generate(index_from(FLAWS[flaw] + below("P", "AB")), level="instance")
    pairs = [each.first + each.second for each in found]
    assert pairs[0] == "z1z2" and {"a1a2", "Q1Q2"} & set(pairs)


def test_variety_does_not_put_a_poor_analogy_before_a_good_one():
    triples = pair("y") + Z + pair("a", "CD", "st", '"x"') + below("P", "ABCD") + uses("s", 2, 1)
    found = generate(index_from(triples + uses("t", 2, 1)), level="instance")
    assert [each.first for each in found] == ["y1", "z1", "a1"]


def test_class_analogies_are_few_while_the_others_are_good():
    triples = [t for n in range(9) for t in pair(f"e{n}", [f"A{n}x", f"B{n}x"])]
    triples += below("P", [f"{side}{n}x" for n in range(9) for side in "AB"])
    assert [each.level for each in generate(index_from(triples), 10)] == ["instance"] * 9 + [
        "class"
    ]


def two_children(name, evidence, under=""):
    """Two classes under different parents, with two instances each, that add the same thing."""
    triples = []
    for side in "12":
        parent = f"{under or name} kind {side}"
        child = f"{name} {parent}" if evidence == "label" else f"{name}{side}"
        instances = [f"{name}{side}{n}" for n in "ij"]
        triples += [(child, SUBCLASS, parent), (f"{name}{side}k", TYPE, parent)]
        triples += [(instance, TYPE, child) for instance in instances]
        subjects = {"instances": instances, "statement": [child]}.get(evidence, [])
        triples += [(subject, f"r{name}", f"v{name}") for subject in subjects]
    return triples


@pytest.mark.parametrize(("poorer", "better"), [("statement", "instances"), ("label", "statement")])
def test_firmer_evidence_makes_the_better_class_analogy(poorer, better):
    triples = two_children("a", poorer) + two_children("z", better) + members("M", 200)
    found = generate(index_from(triples), level="class")
    assert [each.first[0] for each in found] == ["z", "a"]


def test_a_qualifier_is_firmer_than_a_statement(tmp_path):
    rows = ["Q1,P279,Q11", "Q2,P279,Q12", "Q1,P186,Q9", "Q2,P186,Q9"]
    rows += ["Q3,P279,Q13,P642,Q8", "Q4,P279,Q14,P642,Q8"]
    (tmp_path / "statements.txt").write_text("\n".join(rows))
    terms = sorted({term for row in rows for term in row.split(",")})
    labels = (f"{term}\tlabel\t'{chr(97 + n)}'@en\n" for n, term in enumerate(terms))
    (tmp_path / "labels.tsv").write_text("node1\tlabel\tnode2\n" + "".join(labels))
    found = generate(fcakg.load(*tmp_path.iterdir()), level="class")
    assert [each.first[-2:] for each in found] == ["Q3", "Q1"]


SIBLINGS = below("P", "AB") + members("A", 1) + members("B", 1)


def test_variety_does_not_put_mere_siblings_before_a_shared_statement():
    triples = two_children("y", "instances") + two_children("z", "instances", under="y")
    found = generate(index_from(triples + SIBLINGS), 3, level="class")
    assert [each.first for each in found] == ["y1", "z1", "A"]


def test_a_shared_word_says_more_than_a_shared_parent():
    found = generate(
        index_from(SIBLINGS + members("A", 2) + members("B", 2) + two_children("z", "label")),
        level="class",
    )
    assert [each.kind for each in found] == ["parent-child", "sibling"]


@pytest.mark.parametrize("flaw", ["nameless", "nested", "vague"])
def test_a_flawed_class_analogy_comes_second(flaw):
    triples = two_children("a", "statement") + two_children("z", "statement")
    if flaw == "nested":
        triples += [("a kind 1", SUBCLASS, "a kind 2"), ("z kind 1", SUBCLASS, "another")]
    elif flaw == "vague":
        triples += members(["a1"], 1) + members(["a2"], 1) + members(["a kind 1"], 900)
    else:
        triples = [tuple(term.replace("a kind ", "Q") for term in triple) for triple in triples]
    found = generate(index_from(triples), level="class", kind="parent-child")
    assert [each.first[0] for each in found] == ["z", "a"]


def test_one_statement_outweighs_a_detour():
    triples = said("a r b", "a r b2", "c r z", "a s m", "m t b", "c s n", "n t d")
    assert [each.name for each in solve(index_from(triples), "a", "b", "c")] == ["z", "d"]


def test_the_wording_outweighs_a_chance_likeness():
    triples = below("bridge", ["iron bridge"]) + below("tower", ["iron tower", "belfry"])
    triples += [(kind, "studied in", "engineering") for kind in ("iron bridge", "belfry")]
    assert solve(index_from(triples), "bridge", "iron bridge", "tower")[0].name == "iron tower"


def test_likeness_outweighs_a_slightly_surer_way():
    triples = said("a r b", "a s b", "c r d", "c s z", "c s y", "c s x", "c s w")
    triples += [(name, TYPE, "K") for name in "bz"] + said("b t v", "z t v") + members("M", 50)
    assert solve(index_from(triples), "a", "b", "c")[0].name == "z"
