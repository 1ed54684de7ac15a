"""Does a term have several senses? The paper's experiments, and a model that does better."""

from fcakg.hypernymy.polysemy.experiments import (
    ClassifierScore,
    ClassifierScores,
    FeatureEffect,
    FeatureEffects,
    Spread,
    associations,
    compare,
    cross_validate,
)
from fcakg.hypernymy.polysemy.model import PolysemyModel, load, train
from fcakg.hypernymy.polysemy.truth import GroundTruth, ground_truth

__all__ = [
    "ClassifierScore",
    "ClassifierScores",
    "FeatureEffect",
    "FeatureEffects",
    "GroundTruth",
    "PolysemyModel",
    "Spread",
    "associations",
    "compare",
    "cross_validate",
    "ground_truth",
    "load",
    "train",
]
