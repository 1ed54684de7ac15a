import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fcakg.core import bits


@given(st.integers(0, 200), st.integers(0, 200), st.integers(0, 99))
def test_matrices_behave_like_their_truth_values(height, width, seed):
    truth = np.random.default_rng(seed).random((height, width)) < 0.3
    rows = bits.pack(truth)
    assert np.array_equal(bits.unpack(rows, width), truth)
    assert np.array_equal(bits.transpose(rows, width), bits.pack(truth.T))
    assert np.array_equal(bits.from_pairs(*np.nonzero(truth), height, width), rows)
    assert np.array_equal(bits.cells(rows), np.nonzero(truth))
    assert np.array_equal(bits.count(rows), truth.sum(axis=1))
    assert np.array_equal(bits.intersection(rows, width), bits.pack(truth.all(axis=0)))
    first, kind = bits.distinct(rows)
    assert np.array_equal(rows[first][kind], rows)
    assert len(first) == len({row.tobytes() for row in rows})


def test_a_matrix_of_several_bands_transposes():
    truth = np.random.default_rng(0).random((5000, 900)) < 0.5
    assert np.array_equal(bits.transpose(bits.pack(truth), 900), bits.pack(truth.T))


def test_a_view_holds_the_elements():
    assert bits.view(bits.from_ids([0, 65], 70), 70).to01() == "1" + "0" * 64 + "10000"
