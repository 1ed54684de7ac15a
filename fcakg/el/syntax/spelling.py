"""How names and literals are written in expressions, for the printers and the parser alike."""

import re

from fcakg.core.text import cut_short
from fcakg.graph.iris import XSD
from fcakg.graph.literals import NUMBER, STRING, Literal, magnitude
from fcakg.graph.names import CONTROLS, Names

KEYWORDS = frozenset(
    {"and", "that", "or", "not", "some", "only", "value", "min", "max", "exactly", "inverse"}
)
TOP_WORDS = frozenset({"Thing", "owl:Thing", "rdfs:Literal"})
BOTTOM_WORDS = frozenset({"Nothing", "owl:Nothing"})
#: The characters that end a word.
SYMBOLS = "⊓⊔¬∃∀≥≤⊤⊥⁻(){}[],<>\"'\\"
#: After a role: one step or more.
TRANSITIVE_SIGNS = ("⁺", "+")

_LONGEST_SHOWN = 200
_BARE_FORMS = {
    "integer": r"[+-]?\d+",
    "decimal": r"[+-]?\d*\.\d+",
    "double": r"[+-]?(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+",
    "boolean": r"true|false",
    "date": r"-?\d{4,}-\d\d-\d\d(?:Z|[+-]\d\d:\d\d)?",
    "dateTime": r"-?\d{4,}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?",
}
_BARE = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _BARE_FORMS.items()))
_ESCAPES = {"\\": "\\", "\n": "n", "\r": "r", "\t": "t"}
_ESCAPE = re.compile(r"\\(?:u(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})|(.))", re.DOTALL)
_UNESCAPES = {letter: character for character, letter in _ESCAPES.items()}


def keyword(word: str) -> str | None:
    """The keyword that a word is, in small letters or in capitals. `Max` is a name."""
    return word.lower() if (word.islower() or word.isupper()) and word.lower() in KEYWORDS else None


def quote(text: str, mark: str) -> str:
    """Text between quotation marks, with backslash escapes."""
    escaped = re.sub(f"[\\\\\n\r\t{mark}]", lambda m: "\\" + _ESCAPES.get(m[0], m[0]), text)
    return mark + escaped + mark


def visible(text: str) -> str:
    """Text with its control characters as `\\u` escapes."""
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04X}", text)


def printable(text: str) -> str:
    """Text that fits a line or two of print."""
    return cut_short(text, _LONGEST_SHOWN)


def unquote(quoted: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else _UNESCAPES.get(escape[2], escape[2])

    return _ESCAPE.sub(meant, quoted[1:-1])


def write_name(name: str, *, spaces: bool) -> str:
    """A shown name, quoted unless the parser reads it back as it stands."""
    words = name.split(" ")
    if re.fullmatch(r"<[^<>\s]*>", name):
        return name
    plain = (
        (spaces or re.fullmatch(r"[^\W\d][\w-]*", name))
        and all(word.isprintable() and word and not keyword(word) for word in words)
        and not set(name) & set(SYMBOLS + ".")
        and name not in TOP_WORDS | BOTTOM_WORDS
        and not _BARE.fullmatch(name)
    )
    return name if plain else quote(name, "'")


def bare_literal(text: str, names: Names | None = None) -> str | None:
    """The term that a number, date or truth value stands for when written with no datatype.

    Where the graph has that text under one other datatype, that is what is meant.
    """
    form = _BARE.fullmatch(text)
    if form is None:
        return None
    default = Literal(text, XSD + str(form.lastgroup)).term
    literals = names.terms.get("literal") if names else None
    if names is None or literals is None or default in literals:
        return default
    typed = [literals[index] for index in literals.starting_with(f'"{text}"^^')]
    return typed[0] if len(typed) == 1 else names.value(default)


def write_literal(term: str, names: Names, *, bare: bool) -> str:
    """A literal. With `bare`, the datatype is left out wherever the graph makes it clear."""
    literal = Literal.from_term(term)
    is_plain_number = magnitude(literal)[0] == NUMBER and "e" not in literal.text.lower()
    if (bare or is_plain_number) and bare_literal(literal.text, names if bare else None) == term:
        return literal.text
    text = visible(quote(literal.text, '"'))
    if literal.language:
        return f"{text}@{literal.language}"
    return text if literal.datatype == STRING else f"{text}^^{names.abbreviate(literal.datatype)}"
