"""All concepts of a context within a budget, and the smallest tolerance at which they fit.

At tolerance Δ a concept is kept if each further attribute removes none or at least Δ of its
objects. The top and the bottom are always kept, and Δ = 1 keeps everything.

>>> columns = bits.pack([[1, 1, 1, 0, 0], [0, 0, 1, 1, 1], [1, 1, 0, 0, 0]])
>>> len(closed_extents(columns, 5, Budget()).extents)
6
>>> closed_extents(columns, 5, Budget(concepts=4)).tolerance
2
"""

import math
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.core import bits, parallel, progress
from fcakg.core.bits import Bits, Ids
from fcakg.errors import LimitError, whole_number
from fcakg.fca.chains import Chains, writable

if TYPE_CHECKING:
    from fcakg.fca.search.units import Search

#: The most memory that extents or intents may take in one array.
ARRAY_BYTES = 4 << 30
_LINKS = 1 << 26
_OVERSHOOT = 4


@dataclass(frozen=True)
class Budget:
    """The most concepts to keep, and the most work to do, in rough nanoseconds of one core.

    Work is counted, not timed, so that a budget gives the same result on every machine.
    """

    concepts: int = 10_000_000
    work: int = 30_000_000_000

    def __post_init__(self) -> None:
        whole_number("a budget's concepts", self.concepts, 1)
        whole_number("a budget's work", self.work)


@dataclass(frozen=True)
class Closed:
    """Extents, the tolerance at which they are all there are, and the work of finding them."""

    extents: Bits
    tolerance: int
    work: int


@dataclass(frozen=True)
class Found:
    """What a search gave: its concepts, or else which part of the budget it `exceeded`."""

    chains: Chains
    transposed: bool
    tolerance: int
    work: int
    exceeded: str = ""


def closed_extents(
    columns: Bits, object_count: int, budget: Budget, *, exact: bool = False
) -> Closed:
    """The intersections of the columns, at the smallest tolerance that fits the budget."""
    most = ARRAY_BYTES // 2 // (8 * bits.words(object_count))
    budget = replace(budget, concepts=min(budget.concepts, most))
    rows = bits.transpose(columns, object_count)
    found = find(rows, len(columns), 0, 1 if exact else None, budget)
    if found.transposed:
        return Closed(found.chains.item_sets(object_count), found.tolerance, found.work)
    return Closed(found.chains.row_sets(columns, object_count), found.tolerance, found.work)


def find(rows: Bits, width: int, min_size: int, tolerance: int | None, budget: Budget) -> Found:
    """The concepts at this tolerance, or for None at the smallest that fits.

    The exact attempt and the search for a tolerance may each use the budget's work. What the
    first leaves unused pays for the steps of the second that go too far.
    """
    from fcakg.fca.search.table import Table
    from fcakg.fca.search.units import Search, prepare

    search = prepare(rows, width, min_size, tolerance or 1)
    found = _attempt(search, budget)
    if found.exceeded and tolerance is None:
        table = search.table
        if table.transposed or table.negligible:
            table = Table.of(rows, width)
        graded = Search(table, min_size, len(rows) + 1, graded=True)
        loosened = _loosen(graded, budget, spare=max(0, budget.work - found.work))
        found = replace(loosened, work=found.work + loosened.work)
    if found.exceeded:
        raise past_budget(found.exceeded, budget)
    return found


def past_budget(exceeded: str, budget: Budget) -> LimitError:
    """The refusal of a lattice that has too many "concepts", or needs more "work" or "memory"."""
    cause = f"needs more {exceeded} than the budget allows"
    if exceeded == "concepts":
        cause = f"has more than {budget.concepts:,} concepts"
    return LimitError(
        f"the lattice {cause}; raise min_size or the tolerance, or stream the concepts to "
        "Parquet (in Python, tolerance=None takes the smallest that fits; see also budget=)"
    )


def fitting_tolerance(margins: Ids, most: int) -> int:
    """The smallest tolerance that keeps at most `most` of the concepts with these margins."""
    return 1 if len(margins) <= most else int(np.sort(margins)[-most - 1]) + 1


