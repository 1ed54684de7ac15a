import pytest

import fcakg

IMPORTING = "<urn:x:a> <http://www.w3.org/2002/07/owl#imports> <urn:x:b> ."


@pytest.mark.parametrize(
    "catalog",
    [
        '<?xml version="1.0" encoding="version"?><catalog/>',
        '<catalog><uri name="urn:x:b" uri="http://["/></catalog>',
        "<catalog>",
    ],
)
def test_a_damaged_catalog_is_named(file, catalog):
    file("catalog-v001.xml", catalog)
    with pytest.raises(fcakg.InputError, match=r"catalog-v001\.xml: not a well-formed catalog"):
        fcakg.load(file("a.ttl", IMPORTING))


def test_an_import_with_an_impossible_path_is_not_followed(file):
    file("catalog-v001.xml", f'<catalog><uri name="urn:x:b" uri="{"b" * 300}"/></catalog>')
    assert "was not followed" in " ".join(fcakg.load(file("a.ttl", IMPORTING)).notes)


def test_a_language_tag_that_is_none(file):
    text = """<Ontology xmlns="http://www.w3.org/2002/07/owl#"><AnnotationAssertion>
    <AnnotationProperty IRI="http://www.w3.org/2000/01/rdf-schema#label"/><IRI>urn:x:a</IRI>
    <Literal xml:lang="a:b#">a</Literal></AnnotationAssertion></Ontology>"""
    with pytest.raises(fcakg.InputError, match="language tag"):
        fcakg.load(file("a.owx", text))
