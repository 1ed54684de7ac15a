"""Text that is no table, though a separator would part it into cells."""

import re

from fcakg.core.files import FilePath
from fcakg.errors import InputError

_STARTS = {
    "XML or HTML": r'<[?!]|<[\w:.-]+[\s>](?s:.*?)(</[\w:.-]+>|"\s*/>)',
    "JSON": r'\{\s*["}]|\[\s*(["{\[\]]|[-\d.]+\s*,)',
    "OBO": r"(format-version|data-version|ontology): |\[(Term|Typedef)\]\n",
    "Turtle or SPARQL": r"(?i)@?(prefix\s+\S*:|base)\s*<",
    "ARFF": r"(?i)(%.*\n)*@relation\s",
    "SQL": r"(?i)(--.*\n)*(create table|insert into|begin transaction|drop table|pragma) ",
    "YAML": r"%YAML|---\n[\w-]+:|[\w-]+:( .*)?\n(- )?[\w-]+:( .*)?\n(- )?[\w-]+:( |\n)",
    "DOT, GML or Pajek": r"(?i)(strict )?(di)?graph\b.*\s*[{\[]|\*vertices\s",
    "a Git LFS pointer": "version https://git-lfs",
    "a Matrix Market file": "%%MatrixMarket",
    "Cypher": r"(//.*\n)*(CREATE|MERGE|MATCH) (\(|INDEX|CONSTRAINT)",
    "a Burmeister context": r"B\n(.*\n)?\d+\n\d+\n",
    "Markdown": "```",
    "binary data": r"(?s).*?\x00",
}
_LITTLE_WORDS = re.compile(r"\b(?:the|an?|and|of|is|are|was|in|to|that|as|with|for|it)\b")
#: A separator with no space after it, which a sentence would not have.
_TIGHT = re.compile(r'\t|[;|]\S|,[^\s\d"”’]|\D,\d|^"')


def refuse_other_content(lines: list[str], file: FilePath) -> None:
    """Raise an error if the first lines that are not empty show another syntax, or sentences."""
    start = "\n".join(lines[:50])[:10_000] + "\n"
    for kind, pattern in _STARTS.items():
        if re.match(pattern, start):
            raise InputError(f"this is {kind}, not a table", file=file)
    if is_prose(lines):
        raise InputError("this is prose, not a table", file=file)


def is_prose(lines: list[str]) -> bool:
    """Whether most lines are sentences, and not the rows below a header."""
    lines = list(filter(None, lines))
    commas = {line.count(",") for line in lines}
    headed = (
        len(commas) == 1 and 0 not in commas and all(c.count(" ") < 4 for c in lines[0].split(","))
    )
    return not headed and 2 * sum(map(_is_sentence, lines)) > len(lines)


def _is_sentence(line: str) -> bool:
    if line.count(" ") < 4 or line[0] == "<" or '"' in line[-40:] or _TIGHT.search(line):
        return False
    return bool(re.search(r"[^\W\d][.!?]$", line)) or len(_LITTLE_WORDS.findall(line)) > 1
