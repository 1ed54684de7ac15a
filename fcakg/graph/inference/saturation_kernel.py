"""Rules applied to facts until nothing new follows. Each fact is concluded from once.

A fact is a node, a predicate and an object. The predicate is a role, or one of the three ways to
have a class. Each node has a hash table of its own facts, so work on one node stays in the cache;
and all classes that are due come before the next edge, which then finds its target complete.

The driver owns the memory. Where an array is full the kernel returns, and goes on when called.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids, Mask
from fcakg.core.jit import bare_kernel, step

#: A class was derived; or it follows by the named hierarchy; or it is ∃r.C and the edge exists.
DERIVED, INHERITED, COMPOSED = -1, -2, -3

#: The sections of an id's rules. A rule is a row of a kind and two ids, a and b.
#:   OF_CLASS     x : C  gives  x : a (the kind says how), or with EDGE  x a b  (b = -1: x itself)
#:   WITH_OTHER   x : C, x : a  give  x : b.  These are sorted by a.
#:   AS_FILLER    y : C, x a y  give  x : b
#:   OF_ROLE      x r y  gives what the kind says
OF_CLASS, WITH_OTHER, AS_FILLER, OF_ROLE = range(4)
#: x a y;  y a x;  x : a;  y : a;  x : a if x = y;  x b z for y a z;  w b y for w a x.
EDGE, SUPER, INVERSE, DOMAIN, RANGE, LOOP, FIRST, SECOND = range(8)

#: Marks of a class: the ways of having it that are logged, as bits `1 << -way`. Of a role: the
#: lists that its edges are in.
FILLER, ARRIVES, LEAVES = 1, 16, 32

#: The columns of `nodes`: its table in `slots`, and the last row of the log in each of its lists.
START, SIZE, COUNT, ARRIVING, LEAVING, FILLERS = range(6)
#: The log's columns after the fact: the row before it in its target's list, and in its source's.
BEFORE_AT_TARGET, BEFORE_AT_SOURCE = 3, 4
#: The entries of `state`. The first two are the heights of the stacks in `due`. If these were too
#: low, WANTED is the height needed, and the fact to conclude from again stands after it.
CLASSES_DUE, EDGES_DUE, LOGGED, SLOTS_USED, EDGES_LEFT, WANTED = range(6)
#: From this entry of `state` on: for each power of two, the start of a free table of that size.
FREE = WANTED + 4
_LEAST_SIZE = 8


class Program(NamedTuple):
    """The rules of section s of id i are `rules[offsets[4 * i + s] : offsets[4 * i + s + 1]]`."""

    offsets: NDArray[np.int32]
    rules: NDArray[np.int32]
    marks: NDArray[np.uint8]
    #: The nodes that are literals, from which no inverse leads.
    first_literal: int
    after_literals: int


class Memory(NamedTuple):
    """Row 0 of the log and slot 0 are not used, so that 0 means none."""

    nodes: NDArray[np.int32]
    slots: NDArray[np.int64]
    log: NDArray[np.int32]
    due: NDArray[np.int32]
    state: NDArray[np.int64]


@step
def _key(predicate: int, target: int) -> int:
    return (max(predicate, -1) + 2) << 32 | target


@step
def _slot(slots: Ids, start: int, size: int, key: int) -> int:
    """Where a key is in a table, or would be."""
    at = (key * 0x5851F42D4C957F2D >> 33) & (size - 1)
    while slots[start + at] != 0 and slots[start + at] != key:
        at = (at + 1) & (size - 1)
    return start + at


@step
def _has(memory: Memory, x: int, name: int) -> bool:
    start, size = memory.nodes[x, START], memory.nodes[x, SIZE]
    return bool(size and memory.slots[_slot(memory.slots, start, size, _key(DERIVED, name))])


@step
def _enlarge(memory: Memory, x: int) -> None:
    """Move a node to a table of twice the size. A free table holds the start of the next."""
    nodes, slots, state = memory.nodes, memory.slots, memory.state
    old, old_size = nodes[x, START], nodes[x, SIZE]
    size = max(2 * old_size, _LEAST_SIZE)
    free = FREE + int(np.log2(size))
    start = state[free]
    if start:
        state[free] = slots[start]
    else:
        start = state[SLOTS_USED]
        state[SLOTS_USED] += size
    for at in range(start, start + size):
        slots[at] = 0
    for at in range(old, old + old_size):
        if slots[at]:
            slots[_slot(slots, start, size, slots[at])] = slots[at]
    if old_size:
        slots[old], state[free - 1] = state[free - 1], old
    nodes[x, START], nodes[x, SIZE] = start, size


@step
def _is_new(memory: Memory, x: int, key: int) -> bool:
    """Put a fact in its node's table, unless it is there."""
    nodes, slots = memory.nodes, memory.slots
    if 4 * nodes[x, COUNT] >= 3 * nodes[x, SIZE]:
        _enlarge(memory, x)
    at = _slot(slots, nodes[x, START], nodes[x, SIZE], key)
    if slots[at]:
        return False
    slots[at] = key
    nodes[x, COUNT] += 1
    return True


