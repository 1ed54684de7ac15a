"""English names of Wikidata's commonest properties and items, for extracts that lack them.

The list is model-compiled. It only serves reading: expressions keep the graph's own names.
"""

from fcakg.graph.iris import WD, WDT

_PROPERTIES = """
6 head of government; 17 country; 19 place of birth; 20 place of death; 21 sex or gender; 22 father;
25 mother; 26 spouse; 27 country of citizenship; 30 continent; 35 head of state; 36 capital;
37 official language; 38 currency; 39 position held; 40 child; 47 shares border with; 50 author;
54 member of sports team; 57 director; 58 screenwriter; 59 constellation; 69 educated at;
86 composer; 101 field of work; 102 member of political party; 103 native language; 105 taxon rank;
106 occupation; 108 employer; 112 founded by; 118 league; 119 place of burial;
122 basic form of government; 123 publisher; 127 owned by;
131 located in the administrative territorial entity; 135 movement; 136 genre; 137 operator;
138 named after; 140 religion; 141 IUCN conservation status; 149 architectural style;
150 contains administrative territorial entity; 155 follows; 156 followed by;
159 headquarters location; 161 cast member; 162 producer; 166 award received; 170 creator;
171 parent taxon; 172 ethnic group; 175 performer; 176 manufacturer; 178 developer;
179 part of the series; 180 depicts; 186 material used; 190 twinned administrative body;
195 collection; 206 located in or next to body of water; 264 record label; 276 location;
279 subclass of; 361 part of; 364 original language of film or TV show; 400 platform;
407 language of work or name; 413 position played on team; 421 located in time zone; 452 industry;
463 member of; 495 country of origin; 509 cause of death; 512 academic degree; 527 has part;
530 diplomatic relation; 551 residence; 569 date of birth; 570 date of death; 571 inception;
577 publication date; 580 start time; 582 end time; 585 point in time; 607 conflict; 641 sport;
703 found in taxon; 710 participant; 734 family name; 735 given name; 737 influenced by;
749 parent organization; 800 notable work; 840 narrative location; 921 main subject;
937 work location; 1081 Human Development Index; 1082 population; 1086 atomic number;
1196 manner of death; 1303 instrument; 1343 described by source; 1344 participant in;
1376 capital of; 1411 nominated for; 1412 languages spoken, written or signed; 1433 published in;
1435 heritage designation; 1622 driving side; 2044 elevation above sea level; 2046 area;
2047 duration; 2048 height; 2067 mass; 2131 nominal GDP; 2250 life expectancy; 2860 cites work;
2884 mains voltage; 2936 language used; 2997 age of majority; 3000 marriageable age; 3373 sibling
"""
_ITEMS = """
5 human; 15 Africa; 16 Canada; 17 Japan; 18 South America; 29 Spain; 30 United States of America;
38 Italy; 46 Europe; 48 Asia; 49 North America; 142 France; 145 United Kingdom; 150 French;
159 Russia; 183 Germany; 188 German; 458 European Union; 515 city; 523 star; 532 village;
571 book; 1065 United Nations; 1321 Spanish; 1860 English; 3918 university; 4022 river;
6256 country; 7187 gene; 7889 video game; 8054 protein; 8502 mountain; 11173 chemical compound;
11344 chemical element; 11424 film; 16521 taxon; 33999 actor; 34770 language; 36180 writer;
43229 organization; 82955 politician; 215380 musical group; 482994 album; 484170 commune of France;
486972 human settlement; 1549591 big city; 3305213 painting; 3624078 sovereign state;
4830453 business; 5398426 television series; 6581072 female; 6581097 male; 7725634 literary work;
13442814 scholarly article
"""

LABELS = {
    prefix + number: label
    for prefix, entries in [(WDT + "P", _PROPERTIES), (WD + "Q", _ITEMS)]
    for number, _, label in (entry.strip().partition(" ") for entry in entries.split(";"))
}
