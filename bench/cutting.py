"""Cuts defined classes out of an OBO file, to see whether they are proposed again."""

import re
from random import Random

import fcakg
from fcakg.core.files import read_text

OBO = "http://purl.obolibrary.org/obo/"
_LINKS = ("is_a", "relationship", "intersection_of")
_TAGS = rf"^(id|name|is_obsolete|{'|'.join(_LINKS)}): ([^!{{\n]*)"


def _terms(text):
    """The header and typedefs, and for each term its (tag, value) pairs."""
    head, *stanzas = re.split(r"\n(?=\[)", text)
    terms = {}
    for stanza in stanzas:
        if stanza.startswith("[Term]"):
            pairs = re.findall(_TAGS, stanza, re.M)
            terms[pairs[0][1].strip()] = [(tag, value.strip()) for tag, value in pairs]
    return "\n".join([head, *(s for s in stanzas if not s.startswith("[Term]"))]), terms


def _hand_down(terms, cut):
    """Remove a term. Its subclasses get its parents and restrictions, and its uses its parents."""
    links = [value for tag, value in terms.pop(cut) if tag in _LINKS]
    parents = [value for value in links if " " not in value]
    for name, pairs in terms.items():
        is_broken = any(tag == "intersection_of" and v.split()[-1] == cut for tag, v in pairs)
        kept = []
        for tag, value in pairs:
            values = [value]
            if tag in _LINKS and value.split()[-1] == cut:
                values = [f"{value.split()[0]} {p}" for p in parents] if " " in value else links
            if tag in _LINKS and (is_broken or tag != "intersection_of"):
                kept += [("relationship" if " " in one else "is_a", one) for one in values]
            else:
                kept.append((tag, value))
        terms[name] = list(dict.fromkeys(kept))


def cut(source, target, root, seed):
    """Write `source` without a third of the defined classes under `root` that have 3 to 60
    subclasses. Gives the subclasses that each of those leaves."""
    graph, (head, terms) = fcakg.load(source, classes=True), _terms(read_text(source))
    iris = {name: OBO + name.replace(":", "_") for name in terms}
    inside = fcakg.instances(graph, root)
    below = {
        name: fcakg.instances(graph, f"<{iris[name]}>") - {iris[name]}
        for name, pairs in terms.items()
        if iris[name] in inside and "intersection_of" in dict(pairs)
    }
    eligible = sorted(name for name in below if 3 <= len(below[name]) <= 60)
    chosen = Random(seed).sample(eligible, len(eligible) // 3)
    for name in chosen:
        _hand_down(terms, name)
    stanzas = (
        "[Term]\n" + "".join(f"{tag}: {value}\n" for tag, value in t) for t in terms.values()
    )
    target.write_text("\n".join([head, *stanzas]), encoding="utf-8")
    return {name: below[name] - {iris[other] for other in chosen} for name in chosen}


def recovered(wanted, clusters):
    """The share of the cut classes that a cluster matches with an F1 of 0.9 or more."""
    extents = [found.members for found in clusters]
    scores = (max(2 * len(w & e) / (len(w) + len(e)) for e in extents) for w in wanted.values())
    return sum(score >= 0.9 for score in scores) / len(wanted)