@step
def _record(marks: NDArray[np.uint8], memory: Memory, x: int, predicate: int, y: int) -> None:
    """Log a fact if it is wanted, and put it in the lists through which rules look for it."""
    nodes, log, row = memory.nodes, memory.log, memory.state[LOGGED]
    if predicate >= 0:
        memory.state[EDGES_LEFT] -= 1
        if marks[predicate] & ARRIVES:
            log[row, BEFORE_AT_TARGET], nodes[y, ARRIVING] = nodes[y, ARRIVING], row
        if marks[predicate] & LEAVES:
            log[row, BEFORE_AT_SOURCE], nodes[x, LEAVING] = nodes[x, LEAVING], row
    elif marks[y] & FILLER:
        log[row, BEFORE_AT_SOURCE], nodes[x, FILLERS] = nodes[x, FILLERS], row
    elif not marks[y] >> -predicate & 1:
        return
    log[row, 0], log[row, 1], log[row, 2] = x, predicate, y
    memory.state[LOGGED] += 1


@step
def _conclude(memory: Memory, x: int, predicate: int, y: int) -> None:
    stack, due = EDGES_DUE if predicate >= 0 else CLASSES_DUE, memory.due
    height = memory.state[stack]
    if height < due.shape[1]:
        due[stack, height, 0], due[stack, height, 1], due[stack, height, 2] = x, predicate, y
    memory.state[stack] += 1


@step
def _restrict(program: Program, memory: Memory, x: int, role: int, filler: int) -> None:
    """x has an edge of the role to a node of the class `filler`."""
    rules, section = program.rules, 4 * filler + AS_FILLER
    for at in range(program.offsets[section], program.offsets[section + 1]):
        if rules[at, 1] == role:
            _conclude(memory, x, rules[at, 0], rules[at, 2])


@step
def _conjoin(program: Program, memory: Memory, x: int, name: int) -> None:
    """Go through a class's conjunctions or the node's classes, whichever are fewer."""
    rules, start, size = program.rules, memory.nodes[x, START], memory.nodes[x, SIZE]
    first, last = program.offsets[4 * name + WITH_OTHER], program.offsets[4 * name + WITH_OTHER + 1]
    if last - first <= 4 * size:
        for at in range(first, last):
            if _has(memory, x, rules[at, 1]):
                _conclude(memory, x, DERIVED, rules[at, 2])
        return
    for slot in range(start, start + size):
        if memory.slots[slot] >> 32 == 1:
            other, at, after = memory.slots[slot] & 0xFFFFFFFF, first, last
            while at < after:
                middle = (at + after) // 2
                at, after = (middle + 1, after) if rules[middle, 1] < other else (at, middle)
            while at < last and rules[at, 1] == other:
                _conclude(memory, x, DERIVED, rules[at, 2])
                at += 1


