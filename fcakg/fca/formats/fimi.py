"""The FIMI format: a line for each object, with the numbers of its attributes."""

import codecs
import re

import numpy as np

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import Numbered

MOST_DIGITS = 18
_COMMENT = re.compile(rb"^[#%@].*", re.MULTILINE)
_FAULT = re.compile(rb"[^0-9 \n][^ \n]*|[0-9]{%d,}" % (MOST_DIGITS + 1))
_END = -1


def read(path: FilePath) -> CrossTable:
    """Read a `.dat` file. Objects are numbered from 1; empty lines and comments are skipped."""
    with files.reading(path) as raw:
        content = raw.read().removeprefix(codecs.BOM_UTF8)
    content = content.replace(b"\r\n", b"\n").translate(bytes.maketrans(b"\r,;\t", b"\n   "))
    if content.translate(None, b"0123456789 \n"):
        content = _COMMENT.sub(b"", content)
        _check(content, path)
    tokens = np.fromstring((content + b"\n").replace(b"\n", b" %d " % _END), np.int64, sep=" ")
    if tokens.max() >= 10**MOST_DIGITS:
        _check(content, path)

    is_item = tokens != _END
    starts_row = is_item.copy()
    starts_row[1:] &= ~is_item[:-1]
    items, object_ids = tokens[is_item], np.cumsum(starts_row[is_item]) - 1
    if items.max(initial=0) <= 8 * len(items):
        used = np.bincount(items) > 0
        distinct, attribute_ids = np.flatnonzero(used), (np.cumsum(used) - 1)[items]
    else:
        distinct, attribute_ids = np.unique(items, return_inverse=True)
    objects, attributes = Numbered(int(starts_row.sum())), tuple(map(str, distinct.tolist()))
    return CrossTable.from_cells(objects, attributes, object_ids, attribute_ids)


def _check(content: bytes, path: FilePath) -> None:
    if fault := _FAULT.search(content):
        raise InputError(
            f"a FIMI file lists item numbers, and {fault[0][:30].decode(errors='replace')!r} is"
            " not one; if this is another format, name it",
            file=path,
            line=content.count(b"\n", 0, fault.start()) + 1,
        )


def text(context: CrossTable) -> str:
    """The context as a FIMI file. Attributes are numbered from 1, unless named by numbers."""
    items = list(context.attributes)
    if not all(re.fullmatch(f"0|[1-9][0-9]{{,{MOST_DIGITS - 1}}}", item) for item in items):
        items = list(Numbered(len(items)))
    lines: list[list[str]] = [[] for _ in range(len(context.objects))]
    for row, column in zip(*(side.tolist() for side in context.cells()), strict=True):
        lines[row].append(items[column])
    if [] in lines:
        name = context.objects[lines.index([])]
        raise InputError(f"a FIMI file cannot hold {name!r}, which has no attribute; write .cxt")
    return "".join(" ".join(line) + "\n" for line in lines)
