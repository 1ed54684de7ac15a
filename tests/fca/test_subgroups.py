import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fcakg import Context, InputError
from fcakg.fca.subgroups import search
from tests.fca import lattice_oracle as oracle

PEOPLE = pd.DataFrame(
    {
        "job": ["cook", "cook", "pilot", "pilot", "cook", "clerk", "clerk"],
        "pay": [10, 12, 50, 60, None, 20, 22],
        "risk": ["bad", "bad", "good", "good", "good", None, "good"],
        "car": [False, False, True, True, True, False, True],
    }
)


def qualities(context, values):
    """Of every concept, from the definition."""
    found = []
    for extent in oracle.extents(context, 1, 1):
        inside = values[[g for g in range(len(values)) if extent >> g & 1]]
        found.append(len(inside) / len(values) * (inside.mean() - values.mean()))
    return sorted((quality for quality in found if quality > 1e-9), reverse=True)


@settings(max_examples=200)
@given(
    st.one_of(oracle.contexts(20, 9), oracle.contexts(300, 9), oracle.contexts(12, 80)),
    st.sampled_from(["binary", "few values", "skewed"]),
    st.sampled_from([1, 3, 25]),
    st.booleans(),
    st.integers(0, 99),
)
def test_the_best_subgroups_are_those_of_the_definition(context, kind, k, beam, seed):
    random, count = np.random.default_rng(seed), len(context.objects)
    values = {
        "binary": random.random(count) < 0.3,
        "few values": random.integers(-1, 2, count),
        "skewed": random.lognormal(size=count),
    }[kind].astype(float)
    if len(set(values)) < 2:
        return
    with pytest.MonkeyPatch.context() as patch:
        if not beam:
            patch.setattr(search, "_beam", lambda *_: [])
        found = context.subgroups(values, k)
    assert found.exact
    assert [one.quality for one in found] == pytest.approx(qualities(context, values)[:k])
    assert len({one.extent for one in found}) == len(found)
    for one in found:
        assert context.extent(one.description) == one.extent
        assert context.intent(one.extent) == one.intent
        shorter = (set(one.description) - {name} for name in one.description)
        assert all(context.extent(names) != one.extent for names in shorter)


def planted(seed, rate):
    random = np.random.default_rng(seed)
    table = random.random((4000, 30)) < 0.4
    table[:, 20] = table[:, 0] ^ (random.random(4000) < 0.03)
    inside = table[:, 0] & table[:, 1] | table[:, 2] & table[:, 3] & table[:, 4]
    return oracle.context_of(table), random.random(4000) < np.where(inside, rate, 0.1)


def test_a_varied_set_has_each_planted_group_and_nothing_of_chance():
    context, target = planted(0, 0.8)
    found = [set(one.description) for one in context.subgroups(target, varied=True)]
    assert found[:2] == [{"m0", "m1"}, {"m2", "m3", "m4"}]
    assert len(found) <= 3
    context, target = planted(1, 0.1)
    assert len(context.subgroups(target, varied=True)) == 0


def test_a_search_that_runs_out_of_work_says_so_and_keeps_what_it_has():
    context, target = planted(0, 0.8)
    found = context.subgroups(target, effort=1e-9)
    assert not found.exact and "`effort`" in found.notes[0]
    assert found[0] == context.subgroups(target)[0]


@pytest.mark.parametrize(
    ("target", "name", "column", "known", "mean"),
    [
        ("risk=bad", "risk=bad", "risk", 6, 2 / 6),
        ("Risk = BAD", "risk=bad", "risk", 6, 2 / 6),
        ("risk", "risk=bad", "risk", 6, 2 / 6),
        ("pay", "pay", "pay", 6, 29),
        ("pay=12", "pay=12", "pay", 6, 1 / 6),
        ("car", "car", "car", 7, 4 / 7),
        ("car=no", "car=no", "car", 7, 3 / 7),
        (PEOPLE["pay"], "pay", "pay", 6, 29),
    ],
)
def test_a_target_hides_its_column_and_leaves_out_the_unknown(target, name, column, known, mean):
    found = Context.from_dataframe(PEOPLE).subgroups(target)
    assert (found.target, found.mean) == (name, pytest.approx(mean))
    assert f"{known} objects" in found.status
    assert any("Left out" in note for note in found.notes) == (known < 7)
    assert found and not any(column in attribute for one in found for attribute in one.intent)


def test_a_saved_context_still_hides_the_column(tmp_path):
    Context.from_dataframe(PEOPLE).write(tmp_path / "a.cxt")
    context = Context.read(tmp_path / "a.cxt")
    for target in "risk", next(name for name in context.attributes if "pay≥" in name):
        assert not any(
            target[:3] in name for one in context.subgroups(target) for name in one.intent
        )


def test_low_values_and_parts_of_a_table():
    context = Context.from_dataframe(PEOPLE)
    assert context.subgroups("pay", 1, low=True)[0].mean == 11
    assert context.subcontext(context.objects[:4]).subgroups("pay", 1)[0].mean == 55


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("job", "give one of job=clerk, job=cook, job=pilot"),
        ("risk=bda", "did you mean 'risk=bad'"),
        ([1, 0], "each of the 7 objects"),
        ([1] * 7, "apart"),
        (["a"] * 7, "number or truth value"),
    ],
)
def test_bad_targets(target, message):
    with pytest.raises(InputError, match=message):
        Context.from_dataframe(PEOPLE).subgroups(target)


@pytest.mark.parametrize(("yes", "no", "known"), [("yes", "no", 4), ("1", "0", 4), ("x", "-", 5)])
def test_an_empty_cell_is_unknown_where_no_is_spelt_out(tmp_path, yes, no, known):
    rows = [f"a,free,{yes}", f"b,free,{yes}", f"c,pro,{no}", f"d,pro,{no}", "e,free,"]
    (tmp_path / "t.csv").write_text("\n".join(["name,plan,left", *rows]))
    context = Context.read(tmp_path / "t.csv")
    for target in ("left", "left=no"):
        assert f"of {known} objects" in context.subgroups(target, k=1).status
