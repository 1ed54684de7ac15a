"""Names and headings, as they are compared."""

import re
import unicodedata

#: How a cell starts that `files.csv_text` has kept a spreadsheet from evaluating.
GUARD = re.compile(r"'\s*[=+@-]")


def keyword(heading: str) -> str:
    """A heading without its case and punctuation, as it is compared with known words.

    >>> keyword("Pattern_ID"), keyword(":START_ID")
    ('patternid', 'startid')
    """
    return re.sub(r"[\W_]", "", composed(heading).casefold())


def words(heading: str) -> list[str]:
    """The words of a heading, in lower case.

    >>> words("SupportRepID"), words("unit_price")
    (['support', 'rep', 'id'], ['unit', 'price'])
    """
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def composed(name: str) -> str:
    """A name in Unicode's composed form, with no-break spaces as spaces. An IRI stays as it is.

    >>> composed("Zoe\\N{COMBINING DIAERESIS}") == "Zoë"
    True
    """
    if name.isascii() or "://" in name or name.startswith("urn:"):
        return name
    return unicodedata.normalize("NFC", name).replace("\N{NO-BREAK SPACE}", " ")


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from evaluating it."""
    return cell[1:] if GUARD.match(cell) else cell
