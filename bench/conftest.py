"""Where the benchmarks find their data."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_folder():
    """The folder of public data sets, or None: then generated data stands in."""
    default = Path(__file__).parent.parent.parent / "shared" / "data"
    folder = Path(os.environ.get("FCAKG_DATA", default))
    return folder if folder.is_dir() else None
