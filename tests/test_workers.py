import pytest

from fcakg import InputError, workers


def halve(smallest, span):
    middle = len(span) // 2
    return span, [span[:middle], span[middle:]] if len(span) > smallest else []


@pytest.mark.parametrize("threads", ["1", "3"])
def test_units_that_are_left_come_last(threads, monkeypatch):
    monkeypatch.setenv("FCAKG_THREADS", threads)
    assert list(workers.unfold(halve, 1, ["abcd"])) == ["abcd", "ab", "cd", "a", "b", "c", "d"]


def test_an_error_in_a_unit_comes_out():
    with pytest.raises(ZeroDivisionError):
        list(workers.each(divmod, 1, [2, 1, 0]))


def test_only_a_dask_client_is_a_client():
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="Client"):
        list(workers.each(pow, 2, [1], client="localhost"))
