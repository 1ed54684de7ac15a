"""What people read of a scaled table leaves out the facts of its scales, and loses nothing."""

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from fcakg import Context
from fcakg.fca.implications import Implications
from tests.conftest import ROOT

RENTALS = ROOT / "examples" / "tables" / "rentals.csv"
KINDS = ["nominal", "ordinal:1,2,3", "interordinal:1,2,3", "binned:1,3"]


@given(
    st.lists(st.lists(st.integers(0, 3), min_size=2, max_size=2), min_size=1, max_size=7),
    st.lists(st.sampled_from(KINDS), min_size=2, max_size=2),
)
def test_readable_rules_and_the_scales_give_the_whole_base(rows, kinds):
    def scaled(rows):
        frame = pd.DataFrame(rows, columns=["a", "b"])
        return Context.from_dataframe(frame, dict(zip("ab", kinds, strict=True)))

    context = scaled(rows)
    possible = scaled([(a, b) for a in range(4) for b in range(4)])
    scales = possible.subcontext(attributes=context.attributes).implications()
    base = context.implications()
    readable = list(base.readable())
    stated = [
        (rule.premise, context.attributes if rule.conclusion == ("⊥",) else rule.conclusion)
        for rule in readable
    ]
    together = Implications.of([*scales, *stated], context)
    assert all(map(together.entails, base))
    assert all(base.entails(*rule) for rule in stated)
    for rule in readable:
        for name in rule.premise:
            others = set(rule.premise) - {name}
            # With an attribute that no object can have, anything follows.
            assert not possible.extent(others) or not scales.entails(others, name)


def test_text_and_pictures_name_the_tightest_threshold_only():
    context = Context.read(RENTALS)
    base = context.implications()
    assert (base[0].premise, base[0].conclusion) == (("rooms<3",), ("rooms<4",))
    assert str(base).startswith("rent<1400 → rooms<4  [5]\n")
    assert "rooms<2, rooms<3" not in f"{base}{context.associations()}"
    assert "rooms&lt;2, rooms&lt;3" not in base._repr_html_()
    part = context.subcontext(attributes=["rooms<2", "rooms<4", "rooms≥4"])
    labels = [tuple(node.lines) for node in part.lattice().diagram(labels="full").nodes]
    assert sorted(labels) == [(), ("rooms<2",), ("rooms<4",), ("rooms≥4",), ("⊥",)]


def test_the_command_lists_what_is_readable_and_exports_all(command, tmp_path):
    assert "rooms<2, rent<1150, condition=fair" in command("lattice", RENTALS).stdout
    run = command("lattice", RENTALS, "--implications", "--csv", tmp_path / "a.csv")
    assert "rooms<3 → rooms<4" not in run.stdout
    assert "facts of the scales: 1" in run.stderr
    assert "rooms<3,rooms<4,5" in (tmp_path / "a.csv").read_text()


def test_exploration_does_not_ask_what_the_scales_say(command, monkeypatch, tmp_path):
    (tmp_path / "a.csv").write_text("name,v,w\na,1,x\nb,2,x\nc,3,\n")
    monkeypatch.setattr("builtins.input", lambda: "yes")
    asked = command("lattice", tmp_path / "a.csv", "--explore").stderr
    assert "with v<3 have w?" in asked
    assert "have v<3?" not in asked.replace("with w have v<3?", "")


def test_a_base_with_nothing_to_read_says_why():
    base = Context.from_dataframe(pd.DataFrame({"v": ["red", "green", "blue"]})).implications()
    assert str(base) == "3 implications, all facts of the scales"
