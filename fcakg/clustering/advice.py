"""What a graph lacks, for the notes of a result."""

from fcakg.graph.adjacency import sorted_set
from fcakg.graph.index import Index
from fcakg.graph.iris import WDT

#: A graph lacks data if under one in so many of its classes have instances.
_USED_CLASSES = 10


def lacks(graph: Index, objects: int) -> tuple[str, ...]:
    """Which other files or options would tell more, given the number of objects."""
    if lack := _lack_of_data(graph, objects):
        return (lack,)
    return tuple(filter(None, [_lack_of_classes(graph), _lack_of_labels(graph)]))


def _lack_of_data(graph: Index, objects: int) -> str | None:
    """Clusters come from statements about entities, and an ontology has few or none."""
    used = len(graph.superclasses.reach(sorted_set(graph.types.targets)))
    if _USED_CLASSES * used < len(graph.classes) and len(graph.types.targets) < len(graph.classes):
        return (
            f"this looks like an ontology without its data: {used or 'none'} of its "
            f"{len(graph.classes):,} classes {'has' if used < 2 else 'have'} instances; give the "
            "data's file as well, or group the classes themselves with `classes=True`"
        )
    if not len(graph.entities):
        return "the graph has no entities: nothing in it has a type or a role"
    return None if objects else "no entity fits `objects`"


def _lack_of_classes(graph: Index) -> str | None:
    if len(graph.classes) or len(graph.names.data_roles) == len(graph.roles):
        return None
    return "the graph has no classes; if a role states types, name it with `type_predicates`"


def _lack_of_labels(graph: Index) -> str | None:
    roles = [role for role in graph.roles if role.startswith(WDT)]
    bare = [role for role in roles if graph.labels.get(role) is None]
    if 2 * len(bare) <= len(roles):
        return None
    return (
        f"properties such as {graph.names.show(bare[0], 'role')} have no label here; give a file "
        "with their labels as well, to read names in their place"
    )
