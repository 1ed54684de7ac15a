"""Choosing each term's label and description."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from fcakg.core import spill
from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import ends, paired
from fcakg.graph.iris import COMMENT, DCTERMS, DEFINITION, LABEL, OLD_SCHEMA, SCHEMA, SKOS, WD, WDT
from fcakg.graph.table import TripleTable
from fcakg.graph.terms import Strings, Terms, Texts

_DC = "http://purl.org/dc/elements/1.1/"
#: The bytes of a closing quote and a tag that fit in one number.
_SHORT_TAIL = 8

#: The predicates that give labels and descriptions, the preferred ones first.
LABELS = (
    SKOS + "prefLabel",
    LABEL,
    SCHEMA + "name",
    OLD_SCHEMA + "name",
    "http://xmlns.com/foaf/0.1/name",
    DCTERMS + "title",
    _DC + "title",
    SKOS + "altLabel",
    SCHEMA + "alternateName",
    OLD_SCHEMA + "alternateName",
    SKOS + "hiddenLabel",
)
#: Ends the note on a column that gives a role and the labels. Stores keep it.
ALSO_LABEL = "; also the label"
DESCRIPTIONS = (
    SCHEMA + "description",
    OLD_SCHEMA + "description",
    SKOS + "definition",
    DEFINITION,
    COMMENT,
    DCTERMS + "description",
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
    rows = table.where(table.narrowed(table.having(predicates), table.objects, table.literals))
    best = np.full(len(table.terms), -1, np.int32)
    best[rows.subjects] = rows.objects
    rivalled = rows.set_in(spill.looked_up(best, rows.subjects) != rows.objects, rows.subjects)
    rows = rows.where(spill.looked_up(rivalled, rows.subjects))
    least = np.full(len(table.terms) * bool(len(rows.subjects)), np.iinfo(np.int64).max)
    for block in spill.blocks(len(rows.subjects)):
        subjects, stating, texts = (column[block] for column in rows.columns)
        ranks = np.full(len(texts), len(favourites))
        for rank, predicate in enumerate(table.ids(favourites)):
            ranks[stating == predicate] = rank
        ranks += _language_ranks(table.terms, texts, languages) * (len(favourites) + 1)
        np.minimum.at(least, subjects, paired(ranks, texts))
        best[subjects] = ends(least[subjects])[1]
    # Wikidata describes a property at wd:P463 and uses it as wdt:P463.
    items = np.flatnonzero(table.under(WD + "P") & (best >= 0))
    roles = table.ids([WDT + item.removeprefix(WD) for item in table.spelled(items)])
    is_bare = (roles >= 0) & (best[roles] < 0)
    best[roles[is_bare]] = best[items[is_bare]]
    terms, literals = table.terms, best[best >= 0]
    starts = spill.filled(len(literals), np.int64, lambda block: terms.offsets[literals[block]] + 1)
    stops = spill.filled(len(literals), np.int64, lambda block: _closings(terms, literals[block]))
    return Texts(terms.subset(best >= 0), Strings.of_spans(terms.text, starts, stops))


def _language_ranks(terms: Terms, literals: Ids, languages: Sequence[str]) -> Ids:
    """The literals that end in one short tag are ranked once, with its letters read as a number."""
    quotes, stops = _closings(terms, literals), terms.offsets[literals + 1]
    keys = np.zeros(len(literals), np.int64)
    for places in (quotes + step for step in range(_SHORT_TAIL)):
        keys = keys << 8 | terms.text.take(places, mode="clip") * (places < stops)
    keys = np.where(stops - quotes <= _SHORT_TAIL, keys, np.arange(len(literals)))
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    rank_of = cache(lambda tail: language_rank(tail[1:] if tail[:1] == "@" else "", languages))
    tails = (term[term.rfind('"') + 1 :] for term in terms.each(literals[firsts]))
    return np.fromiter(map(rank_of, tails), np.int64, len(firsts))[which]


def _closings(terms: Terms, literals: Ids) -> Ids:
    """Where the last quote of each lies in the text."""
    places, early = terms.offsets[literals + 1] - 1, np.arange(len(literals))
    while len(early := early[terms.text[places[early]] != ord('"')]):
        places[early] -= 1
    return places
