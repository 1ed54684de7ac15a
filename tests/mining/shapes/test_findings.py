import pytest

import fcakg
from fcakg.graph.iris import SUBCLASS

HEAD = "@prefix : <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .\n"


@pytest.fixture
def written(tmp_path):
    def write(text, name="data.ttl"):
        (tmp_path / name).write_text(HEAD + text)
        return tmp_path / name

    return write


@pytest.fixture
def zips(written):
    text = ":S sh:targetClass :Address ; sh:property [ sh:path :zip ; sh:minCount 1 ] ."
    return fcakg.load_shapes(written(text, "shapes.ttl"))


@pytest.mark.parametrize(
    ("data", "who"),
    [
        (":ann :home [ a :Address ] .", "the home of ann"),
        (":ann :job [ :site [ a :Address ] ] .", "the site of the job of ann"),
        (':ann :home [ a :Address ; :city "Rome" ], :x .', 'the home [city "Rome"] of ann'),
        ('[] a :Address ; :city "Rome" .', '[city "Rome"]'),
        ("_:a a :Address ; :next _:a .", "the next of the next of the next of []"),
    ],
)
def test_a_blank_node_is_told_by_what_the_file_says(written, zips, data, who):
    for graph in (written(data), fcakg.load(written(data))):
        assert [finding.problem for finding in zips.check(graph)] == [f"{who} has none"]


def test_a_baseline_knows_a_blank_node_however_the_graph_is_read(written, zips):
    data = ':ann :home [ a :Address ; :city "Rome" ] . [] a :Address ; :city "Bern" .'
    accepted = zips.check(written(data))
    assert len(accepted) == 2
    assert not zips.check(fcakg.load(written(data.replace("Rome", "Oslo"))), baseline=accepted)


def test_a_baseline_hides_no_more_findings_than_it_has(written, zips, tmp_path):
    one = "[] :site [ a :Address ] .\n"
    zips.check(written(one)).to_csv(tmp_path / "accepted.csv")
    assert len(zips.check(written(one * 3), baseline=tmp_path / "accepted.csv")) == 2


def test_a_code_is_a_key_across_small_classes_if_they_are_related(written):
    lines = [f':p{n} a :Class{n % 3} ; :code "S-{n - (n == 20)}" .' for n in range(90)]
    assert not fcakg.check(written("\n".join(lines)))
    lines += [f":Class{n} <{SUBCLASS}> :Product ." for n in range(3)]
    found = fcakg.check(written("\n".join(lines)))
    assert [finding.entity[-3:] for finding in found] == ["p19", "p20"]
    assert found[0].constraint.message == "No two entities share their “code”"


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ('sh:targetClass "Address"', "where sh:targetClass takes an IRI"),
        ('sh:targetClass :A ; sh:datatype "xsd:string"', "where sh:datatype takes an IRI"),
        ("sh:targetClass :A ; sh:property :Misspelt", "without an sh:path"),
        ('sh:targetClass :A ; sh:pattern "a{99999999999}"', "sh:pattern"),
        ("sh:targetClass :A ; sh:class", "mend it$"),
    ],
)
def test_slips_in_edited_shapes_are_named(written, shape, cause):
    with pytest.raises(fcakg.InputError, match=cause):
        fcakg.load_shapes(written(f":S {shape} .\n"))


def test_shex_is_refused_by_name(written):
    with pytest.raises(fcakg.InputError, match="give the shapes as SHACL"):
        fcakg.load_shapes(written("", "shapes.shex"))


def test_a_shape_that_checks_nothing_is_named(written):
    text = ":S sh:targetClass :A ; sh:class :A . :T sh:targetClass :Adress ; sh:class :A ."
    found = fcakg.check(written(":x a :A ."), written(text, "shapes.ttl"))
    assert found.notes == ("shapes whose targets match nothing in this graph: T",)


def test_imported_shapes_are_not_passed_over_in_silence(written):
    text = ":S sh:targetClass :A ; sh:class :A . :o <http://www.w3.org/2002/07/owl#imports> :more ."
    (note,) = fcakg.check(written(":x a :A ."), written(text, "shapes.ttl")).notes
    assert note.endswith("was checked: http://example.org/more")


def test_a_graph_too_small_for_rules_says_so(written):
    assert "members that a rule needs" in fcakg.check(written(":x a :A .")).notes[0]
