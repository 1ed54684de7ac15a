"""`axioms()`: from a graph to the inclusions that it obeys."""

from collections.abc import Iterable
from fractions import Fraction
from numbers import Real

from fcakg.core.budget import checked_effort
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.language import Language
from fcakg.el.queries import Entities, entity_ids, selection
from fcakg.errors import InputError, LimitError, optional_number, whole_number
from fcakg.graph.sources import GraphSource, index_of
from fcakg.mining.background import AttributeRule
from fcakg.mining.inventory import Inventory
from fcakg.mining.result import Axioms
from fcakg.mining.search import MAX_AXIOMS, MAX_PREMISE, AxiomRequest, mine


def axioms(
    graph: GraphSource,
    depth: int = 1,
    min_support: int = 1,
    min_confidence: float = 1.0,
    *,
    objects: Entities | None = None,
    role_axioms: bool = True,
    disjoint: bool = False,
    max_premise: int | None = None,
    roles: Iterable[str] | None = None,
    values: bool = False,
    inverse: bool = False,
    ranges: bool | int = False,
    max_axioms: int | None = None,
    exact: bool = False,
    effort: float = 1,
) -> Axioms:
    """Inclusions between ℰℒ⊥ expressions from which all that hold in the graph follow.

    What the graph's own hierarchies say is left out. If such a base does not fit the budget, the
    result has the best supported short axioms, and is not `complete`.

    Args:
        graph: A `Graph`, or anything that `load` takes.
        depth: The greatest role depth, on either side.
        min_support: Leave out the axioms that fewer entities bear out. 0 means `disjoint=True`.
        min_confidence: Below 1, also find axioms that hold for this share of their premise.
        objects: Find what holds among these entities only. There are then no role axioms.
        role_axioms: Also find axioms about roles, in `roles` of the result and in its OWL.
        disjoint: Also say which expressions have no instances, with support 0.
        max_premise: Find short axioms only, with at most so many conjuncts (up to 20) as premise.
        roles: The roles to use. By default, all.
        values: Allow `∃r.{a}`.
        inverse: Allow `∃r⁻.C`.
        ranges: The thresholds to allow on each role with numbers or dates. True means 3.
        max_axioms: The most class axioms to return, 50,000 by default. More also allows more work.
        exact: Allow 20 times the work, and raise `LimitError` rather than leave anything out.
        effort: The work to allow, as a multiple of the usual.

    Returns:
        The axioms, the best supported first.

    >>> from fcakg import Graph
    >>> from fcakg.graph.iris import TYPE
    >>> graph = Graph.from_triples([("ann", "child", "bob"), ("ann", TYPE, "Mother")])
    >>> [str(axiom) for axiom in axioms(graph)]
    ['Mother ⊑ ∃child.⊤', '∃child.⊤ ⊑ Mother']
    """
    min_support = whole_number("min_support", min_support)
    held = index_of(graph)
    held.check_has_data()
    chosen = selection(held, objects)
    limits = AxiomRequest(
        max(1, min_support),
        _share(min_confidence),
        bool(disjoint) or min_support == 0,
        optional_number("max_premise", max_premise, 1),
        MAX_AXIOMS if max_axioms is None else whole_number("max_axioms", max_axioms, 1),
        bool(exact),
        checked_effort(effort),
        bool(role_axioms) and chosen is None,
        None if chosen is None else entity_ids(held, chosen),
        chosen.tree if isinstance(chosen, Expression) else None,
    )
    if (limits.max_premise or 0) > MAX_PREMISE:
        raise LimitError(f"`max_premise` is limited to {MAX_PREMISE}; leave it out for any size")
    language = Language.of(held, depth, roles, values, inverse, ranges)
    mined = mine(Evaluator(held), language, limits)
    rules = _ordered(mined.inventory, mined.rules)
    return Axioms(
        mined.inventory, rules, limits, language, language.depth, mined.complete, mined.coverage
    )


def _share(confidence: object) -> Fraction:
    """As the fraction that was meant, so that 19 of 20 reaches 0.95."""
    share = float(confidence) if isinstance(confidence, Real) else 0
    if isinstance(confidence, bool) or not 0 < share <= 1:
        raise InputError(f"`min_confidence` must be above 0 and at most 1, not {confidence!r}")
    return Fraction(share).limit_denominator(10**9)


def _ordered(inventory: Inventory, rules: list[AttributeRule]) -> list[AttributeRule]:
    """The best supported first, and those with one premise and no exceptions as one."""
    merged: dict[object, AttributeRule] = {}
    for rule in rules:
        key = rule if rule.misses else rule.premise
        before = merged[key].conclusion if key in merged else ()
        merged[key] = rule._replace(conclusion=before + rule.conclusion)
    return sorted(
        merged.values(), key=lambda r: (-r.support, r.misses, inventory.cost(r.premise), r)
    )
