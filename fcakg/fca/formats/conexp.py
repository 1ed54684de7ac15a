"""ConExp's `.cex` files."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import checked


def read(path: FilePath) -> CrossTable:
    """Read the first context of a file."""
    with files.reading(path) as raw:
        try:
            contexts = ElementTree.parse(raw).findall("Contexts/Context")
        except (ElementTree.ParseError, LookupError) as error:
            raise InputError(f"not valid XML: {error}", file=path) from None
    if not contexts:
        raise InputError("this XML holds no context of ConExp", file=path)
    objects, attributes = map(contexts[0].findall, ("Objects/Object", "Attributes/Attribute"))
    places = {attribute.get("Identifier"): at for at, attribute in enumerate(attributes)}
    cells = [
        (row, places.get(cross.get("AttributeIdentifier"), -1))
        for row, element in enumerate(objects)
        for cross in element.iterfind("Intent/HasAttribute")
    ]
    object_ids, attribute_ids = np.array(cells, np.int64).reshape(-1, 2).T
    if (attribute_ids < 0).any():
        raise InputError("an object has an attribute that is not declared", file=path)
    object_names, attribute_names = (
        checked(kind, [element.findtext("Name", "").strip() for element in elements], path)
        for kind, elements in [("object", objects), ("attribute", attributes)]
    )
    context = CrossTable.from_cells(object_names, attribute_names, object_ids, attribute_ids)
    notes = (f"{path}: read the first of its {len(contexts)} contexts",) * (len(contexts) > 1)
    return replace(context, notes=notes)
