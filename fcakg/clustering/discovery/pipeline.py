"""From a graph to the few clusters that its owner should see, with no options."""

from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from fcakg.clustering.discovery.entities import EntitySurvey
from fcakg.clustering.discovery.facts import End, PathFacts, facts_of
from fcakg.clustering.discovery.groups import Grouping
from fcakg.clustering.discovery.roles import RoleSurvey
from fcakg.clustering.naming import path_of
from fcakg.clustering.portrait import salience
from fcakg.clustering.result import Clustering
from fcakg.clustering.scope import Scope
from fcakg.core import bits, progress
from fcakg.core.bits import Ids, Mask
from fcakg.core.text import abridged, counted
from fcakg.el.attributes.level import Level
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.language import Language
from fcakg.el.queries import Entities, entity_ids, selection
from fcakg.el.structure import position
from fcakg.el.syntax.grammar import spaced
from fcakg.el.tree import BOTTOM, TOP, Op, Tree, subtrees
from fcakg.errors import whole_number
from fcakg.graph.index import Index
from fcakg.graph.sources import GraphSource, index_of, load

#: The share of a cluster that may be entities which were left out. They then join the objects.
_MOST_STRAYS, _STUBS = 0.2, 3
#: The facts kept for each cluster, and the cells of those kept for the objects at large.
_OWN_FACTS, _COMMON_CELLS = 24, 1 << 23


def discover(
    graph: GraphSource,
    k: int = 20,
    objects: Entities | None = None,
    *,
    schema: GraphSource | None = None,
) -> Clustering:
    """The main kinds of thing in a graph, and the groups in them that no class states.

    It chooses the entities and the language itself, and the result's `notes` say what it chose.

    Args:
        graph: A graph, or anything that `load` takes.
        k: The most clusters to return, the top included.
        objects: The entities to group, as for `cluster`. By default, all but stubs, connecting
            nodes and a schema's own.
        schema: Files whose classes and labels are used, and whose entities are not grouped.

    Returns:
        The clusters, each of which is exactly the objects that satisfy its description.

    >>> found = discover("examples/wikidata_eu/eu.ttl", k=8)
    >>> [cluster.is_new for cluster in found if cluster.name == "sovereign state"]
    [False]
    """
    k, held, marked = whole_number("k", k, 1), index_of(graph), np.zeros(0, np.int64)
    if schema is not None:
        own = index_of(schema)
        held = index_of(load(held, own))
        marked = held.names.ids(term for term in own.entities if term in held.entities)
    evaluator, given = Evaluator(held), selection(held, objects)
    with progress.task("Choosing entities and roles"):
        survey = EntitySurvey(RoleSurvey.of(held), marked)
        nodes, notes = (entity_ids(held, given), []) if objects is not None else _things(survey)
    # Entities that are only pointed at may still make a kind, unless they swamp the rest.
    stubs = np.flatnonzero(survey.stubs)
    is_open = objects is None and len(stubs) <= _STUBS * len(nodes)
    sample, weights = survey.sample(np.union1d(nodes, stubs) if is_open else nodes)
    least = min(5, max(2, round(len(sample) ** 0.5 / 3)))
    with progress.task("Gathering facts"):
        facts = facts_of(survey, sample, weights, least)
    allowed = evaluator.mask_of(
        sample[:0] if objects is not None else np.union1d(nodes, stubs) if is_open else nodes
    )
    chosen = _Chosen(evaluator, evaluator.mask_of(nodes), allowed, is_fixed=objects is not None)
    with progress.task("Choosing groups"):
        found = list(islice(Grouping(facts, least, chosen.accept).clusters(k - 1), k - 1))
    kinds, groups = ([tree for tree, is_kind in found if is_kind == side] for side in (True, False))
    described = [*kinds, *groups]
    costs = _telling(
        facts, [evaluator.mask(tree)[sample] for tree in described], len(kinds), len(nodes)
    )
    costs = {part: float(part.length) for tree in described for part in tree.conjuncts} | costs
    chosen_by = given.tree if isinstance(given, Expression) else TOP
    scope = _scope(survey.roles, evaluator, np.flatnonzero(chosen.objects), costs, chosen_by)
    return Clustering._discovered(
        scope, kinds, groups, (*notes, *_language_notes(survey.roles, described))
    )


def _things(survey: EntitySurvey) -> tuple[Ids, list[str]]:
    """The entities to group, and a note on the rest."""
    graph = survey.graph
    everything = entity_ids(graph, None)
    nodes = everything[survey.things[everything]]
    if len(nodes) < 2:
        return everything, []
    parts = [
        f"{counted(count, noun)} {what}".strip()
        for mask, noun, what in [
            (survey.connectors, "node", f"that only connect or detail others{_such(survey)}"),
            (survey.stubs, "entity", "of which nothing is said"),
            (survey.schema, "node", "of a schema"),
        ]
        if (count := int(mask[everything].sum()))
    ]
    return nodes, [f"left out: {'; '.join(parts)}"] * bool(parts)


