"""Writing the explorer, using it in headless Chromium, and drawing pictures."""

import numpy as np
import pytest

import fcakg
from bench.generate import generate
from tests.conftest import ROOT
from tests.drawing.explorer.browser import chromium, loaded

EU = ROOT / "examples" / "wikidata_eu"
#: Times some steps in the page, from the event to the end of layout, in milliseconds.
STEPS = """() => {
  const timed = (act) => {
    const start = performance.now();
    act();
    document.body.getBoundingClientRect();
    return performance.now() - start;
  };
  const box = document.querySelector("#search");
  const type = (text) => { box.value = text; box.dispatchEvent(new Event("input")) };
  const cards = () => document.querySelectorAll(".card");
  const slowest = (times) => Math.round(Math.max(...times));
  const select = slowest([...cards()].map((card) => timed(() => card.click())));
  const search = slowest(["a", "e", "1"].map((text) => timed(() => type(text))));
  const members = () => document.querySelectorAll(".members button");
  const compare = slowest([0, 1].map((at) => {
    cards()[cards().length - 1].click();
    return timed(() => members()[at].click());
  }));
  const expansions = [];
  for (let knob; cards().length < 200 && (knob = document.querySelector(".knob.children")); ) {
    expansions.push(timed(() => knob.click()));
  }
  return { select, search, compare, expand: slowest(expansions), cards: cards().length };
}"""


def eu(data_folder):
    states = fcakg.core.files.read_lines(EU / "members.txt")
    return fcakg.cluster(EU / "eu.ttl", objects=states, values=True)


def codex_s(data_folder):
    if data_folder is None:
        return fcakg.cluster(generate(20_000))
    return fcakg.cluster(data_folder / "kg" / "codex-s" / "codex-s.nt.gz")


def generated_40_000(data_folder):
    return fcakg.cluster(generate(400_000), max_clusters=100_000)


def generated_400_000(data_folder):
    return fcakg.cluster(generate(4_000_000))


def mushroom(data_folder):
    if data_folder is None:
        cells = np.random.default_rng(0).random((8_000, 30)) < 0.3
        return fcakg.Context.from_array(cells).lattice()
    return fcakg.Context.read(data_folder / "contexts" / "mushroom.dat").lattice()


@pytest.fixture(
    scope="module",
    params=[
        eu,
        codex_s,
        pytest.param(generated_40_000, marks=pytest.mark.large),
        pytest.param(generated_400_000, marks=pytest.mark.large),
        mushroom,
    ],
)
def result(request, data_folder):
    return request.param(data_folder)


def test_writing(benchmark, result, tmp_path):
    """One round only, since a result keeps the descriptions that it has made."""
    result.summary()
    file = tmp_path / "explorer.html"
    benchmark.pedantic(result.to_html, (file,), rounds=1)
    benchmark.extra_info.update(result=repr(result), megabytes=file.stat().st_size / 1e6)


def test_opening_and_exploring(benchmark, result, tmp_path):
    file = tmp_path / "explorer.html"
    result.to_html(file)
    with chromium() as browser:
        tab = browser.new_page()
        benchmark.pedantic(loaded, (tab, file.as_uri()), rounds=3)
        benchmark.extra_info.update(holds=tab.inner_text("#holds"), slowest_ms=tab.evaluate(STEPS))


@pytest.mark.parametrize("form", ["svg", "pdf", "png"])
@pytest.mark.parametrize("concepts", [80, 800])
def test_picture(benchmark, concepts, form):
    lattice = fcakg.Context.from_array(np.random.default_rng(0).random((70, 15)) < 0.42).lattice()
    assert len(lattice) > concepts
    benchmark.pedantic(getattr(lattice, f"to_{form}"), kwargs={"max_concepts": concepts}, rounds=2)
