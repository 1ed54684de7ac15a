import pytest

from fcakg import Graph, UnknownNameError
from fcakg.graph import names
from fcakg.graph.iris import LABEL, WD

ONE, OTHER = "http://one.org/", "http://other.org/"
NAMES = Graph.from_triples(
    [
        (WD + "Q90", "near", WD + "Q830149"),
        (WD + "Q90", LABEL, '"Paris"@en'),
        (WD + "Q830149", LABEL, '"Paris"@en'),
        (ONE + "Ann", "knows", OTHER + "Ann"),
        (ONE + "Ann", "knows", ONE + "New_York"),
        (WD + "Q64", "near", WD + "Q1055"),
        (WD + "Q64", LABEL, '"Berlin"@en'),
    ]
).names


def test_namesakes_stay_apart():
    assert NAMES.show(WD + "Q64") == "Berlin"
    assert NAMES.show(WD + "Q90") == "Paris (Q90)"
    assert NAMES.show(ONE + "Ann") == "Ann (<http://one.org/Ann>)"
    assert all(NAMES.resolve(NAMES.show(term)) == term for term in NAMES.terms["entity"])


@pytest.mark.parametrize("name", ["Berlin", "berlin ", "Q64", "wd:Q64", WD + "Q64", f"<{WD}Q64>"])
def test_an_entity_has_many_names(name):
    assert NAMES.resolve(name) == WD + "Q64"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Paris", r"ambiguous; write 'Paris \(Q830149\)' or 'Paris \(Q90\)'"),
        ("Berlim", "unknown entity 'Berlim'; did you mean 'Berlin'"),
        ("wd:Q65", "did you mean 'wd:Q64'"),
    ],
)
def test_a_name_that_is_not_one_thing_is_refused(name, message):
    with pytest.raises(UnknownNameError, match=message):
        NAMES.resolve(name)


def test_a_bare_number_is_opaque():
    assert [NAMES.is_opaque(t) for t in (WD + "Q1055", WD + "Q64", ONE + "Ann")] == [
        True,
        False,
        False,
    ]


def test_many_look_ups_read_the_terms_once(monkeypatch):
    rows = [(f"{WD}Q{n}", p, f'"Item {n}"') for n in range(200) for p in (LABEL, "r")]
    known, calls = Graph.from_triples(rows).names, []
    monkeypatch.setattr(names, "local_name", lambda term: calls.append(term) or term[len(WD) :])
    for n in range(200):
        assert known.resolve(f"Q{n}") == known.resolve(f"item {n}") == f"{WD}Q{n}"
    assert len(calls) == 200


@pytest.mark.parametrize(
    ("local", "fits"), [("é-1", True), ("m²", False), ("µg", False), ("-a", False)]
)
def test_only_what_sparql_allows_follows_a_prefix(local, fits):
    assert NAMES.abbreviate(WD + local) == (f"wd:{local}" if fits else f"<{WD}{local}>")
