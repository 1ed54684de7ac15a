"""Writing the explorer, using it in headless browsers, and drawing pictures."""

import numpy as np
import pytest

import fcakg
from bench.generate import generate
from tests.conftest import ROOT
from tests.drawing.explorer.browser import PROGRAMS, loaded, window

EU = ROOT / "examples" / "wikidata_eu"
#: For each kind of step, the slowest in milliseconds, from the event to the end of layout.
STEPS = """async () => {
  const slowest = {};
  const timed = async (kind, act) => {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const start = performance.now();
    await act();
    document.body.getBoundingClientRect();
    slowest[kind] = Math.max(slowest[kind] ?? 0, Math.round(performance.now() - start));
  };
  const all = (selector) => [...document.querySelectorAll(selector)];
  const click = (kind, target) => target && timed(kind, () => target.click());
  const button = (name) => all("button").find((one) => one.textContent === name);
  const type = (kind, box, text) =>
    box && timed(kind, () => { box.value = text; box.dispatchEvent(new Event("input")) });
  const search = (text) => type("search", all("#search")[0], text);

  await click("view", button("Map"));
  for (const card of all(".card")) await click("select", card);
  for (const text of ["a", "e", "1", "is a", "has and 1", "a and e and 1", "no such thing"]) {
    await search(text);
  }
  await click("pick", button("Clear"));
  for (let step = 0; step < 3; step++) await click("pick", all(".facts .row")[0]);
  await click("pick", all(".chip button")[0]);
  await click("select", all(".card[data-cluster='0']")[0]);
  for (const box of all(".filter")) for (const text of "1ea") await type("filter", box, text);
  await click("more", all("#panel .more:not([hidden])")[0]);
  await click("contrast", button("Contrast"));
  await click("contrast", all("#panel .row")[0]);
  await click("pick", button("Clear"));
  for (const at of [0, 1]) {
    await click("select", all(".card[data-cluster='0']")[0]);
    await click("compare", all(".members button")[at]);
  }
  await click("pick", button("Clear"));
  for (let knob; all(".card").length < 200 && ([knob] = all(".knob.children"), knob); ) {
    await click("expand", knob);
  }
  await timed("back", () => window.dispatchEvent(new Event("popstate")));
  return slowest;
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


def report_of_40_000(data_folder):
    return fcakg.discover(generate(400_000))


def values_of_40_000(data_folder):
    return fcakg.cluster(generate(400_000), 1, values=True)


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
        pytest.param(report_of_40_000, marks=pytest.mark.large),
        pytest.param(values_of_40_000, marks=pytest.mark.large),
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


@pytest.mark.parametrize("browser", PROGRAMS)
def test_opening_and_exploring(benchmark, result, browser, tmp_path):
    file = tmp_path / "explorer.html"
    result.to_html(file)
    with window(browser) as running:
        tab = running.new_page()
        benchmark.pedantic(loaded, (tab, file.as_uri()), rounds=3)
        benchmark.extra_info.update(holds=tab.inner_text("#holds"), slowest_ms=tab.evaluate(STEPS))


@pytest.mark.parametrize("form", ["svg", "pdf", "png"])
@pytest.mark.parametrize("concepts", [80, 800])
def test_picture(benchmark, concepts, form):
    lattice = fcakg.Context.from_array(np.random.default_rng(0).random((70, 15)) < 0.42).lattice()
    assert len(lattice) > concepts
    benchmark.pedantic(getattr(lattice, f"to_{form}"), kwargs={"max_concepts": concepts}, rounds=2)
