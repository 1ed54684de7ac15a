"""A generated museum that keeps to its rules, as Turtle."""

import random

PREFIXES = """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def museum(works=120, seed=0):
    chance, lines = random.Random(seed), []
    lines += [f':room{n} a :Room .\n:room{n} rdfs:label "Room {n}" .' for n in range(12)]
    for n in range(20):
        born = f'"{chance.randrange(1800, 1950)}-03-04"^^xsd:date'
        lines.append(f':artist{n} a :Artist .\n:artist{n} :born {born} ; rdfs:label "A{n}" .')
    for n in range(works):
        medium = ["painting", "sculpture", "print"][n % 3]
        facts = [
            *("a :Work", f'rdfs:label "W{n}"', f':number "N-{n}"', f':medium "{medium}"'),
            *(f":height {chance.randrange(20, 200)}", f":by :artist{n % 20}"),
            f":in :room{chance.randrange(12)}",
            *[f':support "{chance.choice(["canvas", "panel"])}"'] * (medium == "painting"),
        ]
        lines += [*(f":work{n} {fact} ." for fact in facts), f":artist{n % 20} :made :work{n} ."]
    return PREFIXES + "\n".join(lines) + "\n"
