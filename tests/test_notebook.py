"""The tour runs in a real kernel, and its results show as pictures and tables."""

import shutil

import pytest

from tests.conftest import ROOT

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")

PICTURE, TABLE = ("image/svg+xml", "<svg"), ("text/html", "<table")
#: For the last line of a cell, how its value shows.
SHOWN = {
    "fcakg.discover(graph, k=10)": ("text/html", "Groups in"),
    "result": PICTURE,
    "baltic": TABLE,
    'lattice.attribute_concept("flies")': TABLE,
    "fcakg.learn(family, aunts, others)": TABLE,
    "rules": TABLE,
    "rules[0]": TABLE,
    "context": TABLE,
    "lattice": PICTURE,
    "context.implications()": TABLE,
}


def test_the_tour_runs(tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    tour = nbformat.read(folder / "tour.ipynb", as_version=4)
    cells = [cell for cell in tour.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "store the notebook without outputs"
    nbclient.NotebookClient(tour, timeout=600).execute(cwd=folder)
    outputs = {cell.source.splitlines()[-1]: cell.outputs for cell in cells}
    for line, (kind, tag) in SHOWN.items():
        [output] = outputs[line]
        assert tag in output.data.get(kind, ""), line
    assert (folder / "eu.html").exists()
