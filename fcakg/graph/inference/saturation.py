"""The facts about some nodes, closed under an ontology's rules.

This is ELK's method (Kazakov, Krötzsch and Simančík, 2014), for data as well as for classes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids, Mask
from fcakg.errors import LimitError
from fcakg.graph import adjacency
from fcakg.graph.inference import saturation_kernel as kernel
from fcakg.graph.inference.saturation_kernel import Memory, Program

WAY_OUT = "leave out the roles of its chains and transitive properties with `exclude_roles`"
#: The slots that the nodes' tables may take for each statement that the limit allows.
_SLOTS_PER_PAIR = 6


class Saturation:
    """Takes facts, as rows of node, predicate and object, and derives all that follow."""

    def __init__(self, program: Program) -> None:
        state = np.zeros(kernel.FREE + 64, np.int64)
        state[[kernel.LOGGED, kernel.SLOTS_USED, kernel.EDGES_LEFT]] = 1, 1, adjacency.MOST_PAIRS
        nodes, log = np.zeros((len(program.marks), 6), np.int32), np.zeros((1024, 5), np.int32)
        self._program, self._given = program, 0
        due = np.zeros((2, 1024, 3), np.int32)
        self._memory = Memory(nodes, np.zeros(4096, np.int64), log, due, state)

    @property
    def log(self) -> Ids:
        """The edges, and the classes that the rules mark as wanted, in the order of finding."""
        return self._memory.log[1 : self._memory.state[kernel.LOGGED], :3]

    def add(self, *facts: Ids) -> None:
        """Add facts, and what follows."""
        rows, state = np.concatenate(facts), self._memory.state
        nodes = _with_room(self._memory.nodes, int(rows.max(initial=0)) + 1)
        due = _with_room(self._memory.due, len(rows), axis=1)
        for stack, own in enumerate([rows[rows[:, 1] < 0], rows[rows[:, 1] >= 0]]):
            due[stack, : len(own)], state[stack] = own, len(own)
        state[kernel.EDGES_LEFT] += state[kernel.EDGES_DUE]
        self._memory, self._given = (
            self._memory._replace(nodes=nodes, due=due),
            self._given + len(rows),
        )
        while room := kernel.saturate(self._program, self._memory):
            used = int(state[kernel.SLOTS_USED])
            found = adjacency.MOST_PAIRS - int(state[kernel.EDGES_LEFT])
            found = max(found, used // _SLOTS_PER_PAIR - 4 * self._given)
            adjacency.check_pairs(found, "inference", WAY_OUT)
            self._memory = self._memory._replace(
                slots=_with_room(self._memory.slots, used + room),
                log=_with_room(self._memory.log, int(state[kernel.LOGGED]) + 1),
                due=_with_room(self._memory.due, int(state[kernel.WANTED]), axis=1),
            )

    def holds(self, asked: Ids) -> Mask:
        """For rows (x, DERIVED, C), whether x : C; for (x, r, C), whether x : ∃r.C. -1 is any C."""
        found = np.zeros(len(asked), bool)
        kernel.holding(self._memory, np.ascontiguousarray(asked, np.int32), found)
        return found


def _with_room(array: NDArray[Any], needed: int, axis: int = 0) -> NDArray[Any]:
    length = array.shape[axis]
    if needed <= length:
        return array
    shape = list(array.shape)
    shape[axis] = max(needed, 2 * length)
    try:
        larger = np.zeros(shape, array.dtype)
    except MemoryError:
        raise LimitError(f"inference needs more memory than there is; {WAY_OUT}") from None
    larger[(slice(None),) * axis + (slice(length),)] = array
    return larger
