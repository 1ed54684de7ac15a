import pytest

from fcakg import InputError, LimitError
from fcakg.core.budget import Meter


def test_effort_multiplies_the_allowance_within_64_bits():
    assert Meter.of("lattice", 2.5).left == 2.5 * Meter.of("lattice").left
    assert Meter.of("lattice", float("inf")).left < 2**63


@pytest.mark.parametrize("effort", [0, -1, float("nan"), True, "2", None])
def test_effort_is_a_positive_number(effort):
    with pytest.raises(InputError, match="`effort` must be"):
        Meter.of("lattice", effort)


def test_a_part_gets_no_more_than_is_left():
    meter = Meter(100)
    meter.part(0.9).charge(80, "the first step")
    with pytest.raises(LimitError, match=r"the second step needs more work .* raise `effort`"):
        meter.part(0.9).charge(21, "the second step")


def test_the_whole_knows_when_a_part_ran_out_of_time():
    meter = Meter.of("learning", time_limit=-1)
    with pytest.raises(LimitError, match="raise `time_limit`"):
        meter.part(0.5).charge(1, "the step")
    assert meter.timed_out
