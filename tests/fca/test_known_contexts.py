"""Public contexts, read with no option, against the counts that other tools give."""

import csv

from fcakg import Context


def test_every_expected_count(data, subtests):
    with (data / "contexts" / "expected.tsv").open() as table:
        expected = list(csv.DictReader(table, delimiter="\t"))
    assert expected
    for row in expected:
        with subtests.test(row["file"], min_support=row["min_support"]):
            context = Context.read(data / "contexts" / row["file"])
            assert context.shape == (int(row["objects"]), int(row["attributes"]))
            lattice = context.lattice(int(row["min_support"]))
            assert len(lattice) == int(row["concepts"])
            if row["cover_edges"]:
                assert len(lattice.edges) == int(row["cover_edges"])
            if row["canonical_base"]:
                assert len(context.implications()) == int(row["canonical_base"])


def test_a_many_valued_table_scales_to_its_published_context(data):
    context = Context.read(data / "contexts" / "nursery.csv.gz")
    assert (context.shape, len(context.lattice())) == ((12960, 32), 183079)


def test_missing_votes_give_no_attribute(data):
    context = Context.read(data / "contexts" / "house-votes-84.csv")
    assert context.shape == (427, 34)
    assert len(context.intent("1")) == 16
