"""JSON-LD, offline. schema.org's context is built in, and no other is fetched."""

import json
import re
from functools import cache
from operator import attrgetter
from typing import Any

from pyoxigraph import Quad, RdfFormat, parse

from fcakg.core.progress import task
from fcakg.core.text import abridged
from fcakg.graph.iris import OLD_SCHEMA, SCHEMA
from fcakg.graph.readers.rdf import add_quads, cause_of
from fcakg.graph.readers.relative import BASE, localize
from fcakg.graph.readers.source import DEEPEST_VALUE, Source, too_deep
from fcakg.graph.statements import Statements

_SCHEMA_ADDRESS = re.compile(r"https?://(www\.)?schema\.org/?(docs/jsonldcontext\.json(ld)?)?")
_LINKS = "additionalType contentUrl image license logo mainEntityOfPage sameAs thumbnailUrl url"
_SCHEMA_CONTEXT = {
    "@vocab": OLD_SCHEMA,
    "schema": OLD_SCHEMA,
    "id": "@id",
    "type": "@type",
    **{name: {"@id": OLD_SCHEMA + name, "@type": "@id"} for name in _LINKS.split()},
}


def read(source: Source, into: Statements) -> None:
    first = len(into.terms)
    with task(f"Reading {source.name}"):
        with source.open() as raw:
            document = source.json(raw.read())
        unmapped: set[str] = set()
        uses_schema = _inline_contexts(source, document, unmapped)
        text = json.dumps(document)
        del document
        quads, prefixes = _parsed(source, text)
        # The lenient parser takes a key that the context does not map for a relative IRI.
        predicates = {predicate.value for predicate in set(map(attrgetter("predicate"), quads))}
        if keys := {predicate for predicate in predicates if ":" not in predicate}:
            # Mapped to null, a key takes along all that is nested under it. Inner contexts still
            # map it where they define it, but a `@vocab` would no longer apply.
            mapped = {re.split("[/#:]", iri)[-1] for iri in predicates - keys if '"@vocab"' in text}
            nulls = json.dumps(dict.fromkeys(filter(re.compile("[^@/]+").fullmatch, keys - mapped)))
            quads, _ = _parsed(source, f'{{"@context": {nulls}, "@graph": {text}}}')
            quads = [quad for quad in quads if quad.predicate.value not in keys]
        add_quads(into, quads)
    if unmapped := unmapped | keys:
        left = abridged(sorted(unmapped), 8)
        into.notes.append(f"{source.name}: keys that its context gives no IRI are left out: {left}")
    localize(source, into, first, prefixes)
    if uses_schema:
        # The context says http, while the published vocabulary and most data say https.
        into.prefixes.pop("schema", None)
        into.respell(first, SCHEMA, _secure)


def _parsed(source: Source, text: str) -> tuple[list[Quad], dict[str, str]]:
    parser = parse(text, RdfFormat.JSON_LD, base_iri=BASE, lenient=True)
    try:
        return list(parser), parser.prefixes
    except SyntaxError as error:
        raise source.error(cause_of(error)) from None


def _secure(term: str) -> str:
    return SCHEMA + term.removeprefix(OLD_SCHEMA) if term.startswith(OLD_SCHEMA) else term


def _inline_contexts(source: Source, document: Any, unmapped: set[str]) -> bool:
    """Put schema.org's context where its address stands, and say whether it stood anywhere.

    The keys that a context maps to null are added to `unmapped`.
    """
    uses_schema = False

    def inlined(context: Any) -> Any:
        nonlocal uses_schema
        if isinstance(context, str):
            if not _SCHEMA_ADDRESS.fullmatch(context):
                raise source.error(
                    f"its context <{context}> is remote, and reading a file fetches nothing; "
                    "put that context into the file"
                )
            uses_schema = True
            return _SCHEMA_CONTEXT
        if isinstance(context, dict):
            if isinstance(context.get("@import"), str):
                context = inlined(context.pop("@import")) | context
            _check_definitions(source, context)
            unmapped.update(key for key in context if context[key] is None and key[:1] != "@")
        return context

    level = [document]
    for _ in range(DEEPEST_VALUE + 1):
        below: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                if "@context" in value:
                    given = value["@context"]
                    many = isinstance(given, list)
                    value["@context"] = list(map(inlined, given)) if many else inlined(given)
                below += value.values()
            elif isinstance(value, list):
                below += value
        if not (level := below):
            return uses_schema
    raise too_deep(source.name, "values", DEEPEST_VALUE)


def _check_definitions(source: Source, context: dict[str, Any]) -> None:
    """Refuse a long chain of terms that are each defined by the next."""

    @cache
    def depth(term: str) -> int:
        definition = context[term]
        parts = definition.values() if isinstance(definition, dict) else [definition]
        texts = [term, *(part for part in parts if isinstance(part, str))]
        used = {name for text in texts for name in (text, text.partition(":")[0])} - {term}
        return 1 + max((depth(name) for name in used if name in context), default=0)

    if len(context) > DEEPEST_VALUE:
        try:
            deepest = max(map(depth, context))
        except RecursionError:
            deepest = DEEPEST_VALUE + 1
        if deepest > DEEPEST_VALUE:
            raise too_deep(source.name, "the definitions of a context", DEEPEST_VALUE)
