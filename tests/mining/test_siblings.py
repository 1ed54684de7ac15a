import pytest

import fcakg


def term(name, *lines):
    return "\n".join(["[Term]", f"id: X:{name}", f"name: {name}", *lines, "", ""])


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    """Bones of limbs. The fifth lacks its limb, and an antler its parent."""
    text = "ontology: x\n\n" + "".join(map(term, ["bone", "limb", "tissue"]))
    for n in range(6):
        text += term(f"limb{n}", "is_a: X:limb")
        part = [f"relationship: part_of X:limb{n}"] * (n != 4)
        text += term(f"bone{n}", "is_a: X:bone", "relationship: made_of X:tissue", *part)
    text += "".join(term(f"kind{n}", "is_a: X:bone0") for n in range(30))
    text += term("antler", "relationship: made_of X:tissue")
    text += "".join(f"[Typedef]\nid: {role}\nname: {role}\n\n" for role in ("part_of", "made_of"))
    path = tmp_path_factory.mktemp("bones") / "bones.obo"
    path.write_text(text)
    return fcakg.axioms(fcakg.load(path, classes=True), min_confidence=0.9)


def test_siblings_count_once_and_inherited_restrictions_are_no_pattern(mined):
    found = {(str(it), it.support, len(it.exceptions)) for it in mined.siblings()}
    assert found == {("bone ⊑ ∃made_of.tissue", 6, 0), ("bone ⊑ ∃part_of.limb", 5, 1)}


def test_suspects_lack_a_restriction_or_a_parent(mined):
    assert set(map(str, mined.suspects())) == {"bone4 lacks ∃part_of.limb", "antler lacks bone"}
    assert "X_bone4\t\t\tpart_of some limb\t" in mined.suspects().to_robot()


def test_data_has_no_siblings_and_no_template():
    mined = fcakg.axioms(fcakg.Graph.from_triples([("a", "r", "b")]), min_confidence=0.9)
    assert not mined.siblings()
    with pytest.raises(fcakg.InputError, match="classes=True"):
        mined.suspects().to_robot()
