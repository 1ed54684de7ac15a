import pytest

from fcakg import parse


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("'member of' value EU", "is a member of EU"),
        ("isMemberOf some Union", "is a member of a Union"),
        ("inverse 'member of' value France", "has France as a member"),
        (
            "inverse 'member of' some (r some A)",
            "has as a member something that has a r that is an A",
        ),
        ("'participant in' some Thing", "is a participant in something"),
        ("'part of' value Asia", "is part of Asia"),
        ("'made of' value wood", "is made of wood"),
        ("'different from' value B", "is different from B"),
        ("'member of political party' value Labour", "is a member of political party Labour"),
        ("'member of political party' some Thing", "is a member of a political party"),
        (
            "'languages spoken, written or signed' value German",
            "has German among its languages spoken, written or signed",
        ),
        ("symptoms some Thing", "has symptoms"),
        ("not symptoms some Thing", "has no symptoms"),
        ("inverse symptoms value flu", "is among the symptoms of flu"),
        ("'award received' value Oscar", "has Oscar as an award received"),
        ("'award received' min 2", "has at least 2 awards received"),
        ("child min 2 (hasPet some Thing)", "has at least 2 children that have a pet"),
        ("child min 2 that pet some Thing", "has a pet and has at least 2 children"),
        ("child max 1 Doctor", "has at most 1 child that is a Doctor"),
        ("child max 0 Doctor", "has no child that is a Doctor"),
        ("inverse child max 0 Thing", "is a child of nothing"),
        ("score min 2 [> 3]", "has at least 2 scores that are more than 3"),
        ("teachesCourse some Elective", "teaches a course that is an Elective"),
        ("inverse teachesCourse value Ann", "is the course that Ann teaches"),
        ("'located in time zone' value CET", "is located in time zone CET"),
        ("borders value Spain", "borders Spain"),
        ("'archives at' value Yale", "has archives at Yale"),
        ("GenreId some ({Rock} or {Jazz})", "has genre Jazz or Rock"),
        ("ReportsTo value Ann", "reports to Ann"),
        ("inverse contains value Europe", "is contained in Europe"),
        ("inverse isPartOf some HVAC_Zone", "has an HVAC Zone as a part"),
        ("'part of'+ value Asia", "is part of Asia (at any level)"),
        ("P7_took_place_at some E53_Place", "took place at a Place"),
        (
            "P108i_was_produced_by some (P14_carried_out_by value Ann)",
            "was produced by something that is carried out by Ann",
        ),
        ("runways value 2 and route some Thing", "has a route and has runways: 2"),
        ("inverse Parents some Thing", "is among the parents of something"),
        ("inverse wrote value Ann", "was written by Ann"),
        ("inverse worksFor value Ann", "Ann works for"),
        ("inverse knows value Ann", "is known by Ann"),
        ("inverse tracks value Ann", "is listed as tracks by Ann"),
        ("'cooked by' some steaming", "is cooked by: steaming"),
        ("'located in' some building", "is located in a building"),
        ("'made of' some clay", "is made of: clay"),
        ("was_put_on_display_by some Start_of_Display", "was put on display by: Start of Display"),
        ("'' some Thing", "has a ''"),
    ],
)
def test_a_role_reads_as_its_words_suggest(text, clause):
    assert parse(text).english() == f"anything that {clause}"


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("runways some [>= 4]", "runways: at least 4"),
        ("runways some [>= 2, <= 4]", "runways: 2 to 4"),
        ("age value +66 and longest some [< 9]", "age: 66; longest: less than 9"),
        ('BillingCountry some ({"US"} or {"UK"})', 'billing country: "UK" or "US"'),
        ("deprecated value true", "deprecated: true"),
        ("start some [>= 1837-01-06T00:00:00Z]", "start: on or after 1837-01-06"),
        ("start some [>= 1837-01-01, < 1900-01-01]", "start: in or after 1837 and before 1900"),
        ("start some [> 1837-01-01]", "start: after 1837-01-01"),
        ("broader+ value Optics", "broader (at any level): Optics"),
        ("not narrower some Thing", "narrower: nothing"),
        ("isOpen value false", "open: false"),
        ("reviews value Ann", "reviews: Ann"),
        ("material some clay", "material: clay"),
        ("P134 min 2", "P134: at least 2 things"),
    ],
)
def test_a_role_that_makes_no_sentence_is_a_field(text, fields):
    assert parse(text).english() == f"anything with {fields}"


def test_a_role_that_repeats_the_class_is_an_aside():
    assert parse("Book and inverse ShelfBook value Top").english() == "a Book (shelf book of: Top)"
    assert parse("Book and inverse prize value Top").english() == "a Book that is a prize of Top"
