"""`infer="owl"`: a table with the statements about its data that its ontology entails."""

from collections.abc import Iterator

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph.equality import Alias
from fcakg.graph.inference import saturation_kernel as kernel
from fcakg.graph.inference.ontology import UNUSED, NormalForm, matrix, rows_of
from fcakg.graph.inference.rules import Rulebook
from fcakg.graph.inference.saturation import Saturation
from fcakg.graph.inference.saturation_kernel import DERIVED, INHERITED
from fcakg.graph.inference.witnesses import Witnesses
from fcakg.graph.interpretation import data_of, unnamed_terms
from fcakg.graph.iris import RDFS, SHARED_WITNESS, WITNESS, numbered_blanks
from fcakg.graph.literals import Literal
from fcakg.graph.table import TripleTable


def entailed(axioms: NormalForm, spellings: list[Alias]) -> tuple[TripleTable, list[str]]:
    """The table with the inferred types, edges and witnesses, and notes on what is missing."""
    table, named = axioms.table, ~unnamed_terms(axioms.table)
    data, rules = data_of(table, axioms.predicates), _rules(axioms, named)
    is_entity = data.nodes | table.set_of(axioms.values[:, 2], axioms.members[:, 0])
    is_entity &= ~table.literals
    witnesses = Witnesses(rules, is_entity)
    facts = Saturation(rules.program())
    facts.add(
        rules.facts,
        rules.stated_edges(table.where(data.is_edge).triples),
        rows_of(np.flatnonzero(is_entity), DERIVED, axioms.thing),
        rows_of(axioms.members[:, 0], DERIVED, axioms.members[:, 1]),
        rows_of(data.stated.sources, INHERITED, data.stated.targets),
        _datatypes(axioms, spellings),
    )
    witnesses.supply(facts)

    is_shared = witnesses.is_shared
    rows = triples_of(facts.log, axioms, named)
    del facts
    rows = rows[np.append(is_entity, np.ones(len(is_shared), bool))[rows[:, 0]]]
    # A store of version 1 may have brought witnesses of its own.
    labels = numbered_blanks(WITNESS, int((~is_shared).sum()), int(table.under(WITNESS).sum()))
    labels += numbered_blanks(SHARED_WITNESS, int(is_shared.sum()))
    ranks = np.argsort(np.argsort(is_shared, kind="stable"))
    return with_witnesses(table, rows, labels, ranks), list(_notes(axioms, witnesses))


def triples_of(log: Ids, axioms: NormalForm, named: Mask) -> Ids:
    """The edges of roles in a log, and the named classes that the hierarchy does not give."""
    predicates, beyond = axioms.predicates, np.zeros(axioms.count - len(named), bool)
    edges = log[log[:, 1] >= 0]
    edges = edges[np.append(predicates.roles, beyond)[edges[:, 1]]]
    typed = log[(log[:, 1] < 0) & (log[:, 1] != INHERITED)]
    typed = typed[np.append(named, beyond)[typed[:, 2]]]
    typing = np.flatnonzero(predicates.types)[:1]
    return np.concatenate([edges, *(rows_of(typed[:, 0], it, typed[:, 2]) for it in typing)])


def with_witnesses(table: TripleTable, rows: Ids, labels: list[str], ranks: Ids) -> TripleTable:
    """The table with more triples, whose node `len(table.terms) + i` is `labels[ranks[i]]`.

    The labels are sorted, and new to the table.
    """
    table, moved = table.with_terms(labels)
    return table.with_triples(np.append(moved, np.flatnonzero(~table.set_of(moved))[ranks])[rows])


def _rules(axioms: NormalForm, named: Mask) -> Rulebook:
    rules = Rulebook(axioms, named)
    rules.on_roles(kernel.RANGE, *axioms.ranges.T)
    rules.on_roles(kernel.LOOP, axioms.selves[:, 1], axioms.selves[:, 0])
    rules.between_roles(kernel.INVERSE, *axioms.inverses.T)
    # B ⊑ ∀r.A is ∃r⁻.B ⊑ A.
    names, roles, fillers = axioms.universal.T
    distinct, which = np.unique(roles, return_inverse=True)
    turned = axioms.fresh(len(distinct))
    rules.on_roles(kernel.INVERSE, distinct, turned)
    rules.restrictions(fillers, turned[which], names)
    return rules


def _datatypes(axioms: NormalForm, spellings: list[Alias]) -> Ids:
    """The facts that make each datatype that a restriction names the class of its literals."""
    table, rows = axioms.table, []
    fillers = axioms.sufficient[:, 2]
    if wanted := {table.terms[at]: at for at in fillers[axioms.datatypes[fillers]].tolist()}:
        literals = np.flatnonzero(table.literals)
        spelled = list(zip(literals.tolist(), table.spelled(literals), strict=True))
        spelled += [(table.find(kept), other) for kept, _, other in spellings]
        for at, term in spelled:
            datatypes = Literal.from_term(term).datatype, RDFS + "Literal"
            rows += [(at, DERIVED, wanted[name]) for name in datatypes if name in wanted]
    return matrix(rows, 3)


def _notes(axioms: NormalForm, witnesses: Witnesses) -> Iterator[str]:
    if count := len(witnesses.is_shared):
        shared = int(witnesses.is_shared.sum())
        yield (
            f"inference added entities for values that must exist but have no name: {count:,}, "
            f"labelled {WITNESS}…"
            + f"; no inverse role leads back from the {shared:,} that are shared"
            * bool(shared)
        )
    if witnesses.cut:
        yield "the axioms ask for more such values than the limits allow, so some are missing"
    if unused := axioms.unused(UNUSED):
        yield f"inference does not apply {unused}"
