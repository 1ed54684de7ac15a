"""What an explorer file holds, read without a browser."""

import json
import re
import zlib
from base64 import b64decode

import numpy as np

from fcakg.core import bits


class Content:
    def __init__(self, html):
        def unpacked(name):
            return zlib.decompress(b64decode(re.search(f'<script id="{name}".*?>(.*?)<', html)[1]))

        vars(self).update(json.loads(unpacked("data")))
        self.names = self.entities["iris"] or self.entities["names"]
        words = np.frombuffer(unpacked("columns"), "<u8").reshape(-1, bits.words(len(self.names)))
        distinct = [{self.names[at] for at in bits.ids(row)} for row in words]
        self.columns = [distinct[at] for at in self.attributes["columns"]]
        self.extents = [self.having(attributes) for attributes in self.clusters["attributes"]]

    def having(self, attributes):
        return frozenset(self.names).intersection(*(self.columns[at] for at in attributes))

    def closure(self, names):
        return self.having(at for at, column in enumerate(self.columns) if column >= set(names))


def covers(sets):
    """The sorted pairs [larger, smaller] with no set between them."""
    below = [{j for j, other in enumerate(sets) if other < one} for one in sets]
    return [
        [i, j]
        for i, smaller in enumerate(below)
        for j in sorted(smaller.difference(*(below[between] for between in smaller)))
    ]
