"""Every call and command on an is-a graph: the example, Hearst, and ten times as many pairs."""

from collections import deque
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from bench.glove import glove_file
from bench.isa_pairs import write_pairs
from bench.processes import whole_process
from fcakg import hypernymy
from fcakg.hypernymy import polysemy

LABELLED_TERMS = 2000
CALLS = {
    "build": lambda c: hypernymy.build(c.pairs),
    "load": lambda c: hypernymy.load(c.store),
    "stats": lambda c: c.isa.stats(),
    "hyponyms": lambda c: c.isa.hyponyms(c.hub, 20),
    "ancestors": lambda c: c.isa.ancestors(c.vague),
    "descendants": lambda c: c.isa.descendants(c.hub),
    "siblings": lambda c: c.isa.siblings(c.vague, 20),
    "common": lambda c: c.isa.common_hypernyms(c.leaf, c.vague, depth=None, k=20),
    "search": lambda c: c.isa.search(c.leaf[0], 20),
    "paths": lambda c: c.isa.paths(c.leaf, c.hub),
    "no path": lambda c: c.isa.paths(c.vague, c.leaf),
    "cycles": lambda c: c.isa.cycles(),
    "draw": lambda c: c.isa.neighbourhood(c.hub).to_svg(),
    "senses": lambda c: c.isa.senses(c.vague),
    "pairs": lambda c: deque(c.isa.pairs(), 0),
    "taxonomy": lambda c: c.isa.taxonomy(),
    "skos": lambda c: c.taxonomy.to_skos(c.folder / "a.ttl"),
    "neo4j": lambda c: c.isa.to_neo4j(c.folder),
    "textual": lambda c: c.isa.textual(None, glove_file()),
    "ground truth": lambda c: polysemy.ground_truth(c.isa, c.labels),
}
COMMANDS = {
    "from a file": "hypernyms {pairs} {leaf}",
    "hypernyms": "hypernyms {store} {leaf}",
    "stats": "stats {store}",
    "descendants": "descendants {store} {hub}",
    "paths": "paths {store} {leaf} {hub}",
    "cycles": "cycles {store}",
    "draw": "draw {store} {hub} --svg {folder}/a.svg",
    "senses": "senses {store} {vague}",
    "features of a term": "features {store} {leaf} --embeddings {vectors}",
    "features": "features {store} --csv {folder}/a.csv",
    "taxonomy": "taxonomy {store} --csv {folder}/a.csv",
    "train": "polysemy train {store} {labels} --embeddings {vectors} -o {folder}/a.npz",
    "score": "polysemy score {store} {model} {leaf}",
}


@pytest.fixture(
    scope="module", params=["small", "usual", pytest.param("tenfold", marks=pytest.mark.large)]
)
def case(request, data_folder, tmp_path_factory):
    """A graph with its `hub` of most hyponyms, its `vague` term of most hypernyms, and a `leaf`."""
    folder = tmp_path_factory.mktemp("isa")
    if request.param == "small":
        pairs = Path(__file__).parent.parent / "examples/hypernymy/pairs.tsv"
    elif request.param == "usual" and data_folder:
        pairs = data_folder / "lexical/hearst-counts/hearst_counts.txt.gz"
    else:
        write_pairs(pairs := folder / "given.tsv", 0.0045 if request.param == "usual" else 0.045)
    isa = hypernymy.build(pairs, store=(store := folder / "isa.fcakg"))
    above, below = (
        links.degrees(isa._index.ids(None)) for links in (isa._index.up, isa._index.down)
    )
    leaves = np.flatnonzero((above >= 3) & (below == 0))
    chosen = np.array([below.argmax(), above.argmax(), leaves[len(leaves) // 2]])
    hub, vague, leaf = isa.terms.take(chosen)

    # The time does not depend on what the labels say.
    terms = isa.terms.take(np.random.default_rng(0).permutation(len(isa))[:LABELLED_TERMS])
    labels = folder / "labels.tsv"
    labels.write_text("".join(f"{term}\t{n % 2}\n" for n, term in enumerate(terms)), "utf-8")
    paths = {"folder": folder, "pairs": pairs, "store": store, "labels": labels}
    named = {"hub": hub, "vague": vague, "leaf": leaf}
    rounds = 1 if request.param == "tenfold" else 3
    return SimpleNamespace(**paths, **named, isa=isa, taxonomy=isa.taxonomy(), rounds=rounds)


@pytest.mark.parametrize("call", CALLS)
def test_call(benchmark, case, call):
    benchmark.pedantic(partial(CALLS[call], case), rounds=case.rounds)


@pytest.mark.parametrize("command", COMMANDS)
def test_command(benchmark, case, command):
    words = vars(case) | {"vectors": glove_file(), "model": case.folder / "model.npz"}
    if command == "score":
        truth = polysemy.ground_truth(case.isa, case.labels)
        polysemy.train(case.isa, truth, glove_file()).save(words["model"])
    arguments = [part.format(**words) for part in COMMANDS[command].split()]
    whole_process(benchmark, "-m", "fcakg", "hypernymy", *arguments, rounds=case.rounds, warmup=0)