@step
def _from_class(program: Program, memory: Memory, x: int, way: int, name: int) -> None:
    rules, log = program.rules, memory.log
    for at in range(program.offsets[4 * name], program.offsets[4 * name + 1]):
        kind, a, b = rules[at, 0], rules[at, 1], rules[at, 2]
        if kind != EDGE:
            _conclude(memory, x, kind, a)
        elif way != COMPOSED:
            _conclude(memory, x, a, x if b < 0 else b)
    _conjoin(program, memory, x, name)
    row = memory.nodes[x, ARRIVING] if program.marks[name] & FILLER else 0
    while row:
        _restrict(program, memory, log[row, 0], log[row, 1], name)
        row = log[row, BEFORE_AT_TARGET]


@step
def _from_edge(program: Program, memory: Memory, x: int, role: int, y: int) -> None:
    rules, nodes, log, section = program.rules, memory.nodes, memory.log, 4 * role + OF_ROLE
    for at in range(program.offsets[section], program.offsets[section + 1]):
        kind, a, b = rules[at, 0], rules[at, 1], rules[at, 2]
        if kind == SUPER:
            _conclude(memory, x, a, y)
        elif kind == INVERSE and not program.first_literal <= y < program.after_literals:
            _conclude(memory, y, a, x)
        elif kind == DOMAIN or (kind == LOOP and x == y):
            _conclude(memory, x, DERIVED, a)
        elif kind == RANGE:
            _conclude(memory, y, DERIVED, a)
        elif kind == FIRST:
            row = nodes[y, LEAVING]
            while row:
                if log[row, 1] == a:
                    _conclude(memory, x, b, log[row, 2])
                row = log[row, BEFORE_AT_SOURCE]
        elif kind == SECOND:
            row = nodes[x, ARRIVING]
            while row:
                if log[row, 1] == a:
                    _conclude(memory, log[row, 0], b, y)
                row = log[row, BEFORE_AT_TARGET]
    row = nodes[y, FILLERS] if program.marks[role] & ARRIVES else 0
    while row:
        _restrict(program, memory, x, role, log[row, 2])
        row = log[row, BEFORE_AT_SOURCE]


@bare_kernel
def saturate(program: Program, memory: Memory) -> int:
    """Work through the facts that are due. Returns 0 at the end, or else the free slots needed."""
    state, due = memory.state, memory.due
    while state[WANTED] or state[CLASSES_DUE] or state[EDGES_DUE]:
        if state[WANTED]:
            x, predicate, y = state[WANTED + 1], state[WANTED + 2], state[WANTED + 3]
            state[WANTED] = 0
        else:
            stack = CLASSES_DUE if state[CLASSES_DUE] else EDGES_DUE
            top = state[stack] - 1
            x, predicate, y = due[stack, top, 0], due[stack, top, 1], due[stack, top, 2]
            room = 2 * memory.nodes[x, SIZE] + _LEAST_SIZE
            is_full = state[SLOTS_USED] + room > len(memory.slots)
            if is_full or state[LOGGED] == len(memory.log) or state[EDGES_LEFT] < 0:
                return int(room)
            state[stack] = top
            if not _is_new(memory, x, _key(predicate, y)):
                continue
            _record(program.marks, memory, x, predicate, y)
        classes, edges = state[CLASSES_DUE], state[EDGES_DUE]
        if predicate < 0:
            _from_class(program, memory, x, predicate, y)
        else:
            _from_edge(program, memory, x, predicate, y)
        height = max(state[CLASSES_DUE], state[EDGES_DUE])
        if height > due.shape[1]:
            state[CLASSES_DUE], state[EDGES_DUE], state[WANTED] = classes, edges, height
            state[WANTED + 1], state[WANTED + 2], state[WANTED + 3] = x, predicate, y
            return 1
    return 0


@bare_kernel
def holding(memory: Memory, asked: Ids, found: Mask) -> None:
    """For rows (x, DERIVED, C), whether x : C; for (x, r, C), whether x : ∃r.C. -1 is any C."""
    for row in range(len(asked)):
        x, role, name = asked[row, 0], asked[row, 1], asked[row, 2]
        found[row] = role < 0 and _has(memory, x, name)
        start = memory.nodes[x, START]
        for at in range(start, start + memory.nodes[x, SIZE] * (role >= 0)):
            key = memory.slots[at]
            if key >> 32 == role + 2 and (name < 0 or _has(memory, key & 0xFFFFFFFF, name)):
                found[row] = True
                break
