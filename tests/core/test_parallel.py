from collections import deque
from types import SimpleNamespace

import pytest

from fcakg import InputError
from fcakg.core import parallel


def halve(smallest, span):
    middle = len(span) // 2
    return span, [span[:middle], span[middle:]] if len(span) > smallest else []


@pytest.mark.parametrize("threads", ["1", "3"])
def test_units_that_are_left_come_last(threads, monkeypatch):
    monkeypatch.setenv("FCAKG_THREADS", threads)
    assert list(parallel.unfold(halve, 1, ["abcd"])) == ["abcd", "ab", "cd", "a", "b", "c", "d"]


@pytest.mark.parametrize("threads", [1, 2, 64])
def test_tasks_of_several_units_keep_the_order_and_shrink_at_the_end(threads):
    sizes = []

    def submit(spans):
        sizes.append(len(spans))
        return SimpleNamespace(result=lambda: [halve(1, span) for span in spans])

    pool = parallel.Pool(submit, lambda: threads, 16)
    found = list(parallel.drain(deque([range(4000)]), pool))
    assert found == list(parallel.unfold(halve, 1, [range(4000)]))
    assert 1 < max(sizes) <= 16
    assert sizes[-parallel.AHEAD * threads :] == [1] * parallel.AHEAD * threads


def test_an_error_in_a_unit_comes_out():
    with pytest.raises(ZeroDivisionError):
        list(parallel.each(divmod, 1, [2, 1, 0]))


def test_only_a_dask_client_is_a_client():
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="Client"):
        list(parallel.each(pow, 2, [1], client="localhost"))
