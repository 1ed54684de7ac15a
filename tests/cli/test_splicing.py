from pathlib import Path
from typing import Annotated

import pytest
import typer
from typer.testing import CliRunner

from fcakg.cli.common import Csv, option
from fcakg.cli.graphs import reads_graph_first


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("s,p,o\na,r,b\n")
    Path("b.csv").write_text("s,p,o\nb,s,c\n")
    app = typer.Typer()

    @app.command()
    @reads_graph_first
    def command(
        graph,
        word: Annotated[str, typer.Argument()],
        columns: Annotated[int, option("N", "", "--width")] = 1,
        csv: Csv = None,
    ):
        print(word, columns, *graph.entities)

    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False).output


def test_shared_arguments_come_first_and_may_share_a_name_with_own_ones(run):
    assert run("a.csv hi --with b.csv --width 2 --columns s,o").startswith("hi 2 a b c\n")