def _such(survey: EntitySurvey) -> str:
    graph = survey.graph
    tally = np.bincount(graph.types.gather(np.flatnonzero(survey.connectors))[1])
    commonest = np.argsort(-tally, kind="stable")[: np.count_nonzero(tally)]
    names = [spaced(graph.names.plain(iri)) for iri in graph.classes.take(commonest)]
    return f" ({abridged(names, 3)})" if names else ""


def _language_notes(roles: RoleSurvey, described: list[Tree]) -> list[str]:
    graph = roles.graph
    said = "descriptions use classes, values, ranges, inverses and paths of roles"
    climbed = {t.name for t in subtrees(*described) if t.op is Op.SOME and t.role.transitive}
    if climbing := sorted(map(graph.names.plain, climbed)):
        said += f", and follow {abridged(climbing, 3)} to any height"
    if idle := sorted(map(graph.names.plain, graph.roles.take(roles.idle))):
        said += f"; left out as identifiers, free text or timestamps: {abridged(idle, 3)}"
    return [said]


@dataclass
class _Chosen:
    """The objects, and the exact members of the clusters so far."""

    evaluator: Evaluator
    objects: Mask
    for_kinds: Mask
    is_fixed: bool
    extents: list[Mask] = field(default_factory=list)

    def accept(self, tree: Tree, is_kind: bool) -> bool:
        """Take a tree that adds a cluster, unless too many of its instances were left out."""
        members = self.evaluator.mask_of(
            self.evaluator.graph.without_witnesses(self.evaluator.instances(tree))
        )
        inside = members & self.objects
        if self.is_fixed:
            members = inside
        elif is_kind:
            inside = members & self.for_kinds
        is_wanted = inside.any() and inside.sum() >= (1 - _MOST_STRAYS) * members.sum()
        if not is_wanted or any(np.array_equal(members, known) for known in self.extents):
            return False
        self.extents.append(members)
        self.objects = self.objects | members
        return True


def _telling(facts: PathFacts, clusters: list[Mask], kinds: int, width: int) -> dict[Tree, float]:
    """The facts that may be typical of a cluster, the links of the kinds, and the commonest."""
    sizes = facts.cells.sum(axis=0)
    shares = [facts.cells[rows].sum(axis=0) / max(1, rows.sum()) for rows in clusters]
    kept = _best(sizes * facts.appeal**2, min(300, _COMMON_CELLS // max(1, width)))
    for at, (rows, own) in enumerate(zip(clusters, shares, strict=True)):
        usual = sizes / len(rows)
        if at < kinds:
            kept += _best(own * (facts.ends == End.ANYTHING) * (own > 0.2), _OWN_FACTS)
        for kind in range(kinds * (at >= kinds)):
            usual = shares[kind] if clusters[kind][rows].sum() >= 0.75 * rows.sum() else usual
        scores = salience(own, usual) * facts.appeal
        # A role with many values must not crowd out the others.
        ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()
        taken: dict[int, list[int]] = {}
        for fact in ranked:
            taken.setdefault(int(facts.families[fact]), []).append(fact)
        kept += [fact for family in taken.values() for fact in family[:4]][:_OWN_FACTS]
    return {facts.tree([fact]): round(3 / facts.appeal[fact], 3) for fact in dict.fromkeys(kept)}


def _best(scores: np.ndarray[tuple[int, ...], np.dtype[np.float64]], count: int) -> list[int]:
    return list(np.argsort(-scores, kind="stable")[: min(count, np.count_nonzero(scores))].tolist())


def _scope(
    roles: RoleSurvey, evaluator: Evaluator, nodes: Ids, facts: dict[Tree, float], chosen_by: Tree
) -> Scope:
    """The objects, with these facts as their attributes, and a language that has them."""
    graph: Index = roles.graph
    facts = facts | {BOTTOM: 1.0}
    trees = sorted(facts, key=lambda tree: (facts[tree], tree.order))
    bounds: dict[str, set[str]] = {}
    for path, end in map(path_of, trees):
        if end.op is Op.RANGE:
            bounds.setdefault(path[-1].iri, set()).add(end.name)
    used = graph.roles.take(np.flatnonzero(roles.used[::2]))
    plain = Language.of(graph, max(2, *(tree.depth for tree in trees)), used, True, True)
    thresholds = {
        role: tuple(sorted(terms, key=lambda t: (position(t), t))) for role, terms in bounds.items()
    }
    language = Language(plain.depth, plain.roles, True, thresholds)
    columns = np.stack([bits.pack(evaluator.mask(tree)[nodes]) for tree in trees])
    costs = np.array([facts[tree] for tree in trees])
    return Scope(evaluator, language, Level(nodes, columns, costs, trees, exact=False), chosen_by)
