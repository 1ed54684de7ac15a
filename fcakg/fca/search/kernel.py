"""The one search: closed sets of items, depth first, with a tolerance.

After Boley, Horváth and Wrobel, "Efficient discovery of interesting patterns based on strong
closedness" (2009). Items are attributes and rows are objects, or the other way round.

A node is a closed set of items and its *extent*, the rows that have them all. It lists each other
item that still matters as an *entry*, `count << 32 | item`, where count is the item's rows in the
extent. The entries in `low:middle` are excluded, and their counts are upper bounds. Those in
`middle:high` are candidates, with exact counts, ascending.

Invariant: the subtree of a node holds exactly the closed supersets with no excluded item. The child
for a candidate excludes the candidates before it, so each closed set is reached once. A node's
candidates depend on its path alone, never on zooms or on siblings, so any unit can retrace a path.

Counts are popcounts of columns. When an extent has become sparse, the search *zooms*: it builds
shorter columns, for the rows of that extent only. Work is in rough nanoseconds.
"""

from typing import Any

from fcakg.core.bits import Bits, Ids
from fcakg.core.jit import (
    ONE,
    bare_kernel,
    inline,
    lowest_bit,
    popcount,
    prefetch,
    signed,
    step,
    unsigned,
)
from fcakg.fca.search.state import Matrix, Output, Rules, Scratch

ITEM = 0xFFFFFFFF
#: A zoomed row is `shift << 32 | row`.
NO_ROW, ROW = ~unsigned(0), unsigned(ITEM)
OUT_OF_ROOM = -1
_FEW = 8
_LONGEST_TURN = 300_000_000


@step
def _common(extent: Bits, shifts: Bits, column: Bits) -> int:
    count = 0
    for word in range(len(extent)):
        count += popcount(extent[word] & column[word]) << signed(shifts[word])
    return count


@inline
def _column(matrix: Matrix, scratch: Scratch, node: Any, item: int) -> Bits:
    columns = scratch.arena if node.level else matrix.columns
    return columns[unsigned(scratch.offsets[unsigned(node.level), unsigned(item)]) :]


