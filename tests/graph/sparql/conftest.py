from contextlib import ExitStack

import pytest

from tests.graph.helpers import PREFIXES
from tests.graph.sparql.servers import Faulty


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def serve():
    """Start a `Faulty` server with some Turtle."""
    with ExitStack() as running:
        yield lambda text=":a :r :b .": running.enter_context(Faulty(PREFIXES + text))
