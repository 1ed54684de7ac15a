"""Draw how many times faster than its peer each job ran, from pytest-benchmark's JSON files.

python -m bench.plot docs/benchmarks.svg out/bench.json out/bench-large.json
"""

import json
import sys
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

LOADED = {"nt": "N-Triples", "ttl": "Turtle", "rdf": "RDF/XML"}


def ratios(runs):
    """(label, ratio) for each job whose peer was timed in the same run."""
    for name, run in runs.items():
        info, own = run["extra_info"], run["stats"]["min"]
        test, _, case = name.removesuffix("]").partition("[")
        if test == "test_all_concepts":
            peer = min(info[key] for key in ("fpgrowth", "eclat") if key in info)
            yield f"Concepts: {case.partition('.')[0]} (pyfim)", peer / own
        elif test == "test_beside_rdflib" and case.startswith("1000000-"):
            yield f"1M triples of {LOADED[case.partition('-')[2]]} (rdflib)", info["speedup"]
        elif test == "test_build":
            yield "Building an is-a graph (NetworkX)", info["NetworkX"] / own
        elif name == "test_metrics[fcakg]":
            yield "Class metrics (NetworkX)", runs["test_metrics[networkx]"]["stats"]["min"] / own


def main(picture, *results):
    runs = [run for path in results for run in json.loads(Path(path).read_text())["benchmarks"]]
    found = sorted(ratios({run["name"]: run for run in runs}), key=lambda pair: pair[1])
    figure = Figure(figsize=(8, 0.8 + 0.27 * len(found)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(*zip(*found, strict=True), color="#2b5fa5", log=True)
    axes.bar_label(bars, fmt="%.1f×", padding=3)
    axes.set(xlim=(1, 2 * found[-1][1]), xlabel="Times as fast as the peer", ymargin=0.01)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "fcakg"}):
        figure.savefig(picture, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
