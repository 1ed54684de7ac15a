import pytest

import fcakg
from tests.conftest import ROOT

EU = ROOT / "examples" / "wikidata_eu"


@pytest.fixture(scope="session")
def eu():
    return fcakg.load(EU / "eu.ttl")


@pytest.fixture(scope="session")
def states():
    return fcakg.core.files.read_lines(EU / "members.txt")


@pytest.fixture(scope="session")
def result(eu, states):
    return fcakg.cluster(eu, objects=states)
