import pytest

from fcakg import hypernymy
from tests.conftest import ROOT


@pytest.fixture(scope="session")
def example():
    return hypernymy.build(ROOT / "examples/hypernymy/pairs.tsv")


@pytest.fixture(scope="session")
def hearst(data):
    return hypernymy.build(data / "lexical/hearst-counts/hearst_counts.txt.gz", min_frequency=3)
