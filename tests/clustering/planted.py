"""Small generated graphs of the usual kinds, whose groups are known."""

from random import Random

import fcakg
from fcakg.graph.iris import LABEL, TYPE, XSD

EX = "http://example.org/"


def number(value):
    return f'"{value}"^^<{XSD}integer>'


def graph(triples):
    def term(name):
        return name if name[0] in '"_' or "://" in name else EX + name

    return fcakg.Graph.from_triples([tuple(map(term, triple)) for triple in triples])


def museum():
    """Works reach their makers and dates through events. Identifiers and edits say nothing."""
    draw, triples = Random(0), []
    makers = {"Painting": "Ames", "Print": "Brandt", "Sculpture": "Cole"}
    for n in range(240):
        work, kind = f"work{n}", draw.choices(list(makers), [5, 3, 2])[0]
        maker = makers[kind] if draw.random() < 0.5 else f"artist{draw.randrange(30)}"
        edited = f'"2020-01-01T00:{n // 60:02}:{n % 60:02}"^^<{XSD}dateTime>'
        triples += [(work, TYPE, "Work"), (work, "has_type", kind), (work, "modified", edited)]
        triples += [(work, "material", f"{kind}_stuff{draw.randrange(3)}")]
        triples += [(work, "code", f'"W-{n}"'), (work, "was_produced_by", f"{work}/making")]
        triples += [(f"{work}/making", TYPE, "Making"), (f"{work}/making", "made_by", maker)]
        triples += [(maker, TYPE, "Artist"), (maker, LABEL, f'"{maker}"')]
    return triples


def building():
    """Air handlers feed boxes that feed zones. Boxes with reheat have a valve."""
    draw, triples = Random(1), []
    for n in range(120):
        box, zone, unit = f"box_A{n}", f"zone_A{n}", f"ahu_{n % 6}"
        triples += [(unit, TYPE, "AHU"), (unit, "feeds", box), (unit, "hasPoint", f"{unit}_alarm")]
        triples += [(box, TYPE, "VAV"), (box, "feeds", zone), (zone, TYPE, "Zone")]
        triples += [(zone, "isPartOf", f"floor_{draw.randrange(3)}")]
        points = ["Sensor", "Setpoint"] + ["Valve"] * (n % 5 < 2)
        triples += [(box, "hasTag", "Reheat")] * (n % 5 < 2)
        for point in points:
            triples += [(box, "hasPoint", f"{point}_A{n}"), (f"{point}_A{n}", TYPE, point)]
    return triples + [(f"floor_{n}", TYPE, "Floor") for n in range(3)]


def thesaurus():
    """Three fields, each three levels deep."""
    triples, level = [], ["Optics", "Acoustics", "Mechanics"]
    for _ in range(3):
        below = [(f"{term}_{'abcd'[n]}", term) for term in level for n in range(4)]
        triples += [t for low, up in below for t in [(low, "broader", up), (up, "narrower", low)]]
        level = [low for low, _ in below]
    return triples + [(term, TYPE, "Concept") for term, _, _ in triples]


def shop():
    """Order lines join orders and products. Prices follow the category."""
    draw, triples = Random(2), []
    for n in range(90):
        category = n % 3
        triples += [(f"product{n}", TYPE, "Product"), (f"product{n}", LABEL, f'"Item no. {n}"')]
        triples += [(f"product{n}", "category", f'"{["tools", "books", "games"][category]}"')]
        triples += [(f"product{n}", "price", number(100 * category + draw.randrange(60)))]
        triples += [(f"product{n}", "serial", number(n))]
    for n in range(60):
        country = ["France", "Chile"][n % 2]
        triples += [(f"order{n}", TYPE, "Order"), (f"order{n}", "country", f'"{country}"')]
        triples += [(f"order{n}", "carrier", f'"{country} Post"')]
    for n in range(300):
        triples += [(f"line{n}", TYPE, "Line"), (f"line{n}", "order", f"order{n % 60}")]
        triples += [(f"line{n}", "product", f"product{draw.randrange(90)}")]
    return triples


def table():
    """One flat table: species tell size and island, and colour tells nothing."""
    draw, triples = Random(3), []
    for n in range(300):
        species = n % 3
        cells = {"species": f'"{["gull", "tern", "skua"][species]}"'}
        cells["island"] = f'"{["North", "South", "West"][species if n % 10 else 0]}"'
        cells["wing"] = number(30 * species + draw.randrange(25))
        cells["ring"] = f'"{draw.choice(["red", "blue", "green", "white"])}"'
        triples += [(f"row{n}", role, value) for role, value in cells.items()]
    return triples


def people():
    """No classes. Trades go with other facts, and many stubs are named once."""
    draw, triples = Random(4), []
    trades = {"singer": "instrument", "actor": "studio", "chemist": "academy"}
    for n in range(300):
        trade = draw.choice(list(trades))
        triples += [(f"p{n}", "occupation", trade), (f"p{n}", "born_in", f"town{n % 40}")]
        triples += [(f"p{n}", trades[trade], f"{trades[trade]}_{'ab'[n % 2]}")] * (n % 7 > 0)
        triples += [(f"p{n}", "see", f"page{n}_{i}") for i in range(5)]
    return triples
