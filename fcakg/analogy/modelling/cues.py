"""Properties and English words that point to a category. The lists are model-compiled."""

import re

from fcakg.graph.iris import WDT

#: In the order in which they win over each other: the catch-all comes last.
CATEGORIES = ("material", "location", "temporal", "purpose", "ownership", "instance", "property")


def _index(**lists: str) -> dict[str, str]:
    return {word: category for category, words in lists.items() for word in words.split()}


_WIKIDATA = _index(
    material="P186 P527",
    location="P17 P30 P131 P159 P276 P495 P706 P740 P915 P927 P1001 P1071 P2341 P2541 P7153",
    temporal="P571 P576 P580 P582 P585 P2348 P2408 P2922 P4794",
    purpose="P366 P1056 P1535 P2175 P2360 P3712",
    ownership="P108 P127 P137 P361 P703 P749 P1830",
    property="P101 P136 P140 P364 P407 P452 P462 P641 P921 P1419 P1552 P2079 P2578",
)
PROPERTIES = {WDT + name: category for name, category in _WIKIDATA.items()}

#: "Of" says only that its value matters, so the value decides.
OF = WDT + "P642"

#: In the name of a property of any graph.
PROPERTY_WORDS = _index(
    material="material ingredient substance",
    location="location located place country region city continent habitat origin",
    temporal="time date period era season year inception",
    purpose="purpose use function goal audience",
    ownership="owner owned belongs operator",
    property="color colour shape size style genre quality flavor flavour",
)

#: In the name of a class, whose instances and subclasses then point to the category.
CLASS_WORDS = _index(
    material="material metal alloy",
    location="country city town continent island state province county territory settlement",
    temporal="era epoch century decade holiday",
    ownership="taxon",
)

#: What a label adds to its parent's.
MODIFIERS = _index(
    material="""aluminium aluminum bamboo brass brick bronze carbon cardboard ceramic clay concrete
        copper cotton fur glass gold granite iron leather linen marble metal nylon paper plastic
        porcelain rubber silk silver steel stone straw timber tin wax wood wooden wool""",
    location="""aerial alpine backyard beach coastal desert domestic field foreign forest garden
        indoor inland international island lake local lunar marine mountain municipal national ocean
        offshore outdoor polar provincial regional river road rural sea space stellar street
        suburban tropical underground underwater urban north south east west northern southern
        eastern western african american arab asian australian austrian belgian brazilian british
        canadian chinese czech danish dutch egyptian english european finnish french german greek
        hungarian indian irish italian japanese korean mexican norwegian polish portuguese russian
        scottish spanish swedish swiss turkish welsh""",
    temporal="""ancient annual autumn century classical contemporary current daily day defunct early
        evening former future historic historical late medieval modern monthly morning night old
        permanent prehistoric recurring seasonal spring summer temporary weekly winter""",
    purpose="""cargo combat defense defence emergency passenger racing research rescue residential
        safety security storage training transport""",
    ownership="""animal bird cat cattle dog elephant fetal fish government horse human insect mammal
        state-owned""",
    property="""big black blue brown dark fast green hard heavy high hot cold large light long low
        major minor open private public red short small soft white yellow""",
)

#: Patterns in what a label adds.
MARKS = {
    "location": re.compile(r"^(in|from) (the )?[A-Z]"),
    "temporal": re.compile(r"\b\d{4}s?\b"),
    "purpose": re.compile("^for "),
    "ownership": re.compile(r"\w['’]s\b"),
}

#: Patterns in a description.
_PHRASES = {
    "material": r"\b(made|built|constructed|woven|produced) (\w+ly )?(of|from|out of)\b",
    "location": r"\b(located|situated|found|originating) (in|on|at)\b|\bnative to\b",
    "temporal": r"\bduring\b|\b\d+(st|nd|rd|th)[ -]century\b|\bno longer\b",
    "purpose": r"\b(used|designed|intended|built|meant) (\w+ly )?(for|to|as)\b|\bfor \w+ing\b",
    "ownership": r"\b(owned|operated|run) by\b|\bbelonging to\b",
    "instance": r"\b(denomination|sect|brand|edition|version) of\b",
}
PHRASES = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _PHRASES.items()}

ADJECTIVE = re.compile(r"\w{3,}(al|ic|ive|ous|ary|ed|able|ible|less|ful|ar)")
PROPER_NAME = re.compile(r"[A-Z]\w+(?<!an)(?<!ist)")

#: Each category in words. A child is placed by how close its text comes to each.
PROTOTYPES = (
    "used for a purpose, designed to do a task",
    "having a certain property, quality, style or subject",
    "in a place, located in a country or region",
    "belonging to an owner, part of an animal or person",
    "made of a material or substance",
    "a particular named variety, branch or denomination",
    "of a period of time, season or historical era",
)

#: Broad kinds of thing. Two texts are on one topic if they lean to the same of these.
_TOPICS = """
    sport, game, music, film, literature, visual art, dance and theatre, language, religion,
    mythology, philosophy, science, mathematics, medicine, disease, body part, animal, plant,
    microorganism, food, drink, clothing, furniture, tool, machine, electronic device, computer
    software, vehicle, weapon, building, road or railway, settlement, territory, landform, body
    of water, weather, astronomical object, chemical substance, material, physical quantity,
    energy, unit of measurement, period of time, event, war, crime, law, government, political
    office, political ideology, organization, company, school, military unit, group of people,
    occupation, family, money, industry, agriculture, document, publication, broadcasting,
    award, symbol, emotion, behaviour, process, method, abstract concept
"""
TOPICS = _TOPICS.split(",")