@step
def _count_cost(words: int) -> int:
    """Long columns come from memory, not from the cache."""
    return 3 + (words // 5 if words < 4096 else words // 2)


@step
def _sort(entries: Ids) -> int:
    """Shell sort: most lists are short or nearly in order. Returns its work."""
    gap, passes, in_order = 1, 0, 1
    while in_order < len(entries) and entries[in_order - 1] < entries[in_order]:
        in_order += 1
    if in_order >= len(entries):
        return len(entries)
    while 9 * gap < len(entries):
        gap = 3 * gap + 1
    while gap:
        for last in range(gap, len(entries)):
            entry, place = entries[last], last
            while place >= gap and entries[place - gap] > entry:
                entries[place] = entries[place - gap]
                place -= gap
            entries[place] = entry
        gap //= 3
        passes += 1
    return 4 * passes * len(entries)


@step
def _add(matrix: Matrix, out: Output, tally: Any, node: Any, item: int, cuts: bool) -> None:
    out.steps[tally.links] = tally.links - node.link
    out.items[tally.links] = item if cuts else ~item
    node.link = tally.links
    tally.links += 1
    node.length += 1
    node.key += matrix.weights[item]


@step
def _sift(
    matrix: Matrix, rules: Rules, scratch: Scratch, out: Output, node: Any, source: Any, every: bool
) -> bool:
    """One pass of the closure, from the entries in the two `source` ranges to the node's own.

    It counts the items that may remove too few rows (or `every` candidate), and absorbs those that
    do. False if one of them is excluded, or if the extent falls below the floor.
    """
    low, before, after, high = source
    entries, tally = scratch.entries, scratch.tally[0]
    extent = scratch.arena[node.extent : node.extent + node.words]
    shifts = scratch.arena[node.shifts :]
    cost, most = _count_cost(node.words), node.size - rules.tolerance
    work, place = 0, node.middle
    # Where columns are too short to zoom, a node tightens its bounds for its many children.
    tighten = low < node.low and node.words <= _FEW < high - after
    loose = min(most, rules.floor - 1) if tighten else most
    for position in range(before - 1, low - 1, -1):
        count, item = entries[unsigned(position)] >> 32, entries[unsigned(position)] & ITEM
        if count > loose:
            count = _common(extent, shifts, _column(matrix, scratch, node, item))
            work += cost
            if count > most:
                tally.work += work + before - position
                return False
        entries[unsigned(place - 1)] = count << 32 | item
        place -= count > rules.negligible
    node.low, place = place, node.middle
    for position in range(after, high):
        count, item = entries[unsigned(position)] >> 32, entries[unsigned(position)] & ITEM
        if count > most or every:
            column = _column(matrix, scratch, node, item)
            count = _common(extent, shifts, column)
            work += cost
            if count > most:
                _add(matrix, out, tally, node, item, count < node.size)
                if count < node.size:
                    for word in range(len(extent)):
                        extent[word] &= column[word]
                    node.size, most = count, count - rules.tolerance
                    work += cost
                    if count < rules.floor:
                        break
                continue
        entries[unsigned(place)] = count << 32 | item
        place += count > rules.negligible
    node.high = place
    tally.work += work + high - low
    return bool(node.size >= rules.floor)


@step
def _close(
    matrix: Matrix, rules: Rules, scratch: Scratch, out: Output, node: Any, source: Any
) -> bool:
    """Sift until the extent stays the same and the candidates' counts are exact."""
    stale = every = bool(0)
    while True:
        size = node.size
        if not _sift(matrix, rules, scratch, out, node, source, every):
            return False
        if node.size < size:
            stale = True
        elif every or not stale:
            return True
        else:
            every = True
        source = (node.low, node.middle, node.middle, node.high)


@step
def _margin(matrix: Matrix, scratch: Scratch, node: Any, most: int) -> int:
    """The fewest rows that a further item removes: the largest tolerance that keeps this set."""
    extent = scratch.arena[node.extent : node.extent + node.words]
    shifts = scratch.arena[node.shifts :]
    for position in range(node.high - 1, node.low - 1, -1):
        count, item = scratch.entries[position] >> 32, scratch.entries[position] & ITEM
        if count > most and position < node.middle:
            count = _common(extent, shifts, _column(matrix, scratch, node, item))
            scratch.entries[position] = count << 32 | item
            scratch.tally[0].work += _count_cost(node.words)
        most = max(most, count)
    return int(node.size - most)


@step
def _zoom_pays(matrix: Matrix, scratch: Scratch, node: Any, listed: int, ahead: Any) -> bool:
    """Whether shorter columns for `listed` items fit, and save more than they cost.

    `ahead` is the counts that become cheaper, and the steps of a sift that fall away.
    """
    counts, steps = ahead
    if node.words < 2 * matrix.planes:
        return False
    rows = node.size
    if matrix.planes > 1:
        rows = 0
        for word in scratch.arena[node.extent : node.extent + node.words]:
            rows += popcount(word)
    words = (rows >> 6) + matrix.planes
    saved = 5 * counts * (_count_cost(node.words) - _count_cost(words)) + 8 * max(0, steps - 96)
    return bool(
        2 * words <= node.words
        and saved > 2 * rows * matrix.row_cost
        and 2 * (node.free + (listed + 67) * words) < len(scratch.arena)
    )


@step
def _gather_rows(scratch: Scratch, node: Any) -> None:
    """Number the rows of the extent afresh. Rows of another weight start a new word."""
    arena, extent, rows, local = scratch.arena, node.extent, node.free, 0
    for word in range(node.words):
        members = arena[unsigned(extent + word)]
        if not members:
            continue
        shift = arena[unsigned(node.shifts + word)]
        if local and arena[rows + local - 1] >> unsigned(32) != shift:
            while local & 63:
                arena[rows + local] = NO_ROW
                local += 1
        while members:
            row = unsigned(64 * word + lowest_bit(members))
            members &= members - ONE
            row = arena[unsigned(node.rows) + row] if node.level else shift << unsigned(32) | row
            arena[unsigned(rows + local)] = row
            local += 1
    words = (local + 63) >> 6
    for place in range(rows + local, rows + 64 * words):
        arena[place] = NO_ROW
    node.level, node.words, node.rows = node.level + 1, words, rows
    node.extent, node.shifts, node.free = rows + 64 * words, rows + 65 * words, rows + 66 * words
    for word in range(words):
        members = unsigned(0)
        for bit in range(64):
            members |= unsigned(arena[unsigned(rows + 64 * word + bit)] != NO_ROW) << unsigned(bit)
        arena[node.extent + word] = members
        arena[node.shifts + word] = arena[rows + 64 * word] >> unsigned(32)


@step
def _count_items(matrix: Matrix, scratch: Scratch, node: Any) -> int:
    """Count the items of the node's rows, and list in `touched` those that occur."""
    counts, touched, work = scratch.counts, 0, 0
    for local in range(64 * node.words):
        ahead = scratch.arena[unsigned(node.rows + min(local + _FEW, 64 * node.words - 1))]
        if ahead != NO_ROW:
            prefetch(matrix.row_items, matrix.row_starts[ahead & ROW])
            prefetch(matrix.row_items, matrix.row_starts[(ahead & ROW) + ONE])
        row = scratch.arena[unsigned(node.rows + local)]
        if row != NO_ROW:
            weight = 1 << signed(row >> unsigned(32))
            first, last = matrix.row_starts[row & ROW], matrix.row_starts[(row & ROW) + ONE]
            work += 8 + 2 * (last - first)
            for cell in range(first, last):
                item = unsigned(matrix.row_items[unsigned(cell)])
                scratch.touched[unsigned(touched)] = item
                touched += counts[item] == 0
                counts[item] += weight
    scratch.tally[0].work += work + 4 * touched
    return touched


@step
def _zoom(matrix: Matrix, scratch: Scratch, node: Any, depth: int, limits: Any) -> None:
    """Give a node columns of its own, for the entries of the node at `depth`.

    Those below position `before` are excluded, and those from `after` on are candidates.
    """
    before, after, negligible = limits
    entries, arena, counts, tally = scratch.entries, scratch.arena, scratch.counts, scratch.tally[0]
    low, high = scratch.nodes[depth].low, scratch.nodes[depth].high
    if tally.indexed != depth:
        tally.indexed = depth
        tally.work += high - low
        for position in range(low, high):
            scratch.positions[entries[position] & ITEM] = position
    tally.work += node.words
    _gather_rows(scratch, node)
    # The items that are dropped share the first column, which nobody reads.
    offsets, words, kept = scratch.offsets[node.level], node.words, 0
    for index in range(_count_items(matrix, scratch, node)):
        item = unsigned(scratch.touched[index])
        count, counts[item], offsets[item] = counts[item], 0, node.free
        if count > negligible:
            position = scratch.positions[item]
            listed = low <= position < before or after <= position < high
            if listed and entries[position] & ITEM == signed(item):
                scratch.touched[kept] = count << 32 | signed(item)
                kept += 1
                offsets[item] += kept * words
    for place in range(node.free, node.free + (kept + 1) * words):
        arena[unsigned(place)] = 0
    node.free += (kept + 1) * words
    node.low = node.high = node.middle
    for entry in scratch.touched[:kept]:
        excluded = scratch.positions[entry & ITEM] < before
        node.low -= excluded
        entries[node.low if excluded else node.high] = entry
        node.high += not excluded
    for local in range(64 * words if kept else 0):
        row, bit = arena[unsigned(node.rows + local)], ONE << unsigned(local & 63)
        if row != NO_ROW:
            for cell in range(matrix.row_starts[row & ROW], matrix.row_starts[(row & ROW) + ONE]):
                item = unsigned(matrix.row_items[unsigned(cell)])
                arena[unsigned(offsets[item] + (local >> 6))] |= bit


@step
def _thin(matrix: Matrix, scratch: Scratch, node: Any) -> None:
    """Drop each entry whose one row has an earlier item. In sparse tables, most are such."""
    entries, place, middle = scratch.entries, node.low, node.middle
    open_rows = scratch.arena[node.free : node.free + node.words]
    for word in range(node.words):
        open_rows[word] = scratch.arena[node.extent + word]
    for position in range(node.low, node.high):
        entry = entries[unsigned(place)] = entries[unsigned(position)]
        several, closed = entry >> 32 > 1, unsigned(0)
        if position < middle or not several:
            column = _column(matrix, scratch, node, entry & ITEM)
            for word in range(len(open_rows)):
                closed |= open_rows[word] & column[word]
                open_rows[word] &= ~column[word]
        place += several | (closed != 0)
        if position < middle:
            node.middle = place
    scratch.tally[0].work += (node.high - node.low) * _count_cost(node.words)
    node.high = place


@step
def _take_row(matrix: Matrix, scratch: Scratch, out: Output, node: Any, links: int) -> None:
    """If `_thin` has dropped items of a node's one row, list them all afresh, from `links` on."""
    word = 0
    while not scratch.arena[node.extent + word]:
        word += 1
    row = unsigned(64 * word + lowest_bit(scratch.arena[node.extent + word]))
    row = scratch.arena[unsigned(node.rows) + row] & ROW if node.level else row
    first, last, tally = matrix.row_starts[row], matrix.row_starts[row + ONE], scratch.tally[0]
    if node.length < last - first:
        tally.links, node.link, node.length, node.key = links, 0, 0, 0
        for cell in range(first, last):
            _add(matrix, out, tally, node, signed(matrix.row_items[cell]), bool(1))
        tally.work += 2 * node.length


@step
def _open(matrix: Matrix, rules: Rules, scratch: Scratch, out: Output, depth: int) -> bool:
    """Make the next child of the node at `depth`. False if it belongs to another subtree."""
    parent, node, tally = scratch.nodes[depth], scratch.nodes[depth + 1], scratch.tally[0]
    position, links = parent.next, tally.links
    parent.next += 1
    node.size, item = scratch.entries[position] >> 32, scratch.entries[position] & ITEM
    node.length, node.link, node.key = parent.length, parent.link, parent.key
    node.level, node.words, node.rows = parent.level, parent.words, parent.rows
    node.extent, node.shifts, node.free = parent.free, parent.shifts, parent.free + parent.words
    node.low = node.middle = parent.high + position + 1 - parent.low
    tally.work += 30 + _count_cost(node.words)
    extent, above = scratch.arena[node.extent : node.free], scratch.arena[parent.extent :]
    column = _column(matrix, scratch, node, item) if depth else above
    for word in range(len(extent)):
        extent[word] = above[word] & column[word]
    source = (parent.low, position, position + 1, parent.high)
    # With a tolerance most children fail early, before they have counted their candidates.
    counts = (parent.high - position) >> (3 if rules.tolerance > 1 else 0)
    listed = parent.high - parent.low
    steps = listed + 2 * counts if rules.tolerance == 1 else 0
    if _zoom_pays(matrix, scratch, node, listed, (counts, steps)):
        _zoom(matrix, scratch, node, depth, (position, position + 1, rules.negligible))
        source = (node.low, node.middle, node.middle, node.high)
    if depth:
        _add(matrix, out, tally, node, item, True)
    if not _close(matrix, rules, scratch, out, node, source):
        tally.links = links
        return False
    if tally.indexed > depth:
        tally.indexed = -1
    listed, candidates = node.high - node.low, node.high - node.middle
    counts = candidates * min(listed, 4 * candidates)
    if _zoom_pays(matrix, scratch, node, listed, (counts, signed(0))):
        _zoom(matrix, scratch, node, depth + 1, (node.middle, node.middle, rules.negligible))
        tally.indexed = -1
    tally.work += _sort(scratch.entries[node.middle : node.high])
    if rules.floor == 1 and rules.least_items <= 1 and not rules.graded:
        if node.size == 1:
            _take_row(matrix, scratch, out, node, links)
        elif node.size >> 6 < _FEW < node.high - node.middle:
            _thin(matrix, scratch, node)
    while node.middle < node.high and scratch.entries[node.middle] >> 32 < rules.floor:
        node.middle += 1
    node.next = node.middle
    node.stop = min(node.high, node.high + node.length + 1 - rules.least_items)
    return True


@bare_kernel
def explore(
    matrix: Matrix, rules: Rules, scratch: Scratch, out: Output, path: Ids, bounds: Any
) -> int:
    """Search from `path`, the rank of a candidate at each depth, until `quota` work is done.

    The search ends before rank `end` at depth `top`. Returns the depth at which it pauses, 0 when
    it is complete, or OUT_OF_ROOM. The set of every row is left out.
    """
    top, end, quota = bounds
    nodes, entries, tally = scratch.nodes, scratch.entries, scratch.tally[0]
    depth: int = signed(0)
    reached = 0
    while True:
        parent = nodes[depth]
        if parent.next >= parent.stop:
            if depth <= top:
                return 0
            depth -= 1
            continue
        listed = parent.high - parent.low
        resumed = reached >= len(path)
        full = tally.sets == len(out.ends) or tally.links + len(scratch.counts) > len(out.items)
        if resumed and (full or tally.work > quota):
            return depth
        if (
            depth + 2 > len(nodes)
            or parent.high + listed + 2 > len(entries)
            or parent.free + 2 * parent.words > len(scratch.arena)
        ):
            return OUT_OF_ROOM
        if not _open(matrix, rules, scratch, out, depth):
            if rules.tolerance == 1 and not rules.graded:
                # Whatever absorbs this item absorbs an excluded one, so it need not be listed.
                entries[parent.next - 1] = moved = entries[parent.low]
                parent.low += 1
                if tally.indexed == depth:
                    scratch.positions[moved & ITEM] = parent.next - 1
            continue
        depth += 1
        node = nodes[depth]
        if not resumed:
            node.next += path[reached]
            reached += 1
            if depth == top:
                node.stop = min(node.stop, node.middle + end)
            if reached == len(path):
                # Retracing the path is overhead, so a long one earns a longer turn.
                quota = tally.work + max(quota, min(16 * tally.work, _LONGEST_TURN))
        elif node.length >= rules.least_items and node.size < nodes[0].size:
            found = tally.sets
            tally.sets += 1
            tally.work += rules.row_toll * node.size + rules.item_toll * node.length
            out.ends[found], out.keys[found] = node.link, node.key
            out.sizes[found] = node.length if rules.transposed else node.size
            if rules.graded:
                out.margins[found] = _margin(matrix, scratch, node, rules.negligible)
