"""How trees are identified in what is saved and exported. None of it may change."""

from hashlib import blake2b

from fcakg.el.tree import Op, Tree, subtrees

#: What files call each operator. The IRIs of exported classes follow from these too.
OPERATORS = {
    Op.BOTTOM: "bottom",
    Op.VALUE: "value",
    Op.CLASS: "class",
    Op.RANGE: "range",
    Op.SOME: "some",
    Op.AT_LEAST: "at_least",
    Op.AT_MOST: "at_most",
    Op.ONLY: "only",
    Op.NOT: "not",
    Op.OR: "or",
    Op.AND: "and",
}


def digest(definition: Tree) -> str:
    """What exported names are made of: the same for the same tree, in every release."""
    digests: dict[Tree, str] = {}
    for tree in subtrees(definition):
        parts = sorted(digests[part] for part in tree.parts)
        content = repr((OPERATORS[tree.op].upper(), tree.name, tree.detail, parts))
        digests[tree] = blake2b(content.encode(), digest_size=8).hexdigest()
    return digests[definition]
