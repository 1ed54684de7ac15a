"""Does a term have several senses? The paper's experiments, and a model that does better."""

from fcakg.hypernymy.polysemy.experiments import (
    Association,
    Score,
    associations,
    compare,
    cross_validate,
)
from fcakg.hypernymy.polysemy.model import Model, load, train
from fcakg.hypernymy.polysemy.truth import GroundTruth, ground_truth

__all__ = [
    "Association",
    "GroundTruth",
    "Model",
    "Score",
    "associations",
    "compare",
    "cross_validate",
    "ground_truth",
    "load",
    "train",
]