def irreducible(columns: Bits, object_count: int) -> Ids:
    """The columns that are not an intersection of others, ascending; of equal ones, the first.

    >>> irreducible(bits.pack([[1, 1, 0], [0, 1, 0], [0, 1, 1], [1, 1, 0], [1, 1, 1]]), 3)
    array([0, 2])
    """
    from fcakg.fca.set_kernels import keep_irreducible

    columns, top = writable(columns), bits.full(object_count)
    missing = object_count - bits.count(columns)
    order = np.argsort(missing.astype(np.min_scalar_type(object_count)), kind="stable")
    kept, count = np.empty(len(columns), np.int64), 0
    holders = np.zeros((object_count, bits.words(len(columns))), np.uint64)
    spare = np.empty(len(top) + holders.shape[1], np.uint64)
    step = max(1, (1 << 16) // len(top))
    with progress.task("Reducing attributes", len(order)) as task:
        for task.done in range(0, len(order), step):
            part = order[task.done : task.done + step]
            count = keep_irreducible(columns, part, top, kept, count, holders, spare)
    return np.sort(kept[:count])


def _attempt(search: "Search", budget: Budget) -> Found:
    """Run a search to its end, or until it is past the budget."""
    quota, capacity = min(search.quota, budget.work + 1), min(search.capacity, budget.concepts + 1)
    search = replace(search, quota=quota, capacity=capacity)
    parts = [search.extremes()]
    count, links, work = len(parts[0]), 0, 0
    exceeded = "concepts" if count > budget.concepts else ""
    results: Any = parallel.unfold(type(search).run, search, [] if exceeded else search.units())
    text = "Concepts" if search.tolerance == 1 else f"Concepts at tolerance {search.tolerance}"
    with progress.task(text) as task, closing(results):
        for part, spent in results:
            parts.append(part)
            count, links, work = count + len(part), links + len(part.steps), work + spent
            task.done = count
            if count > budget.concepts:
                exceeded = "concepts"
            elif work > budget.work:
                exceeded = "work"
            elif links > min(_LINKS + 4 * budget.concepts, 1 << 30):
                exceeded = "memory"
            if exceeded:
                del parts[1:]
                break
    return Found(Chains.joined(parts), search.table.transposed, search.tolerance, work, exceeded)


def _loosen(search: "Search", budget: Budget, spare: int) -> Found:
    """Lower the tolerance of a graded search until it no longer fits.

    Coming from above, the runs grow geometrically, so the last one takes most of the work. It may
    find too many concepts: their margins then tell exactly which tolerance fits.
    """
    best = before = _attempt(search, budget)
    refused, spent, wasted = 1, 0, 0
    while not best.exceeded and best.tolerance > refused + 1:
        left = budget.work - spent + min(spare, wasted)
        if left < 1.2 * best.work:
            break
        tolerance = _next_tolerance(before, best, refused, replace(budget, work=left))
        allowance = min(left, max(left // 2, 8 * best.work))
        room = Budget(_OVERSHOOT * budget.concepts + 1000, allowance)
        found = _attempt(replace(search, tolerance=tolerance), room)
        spent += found.work
        if found.exceeded:
            refused, wasted = tolerance, wasted + found.work
        elif len(found.chains) <= budget.concepts:
            before, best = best, found
        else:
            margins = found.chains.margins
            refused = fitting_tolerance(margins, budget.concepts) - 1
            best = replace(
                found, chains=found.chains.take(margins > refused), tolerance=refused + 1
            )
    return replace(best, work=spent)


def _next_tolerance(before: Found, last: Found, refused: int, budget: Budget) -> int:
    """Aim just past the budget's concepts and within its work, taking both for powers of Δ."""
    fall = math.log(2)
    if before is not last:
        fallen = math.log(before.tolerance / last.tolerance)
        for earlier, later, aim in (
            (before.work + 1, last.work + 1, min(0.75 * budget.work, 5 * last.work + 1e6)),
            (len(before.chains), len(last.chains), 1.3 * budget.concepts),
        ):
            if later > earlier:
                growth = math.log(max(aim, later) / later)
                fall = min(fall, fallen * growth / math.log(later / earlier))
    lowest = math.isqrt(refused * last.tolerance) if refused > 1 else 2
    return min(last.tolerance - 1, max(round(last.tolerance / math.exp(fall)), lowest, refused + 1))
