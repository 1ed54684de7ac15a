"""The short way to write a union: what its disjuncts share is said once."""

from collections import Counter, defaultdict
from functools import lru_cache

from fcakg.el import build
from fcakg.el.tree import Op, Role, Tree


@lru_cache(maxsize=1 << 12)
def factored(tree: Tree) -> Tree:
    """An equivalent tree that is no longer.

    >>> from fcakg import Expression, parse
    >>> print(Expression(factored(parse("(A and r some B) or (A and r some C)").tree)))
    A ⊓ ∃r.(B ⊔ C)
    """
    if tree.conjunctive or tree.op not in (Op.AND, Op.OR):
        return tree
    if tree.op is Op.AND:
        return build.conjunction(map(factored, tree.parts))
    tally = Counter(conjunct for part in tree.parts for conjunct in part.conjuncts)
    common = max(tally, key=lambda conjunct: (tally[conjunct] - 1) * (conjunct.length + 1))
    if tally[common] > 1:
        having = [part for part in tree.parts if common in part.conjuncts]
        rests = (build.conjunction(c for c in part.conjuncts if c is not common) for part in having)
        merged = build.conjunction([common, build.union(rests)])
        return factored(build.union([merged, *(p for p in tree.parts if p not in having)]))
    fillers: dict[Role, list[Tree]] = defaultdict(list)
    parts: list[Tree] = []
    for part in map(factored, tree.parts):
        (fillers[part.role] if part.op is Op.SOME else parts).append(part)
    for role, same in fillers.items():
        parts.append(build.some(role, factored(build.union(part.filler for part in same))))
    return build.union(parts)
