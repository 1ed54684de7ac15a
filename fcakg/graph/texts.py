"""Choosing each term's label and description."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from fcakg.core.bits import Mask
from fcakg.graph.iris import COMMENT, LABEL, OLD_SCHEMA, SCHEMA, SKOS, WD, WDT
from fcakg.graph.table import TripleTable
from fcakg.graph.terms import Strings, Terms, Texts

_DC = "http://purl.org/dc/elements/1.1/"
_DCTERMS = "http://purl.org/dc/terms/"

#: The predicates that give labels and descriptions, the preferred ones first.
LABELS = (
    SKOS + "prefLabel",
    LABEL,
    SCHEMA + "name",
    OLD_SCHEMA + "name",
    "http://xmlns.com/foaf/0.1/name",
    _DCTERMS + "title",
    _DC + "title",
    SKOS + "altLabel",
    SCHEMA + "alternateName",
    OLD_SCHEMA + "alternateName",
    SKOS + "hiddenLabel",
)
DESCRIPTIONS = (
    SCHEMA + "description",
    OLD_SCHEMA + "description",
    SKOS + "definition",
    "http://purl.obolibrary.org/obo/IAO_0000115",
    COMMENT,
    _DCTERMS + "description",
    _DC + "description",
    "http://dbpedia.org/ontology/abstract",
    SKOS + "scopeNote",
    SKOS + "note",
    SKOS + "example",
    SKOS + "editorialNote",
    SKOS + "historyNote",
    SKOS + "changeNote",
)


def language_rank(tag: str, preferred: Sequence[str]) -> int:
    """How good a language is, 0 being best: those asked for, then none, then English, then any.

    >>> sorted(["en", "fr", "", "de-ch", "de"], key=lambda tag: language_rank(tag, ["de"]))
    ['de', 'de-ch', '', 'en', 'fr']
    """
    wanted = [*(language.lower() for language in preferred or ["en"]), "", "mul", "en"]
    for rank, language in enumerate(wanted):
        if tag.partition("-")[0] == language.partition("-")[0]:
            return 2 * rank + (tag != language)
    return 2 * len(wanted)


def best_texts(
    table: TripleTable, predicates: Mask, favourites: Sequence[str], languages: Sequence[str]
) -> Texts:
    """Each subject's text in the best language, and within that of the best predicate."""
    rows = table.where(predicates[table.predicates] & table.literals[table.objects])
    rank_of = cache(lambda tail: language_rank(tail[1:] if tail[:1] == "@" else "", languages))
    literals = table.spelled(rows.objects)
    by_language = np.array([rank_of(term[term.rfind('"') + 1 :]) for term in literals], np.int32)
    by_predicate = np.full(len(literals), len(favourites))
    for rank, predicate in enumerate(favourites):
        by_predicate[rows.predicates == table.find(predicate)] = rank
    order = np.lexsort([rows.objects, by_predicate, by_language, rows.subjects])
    best = order[np.diff(rows.subjects[order], prepend=-1) != 0]
    chosen = dict(zip(rows.subjects[best].tolist(), rows.objects[best].tolist(), strict=True))
    # Wikidata describes a property at wd:P463 and uses it as wdt:P463.
    for role in np.flatnonzero(table.under(WDT)).tolist():
        item = table.find(WD + table.terms[role].removeprefix(WDT))
        if item in chosen:
            chosen.setdefault(role, chosen[item])
    subjects = sorted(chosen)
    texts = (table.terms[chosen[subject]] for subject in subjects)
    return Texts(
        Terms.of(map(table.terms.__getitem__, subjects)),
        Strings.of(term[1 : term.rfind('"')] for term in texts),
    )
