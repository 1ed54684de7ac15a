"""Minimal generators: the smallest sets of attributes that pick out an extent.

They are the minimal transversals of the *faces*, the attributes of the intent that some other
object lacks. The search is MMCS, from Murakami and Uno, "Efficient algorithms for dualizing
large-scale hypergraphs" (2014).
"""

from collections.abc import Iterator

from fcakg.core import bits
from fcakg.core.bits import Bits
from fcakg.fca.order import minimal


def generators(rows: Bits, intent: Bits) -> Iterator[tuple[int, ...]]:
    """The minimal sets of attributes whose closure is `intent`, one by one: there may be very many.

    >>> list(generators(bits.pack([[1, 1, 1], [1, 0, 0], [0, 1, 0]]), bits.full(3)))
    [(0, 1), (2,)]
    """
    attributes = bits.ids(intent)
    lacking = ~rows[:, attributes >> 6] >> (attributes & 63).astype(rows.dtype) & 1
    faces = bits.pack(lacking)
    open_faces = minimal(filter(None, bits.numbers(faces[bits.distinct(faces)[0]])))
    # With each chosen attribute go the faces that it alone meets. It is needless without any.
    stack: list[tuple[dict[int, list[int]], list[int], int]] = [({}, open_faces, -1)]
    while stack:
        chosen, open_faces, allowed = stack.pop()
        if not open_faces:
            yield tuple(int(attributes[bit.bit_length() - 1]) for bit in sorted(chosen))
            continue
        options = min((face & allowed for face in open_faces), key=int.bit_count)
        allowed &= ~options
        while options:
            bit = 1 << options.bit_length() - 1
            options ^= bit
            alone = {old: [face for face in own if not face & bit] for old, own in chosen.items()}
            if all(alone.values()):
                alone[bit] = [face for face in open_faces if face & bit]
                stack.append((alone, [face for face in open_faces if not face & bit], allowed))
            allowed |= bit
