"""Every example in the manual runs, and prints what the page shows."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pages
def test_the_examples_run(page, command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    names, report = {}, []
    text = page.read_text(encoding="utf-8")
    for kind, block in re.findall(r"^```(pycon|console)\n(.*?)^```", text, re.M | re.S):
        if kind == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            doctest.DocTestRunner(False, False, FLAGS).run(
                example, out=report.append, clear_globs=False
            )
            names = example.globs
            continue
        joined = block.replace("\\\n", " ")
        for line, shown in re.findall(r"^\$ fcakg (.*)\n((?:(?!\$ ).*\n)*)", joined, re.M):
            done = command(*shlex.split(line, comments=True))
            outputs = (done.stdout, done.stdout + done.stderr, done.stderr + done.stdout)
            matches = any(
                doctest.OutputChecker().check_output(shown, out, FLAGS) for out in outputs
            )
            if done.returncode or (shown.strip() and not matches):
                report.append(f"fcakg {line}\n{done.stdout}{done.stderr}")
    assert not report, "\n".join(report)


@pages
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / Path(target)).exists()] == []
