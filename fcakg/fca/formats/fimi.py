"""The FIMI format: a line for each object, with the numbers of its attributes."""

import codecs
import re
from dataclasses import replace

import numpy as np

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import Numbered, checked

MOST_DIGITS = 18
_COMMENT = re.compile(rb"^[#%@].*\n?", re.MULTILINE)
#: SPMF names its items above the baskets.
_NAME = re.compile(rb"^@ITEM=(\d+)=([^\r\n]*)", re.MULTILINE)
_FAULT = re.compile(rb"[^0-9 \n][^ \n]*|[0-9]{%d,}" % (MOST_DIGITS + 1))
_END = -1


def read(path: FilePath) -> CrossTable:
    """Read a `.dat` file. Objects are numbered from 1, and an empty line is one with no item."""
    with files.reading(path) as raw:
        content = raw.read().removeprefix(codecs.BOM_UTF8)
    named = _NAME.findall(content) if b"@ITEM=" in content else []
    names = {int(item): name.decode(errors="replace").strip() for item, name in named}
    content = content.replace(b"\r\n", b"\n").translate(bytes.maketrans(b"\r,;\t", b"\n   "))
    if content.translate(None, b"0123456789 \n"):
        _check(re.sub(rb"(?m)^[#%@].*", b"", content), path)
        content = _COMMENT.sub(b"", content)
    content += b"\n" * (content[-1:] not in b"\n")
    tokens = np.fromstring(content.replace(b"\n", b" %d " % _END), np.int64, sep=" ")
    if tokens.max(initial=0) >= 10**MOST_DIGITS:
        _check(content, path)

    is_item = tokens != _END
    items, object_ids = tokens[is_item], np.cumsum(~is_item)[is_item]
    if items.max(initial=0) <= 8 * len(items):
        used = np.bincount(items) > 0
        distinct, attribute_ids = np.flatnonzero(used), (np.cumsum(used) - 1)[items]
    else:
        distinct, attribute_ids = np.unique(items, return_inverse=True)
    objects = Numbered(len(tokens) - len(items))
    attributes = checked("item", (names.get(item, item) for item in distinct.tolist()), path)
    context = CrossTable.from_cells(objects, attributes, object_ids, attribute_ids)
    empty = int((~context.rows.any(axis=1)).sum())
    note = f"{path}: empty lines, which are objects with no item: {empty:,}"
    return replace(context, notes=(note,) * bool(empty))


def _check(content: bytes, path: FilePath) -> None:
    if fault := _FAULT.search(content):
        raise InputError(
            f"a FIMI file lists item numbers, and {fault[0][:30].decode(errors='replace')!r} is"
            ' not one; for baskets of names, give `format="baskets"`',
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
    return "".join(" ".join(line) + "\n" for line in lines)
