from functools import partial

import pytest

from tests.graph import helpers


@pytest.fixture
def turtle(tmp_path):
    """Load Turtle text, with the usual prefixes."""
    return partial(helpers.turtle, tmp_path)


@pytest.fixture
def file(tmp_path):
    """Write a file of some name and content, and give its path."""
    return partial(helpers.written, tmp_path)
