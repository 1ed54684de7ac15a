"""Find the classes hidden in a knowledge graph, and say what they are.

Each public name is imported on first use, so that `import fcakg` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fcakg.errors import FcakgError as FcakgError
from fcakg.errors import InputError as InputError
from fcakg.errors import LimitError as LimitError
from fcakg.errors import MissingExtraError as MissingExtraError
from fcakg.errors import OutputError as OutputError
from fcakg.errors import UnknownNameError as UnknownNameError

if TYPE_CHECKING:
    from fcakg import analogy as analogy
    from fcakg import embeddings as embeddings
    from fcakg import hypernymy as hypernymy
    from fcakg.clustering.clusters import Cluster as Cluster
    from fcakg.clustering.commonality import Commonality as Commonality
    from fcakg.clustering.commonality import describe as describe
    from fcakg.clustering.discovery.pipeline import discover as discover
    from fcakg.clustering.loading import load_clustering as load_clustering
    from fcakg.clustering.pipeline import cluster as cluster
    from fcakg.clustering.result import Clustering as Clustering
    from fcakg.clustering.transformer import ClusterFeatures as ClusterFeatures
    from fcakg.drawing.diagram import Diagram as Diagram
    from fcakg.el.attributes.paper import AttributeList as AttributeList
    from fcakg.el.attributes.paper import attributes as attributes
    from fcakg.el.expression import Expression as Expression
    from fcakg.el.queries import instances as instances
    from fcakg.el.queries import lcs as lcs
    from fcakg.el.queries import mmsc as mmsc
    from fcakg.el.queries import parse as parse
    from fcakg.fca.associations import Association as Association
    from fcakg.fca.associations import Associations as Associations
    from fcakg.fca.concept import Concept as Concept
    from fcakg.fca.context import Context as Context
    from fcakg.fca.enumeration import Budget as Budget
    from fcakg.fca.exploration import Exploration as Exploration
    from fcakg.fca.implications import Implication as Implication
    from fcakg.fca.implications import Implications as Implications
    from fcakg.fca.lattice import Lattice as Lattice
    from fcakg.fca.scaling import Scale as Scale
    from fcakg.fca.subgroups.result import Subgroup as Subgroup
    from fcakg.fca.subgroups.result import Subgroups as Subgroups
    from fcakg.graph.literals import Literal as Literal
    from fcakg.graph.model import Graph as Graph
    from fcakg.graph.qualifiers import Qualified as Qualified
    from fcakg.graph.qualifiers import Qualifiers as Qualifiers
    from fcakg.graph.readers.endpoint import Endpoint as Endpoint
    from fcakg.graph.sources import extract as extract
    from fcakg.graph.sources import load as load
    from fcakg.graph.views import GraphNames as GraphNames
    from fcakg.graph.views import Iris as Iris
    from fcakg.learning.classification.classifier import Classifier as Classifier
    from fcakg.learning.classification.results import Attribution as Attribution
    from fcakg.learning.classification.results import Contribution as Contribution
    from fcakg.learning.classification.results import Labelled as Labelled
    from fcakg.learning.classification.results import Labelling as Labelling
    from fcakg.learning.explanation import Explanation as Explanation
    from fcakg.learning.hypothesis import Hypothesis as Hypothesis
    from fcakg.learning.learn import learn as learn
    from fcakg.learning.scores import Scores as Scores
    from fcakg.learning.validation import Fold as Fold
    from fcakg.learning.validation import Validation as Validation
    from fcakg.learning.validation import cross_validate as cross_validate
    from fcakg.mining.axiom import Axiom as Axiom
    from fcakg.mining.completion.model import Completion as Completion
    from fcakg.mining.completion.model import complete as complete
    from fcakg.mining.completion.predictions import Prediction as Prediction
    from fcakg.mining.completion.predictions import RankedStatements as RankedStatements
    from fcakg.mining.completion.reasons import Reason as Reason
    from fcakg.mining.diff import Change as Change
    from fcakg.mining.diff import Diff as Diff
    from fcakg.mining.diff import diff as diff
    from fcakg.mining.pipeline import axioms as axioms
    from fcakg.mining.profile import ClassProfile as ClassProfile
    from fcakg.mining.profile import Profile as Profile
    from fcakg.mining.profile import PropertyProfile as PropertyProfile
    from fcakg.mining.profile import profile as profile
    from fcakg.mining.result import Axioms as Axioms
    from fcakg.mining.roles.result import RoleAxiom as RoleAxiom
    from fcakg.mining.roles.result import RoleAxioms as RoleAxioms
    from fcakg.mining.shapes.constraint import Constraint as Constraint
    from fcakg.mining.shapes.findings import Finding as Finding
    from fcakg.mining.shapes.findings import Findings as Findings
    from fcakg.mining.shapes.result import Shapes as Shapes
    from fcakg.mining.shapes.result import check as check
    from fcakg.mining.shapes.result import load_shapes as load_shapes
    from fcakg.mining.shapes.result import shapes as shapes
    from fcakg.mining.siblings import SiblingPatterns as SiblingPatterns
    from fcakg.mining.suspects import Suspect as Suspect
    from fcakg.mining.suspects import Suspects as Suspects
    from fcakg.output.ontology import Ontology as Ontology

__version__ = "0.3.0"

_HOMES = {
    "Association": "fca.associations",
    "Associations": "fca.associations",
    "AttributeList": "el.attributes.paper",
    "Attribution": "learning.classification.results",
    "Axiom": "mining.axiom",
    "Axioms": "mining.result",
    "Budget": "fca.enumeration",
    "Change": "mining.diff",
    "ClassProfile": "mining.profile",
    "Classifier": "learning.classification.classifier",
    "Cluster": "clustering.clusters",
    "ClusterFeatures": "clustering.transformer",
    "Clustering": "clustering.result",
    "Commonality": "clustering.commonality",
    "Completion": "mining.completion.model",
    "Concept": "fca.concept",
    "Constraint": "mining.shapes.constraint",
    "Context": "fca.context",
    "Contribution": "learning.classification.results",
    "Diagram": "drawing.diagram",
    "Diff": "mining.diff",
    "Endpoint": "graph.readers.endpoint",
    "Explanation": "learning.explanation",
    "Exploration": "fca.exploration",
    "Expression": "el.expression",
    "Finding": "mining.shapes.findings",
    "Findings": "mining.shapes.findings",
    "Fold": "learning.validation",
    "Graph": "graph.model",
    "GraphNames": "graph.views",
    "Hypothesis": "learning.hypothesis",
    "Implication": "fca.implications",
    "Implications": "fca.implications",
    "Iris": "graph.views",
    "Labelled": "learning.classification.results",
    "Labelling": "learning.classification.results",
    "Lattice": "fca.lattice",
    "Literal": "graph.literals",
    "Ontology": "output.ontology",
    "Prediction": "mining.completion.predictions",
    "Profile": "mining.profile",
    "PropertyProfile": "mining.profile",
    "Qualified": "graph.qualifiers",
    "Qualifiers": "graph.qualifiers",
    "RankedStatements": "mining.completion.predictions",
    "Reason": "mining.completion.reasons",
    "RoleAxiom": "mining.roles.result",
    "RoleAxioms": "mining.roles.result",
    "Scale": "fca.scaling",
    "Scores": "learning.scores",
    "Shapes": "mining.shapes.result",
    "SiblingPatterns": "mining.siblings",
    "Subgroup": "fca.subgroups.result",
    "Subgroups": "fca.subgroups.result",
    "Suspect": "mining.suspects",
    "Suspects": "mining.suspects",
    "Validation": "learning.validation",
    "attributes": "el.attributes.paper",
    "axioms": "mining.pipeline",
    "check": "mining.shapes.result",
    "cluster": "clustering.pipeline",
    "complete": "mining.completion.model",
    "cross_validate": "learning.validation",
    "describe": "clustering.commonality",
    "diff": "mining.diff",
    "discover": "clustering.discovery.pipeline",
    "instances": "el.queries",
    "lcs": "el.queries",
    "learn": "learning.learn",
    "extract": "graph.sources",
    "load": "graph.sources",
    "load_clustering": "clustering.loading",
    "load_shapes": "mining.shapes.result",
    "mmsc": "el.queries",
    "parse": "el.queries",
    "profile": "mining.profile",
    "shapes": "mining.shapes.result",
}
_PACKAGES = ("analogy", "embeddings", "hypernymy")

__all__ = ["FcakgError", "InputError", "LimitError", "MissingExtraError", "OutputError"]
__all__ += ["UnknownNameError", *_HOMES, *_PACKAGES]
# These need an extra, and `import *` must not.
__all__.remove("Classifier")
__all__.remove("ClusterFeatures")


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"fcakg.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'fcakg' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"fcakg.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return sorted(__all__)
