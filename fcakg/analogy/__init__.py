"""Analogies: measure a class hierarchy, generate and solve analogies, and classify them.

Ilievski, Pujara and Shenoy, Does Wikidata Support Analogical Reasoning? (2022).

`generation` and `classification` stand side by side on `modelling`, and that on `hierarchy`.
`probes` puts the classifier to harder tests.
"""

from fcakg.analogy import probes
from fcakg.analogy.classification.classifier import Classifier, train
from fcakg.analogy.classification.evaluation import Evaluation, evaluate
from fcakg.analogy.classification.quadruples import Item, Quadruple, read_quadruples
from fcakg.analogy.classification.sampling import Dataset, dataset
from fcakg.analogy.generation.explanation import Analogy
from fcakg.analogy.generation.proportions import Solution, solve
from fcakg.analogy.generation.search import generate
from fcakg.analogy.hierarchy.metrics import Filters, Metrics, MetricsTable, metrics
from fcakg.analogy.modelling.compounds import Audit, audit, category
from fcakg.analogy.modelling.cues import CATEGORIES

__all__ = [
    "CATEGORIES",
    "Analogy",
    "Audit",
    "Classifier",
    "Dataset",
    "Evaluation",
    "Filters",
    "Item",
    "Metrics",
    "MetricsTable",
    "Quadruple",
    "Solution",
    "audit",
    "category",
    "dataset",
    "evaluate",
    "generate",
    "metrics",
    "probes",
    "read_quadruples",
    "solve",
    "train",
]
