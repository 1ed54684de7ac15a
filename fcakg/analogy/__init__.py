"""Analogies: measure a class hierarchy, generate and solve analogies, and classify them.

Ilievski, Pujara and Shenoy, Does Wikidata Support Analogical Reasoning? (2022).

`generation` and `classification` stand side by side on `modelling`, and that on `hierarchy`.
`probes` puts the classifier to harder tests.
"""

from fcakg.analogy import probes
from fcakg.analogy.classification.classifier import Predictions, QuadrupleClassifier, train
from fcakg.analogy.classification.evaluation import Evaluation, ModelScore, evaluate
from fcakg.analogy.classification.quadruples import Item, Quadruple, read_quadruples
from fcakg.analogy.classification.sampling import Dataset, dataset
from fcakg.analogy.generation.explanation import Analogies, Analogy
from fcakg.analogy.generation.proportions import Solution, Solutions, solve
from fcakg.analogy.generation.search import generate
from fcakg.analogy.hierarchy.metrics import Filters, Metrics, MetricsTable, metrics
from fcakg.analogy.modelling.categories import Category
from fcakg.analogy.modelling.compounds import Audit, Compound, audit, category
from fcakg.analogy.modelling.cues import CATEGORIES
from fcakg.analogy.probes import ProbeScore, ProbeScores

__all__ = [
    "CATEGORIES",
    "Analogies",
    "Analogy",
    "Audit",
    "Category",
    "Compound",
    "Dataset",
    "Evaluation",
    "Filters",
    "Item",
    "Metrics",
    "MetricsTable",
    "ModelScore",
    "Predictions",
    "ProbeScore",
    "ProbeScores",
    "Quadruple",
    "QuadrupleClassifier",
    "Solution",
    "Solutions",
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
