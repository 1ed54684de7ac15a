"""Analogies: measure a class hierarchy, generate and solve analogies, and classify them.

Ilievski, Pujara and Shenoy, Does Wikidata Support Analogical Reasoning? (2022).
"""

from fcakg.analogy import probes
from fcakg.analogy.classifier import Classifier, train
from fcakg.analogy.cues import CATEGORIES
from fcakg.analogy.evaluation import Evaluation, evaluate
from fcakg.analogy.explanation import Analogy
from fcakg.analogy.generation import generate
from fcakg.analogy.hierarchy import Filters, Metrics, MetricsTable, metrics
from fcakg.analogy.modelling import Audit, audit, category
from fcakg.analogy.proportions import Solution, solve
from fcakg.analogy.quadruples import Item, Quadruple, read_quadruples
from fcakg.analogy.sampling import Dataset, dataset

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
