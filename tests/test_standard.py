import pytest

from tests import reference, standard


@pytest.mark.parametrize("check", standard.CHECKS, ids=lambda check: check.__name__)
def test_nothing_falls_short(check):
    assert list(check()) == []


def test_the_reference_is_that_of_the_docstrings():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run `make reference`"
