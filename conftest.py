"""The examples in docstrings run in a scratch folder that holds the project's `examples`."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _docstring_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        (folder / "examples").symlink_to(Path(__file__).parent / "examples")
        request.getfixturevalue("monkeypatch").chdir(folder)
