"""OWL's functional syntax and OWL/XML, which horned-owl turns into triples. It fetches nothing."""

import re
from itertools import accumulate, combinations

import pyhornedowl
from pyhornedowl.model import DisjointClasses
from pyoxigraph import RdfFormat, parse

from fcakg.core.progress import task
from fcakg.graph.readers.rdf import add_quads, cause_of
from fcakg.graph.readers.source import DEEPEST_VALUE, Source, too_deep
from fcakg.graph.statements import Statements

_NO_BRACKET = re.compile(r'(?:"(?:\\.|[^"\\])*+"|<[^>]*+>|#[^\n]*+|[^()])++', re.DOTALL)
_PREFIX = re.compile(
    r"Prefix\s*\(\s*([\w.-]*):\s*=\s*<([^>]*)>|<Prefix name=\"(.*?)\" IRI=\"(.*?)\""
)


def read_functional(source: Source, into: Statements) -> None:
    with source.open() as raw:
        text = raw.read().decode()
    steps = (1 if bracket == "(" else -1 for bracket in _NO_BRACKET.sub("", text))
    # The parser recurses, and some thousands of levels would end the process.
    if max(accumulate(steps), default=0) > DEEPEST_VALUE:
        raise too_deep(source.name, "expressions", DEEPEST_VALUE)
    with task(f"Reading {source.name}"):
        add_ontology(source, text, into, is_xml=False)


def add_ontology(source: Source, text: str, into: Statements, is_xml: bool) -> None:
    try:
        ontology = pyhornedowl.open_ontology_from_string(text, "owx" if is_xml else "ofn")
    except ValueError as error:
        line = re.search(r"line_col: \w+\(\((\d+)", str(error))
        detail = re.search(r'Error\("(.*?)"', str(error))
        cause = f"not valid {'OWL/XML' if is_xml else 'functional syntax'}"
        cause += f": {detail[1][:200]}" if detail else ""
        raise source.error(cause, int(line[1]) if line else None) from None
    # Of several disjoint classes, it would write only that the first is disjoint from the others.
    for axiom in ontology.get_axioms() if "DisjointClasses" in text else []:
        if isinstance(axiom.component, DisjointClasses):
            for pair in combinations(axiom.component.first[1:], 2):
                ontology.add_axiom(DisjointClasses(list(pair)))
    triples = ontology.save_to_string("nt")  # type: ignore[arg-type]
    try:
        add_quads(into, parse(triples, RdfFormat.N_TRIPLES, lenient=True))
    except SyntaxError as error:
        raise source.error(f"an IRI or a language tag is not valid: {cause_of(error)}") from None
    into.prefixes |= {a or c: b or d for a, b, c, d in _PREFIX.findall(text, 0, 1 << 16)}
