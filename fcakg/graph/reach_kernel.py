"""Walks through a relation that is too deep to take a level at a time."""

from fcakg.core.bits import Ids, Mask
from fcakg.core.jit import kernel


@kernel
def walk(
    offsets: Ids, targets: Ids, owners: Ids, starts: Ids, through: Mask, seen: Ids, found: Ids
) -> int:
    """List the pairs `owner << 32 | node` of all that each owner's starts lead to, and count them.

    Equal owners are neighbours, and `seen` holds none of them. A node is `seen` by the last
    owner that has listed it. The walk ends early if `found` is full.
    """
    count = done = 0
    for at in range(len(starts)):
        owner = owners[at]
        first, last, nodes = at, at + 1, starts
        while True:
            for position in range(first, last):
                node = nodes[position]
                if seen[node] != owner:
                    if count == len(found):
                        return count
                    seen[node], found[count] = owner, owner << 32 | node
                    count += 1
            if done == count:
                break
            node, done, nodes = found[done] & 0xFFFFFFFF, done + 1, targets
            first, last = offsets[node], offsets[node + 1] if through[node] else 0
    return count
