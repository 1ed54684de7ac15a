"""A user's query, taken apart just enough to be counted and paged.

A full parser would refuse what servers add to SPARQL, such as prefixes that need no declaration.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fcakg.errors import InputError

#: Strings, IRIs, escapes and comments, whose content is no syntax.
_OPAQUE = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\''''
    r"""|<[^<>\s"{}]*>|\\.|#[^\r\n]*"""
)
_FORM = re.compile(r"(?i)(?<![\w:?$.-])(SELECT|CONSTRUCT|DESCRIBE)(?![\w:.-])")
_DATASET = re.compile(r"(?i)(?<![\w:?$])FROM\s*(?:NAMED\s*)?(?:~+|[\w.-]*:[^\s{]*)")
_VARIABLE = re.compile(r"[?$](\w+)")
_USUAL_NAMES = (("s", "p", "o"), ("subject", "predicate", "object"))


@dataclass(frozen=True)
class Query:
    """`solutions` is a subquery with the distinct solutions, or empty if none can be written.

    For a CONSTRUCT, they are the values that `template` needs.
    """

    text: str
    form: str
    prologue: str = ""
    dataset: str = ""
    solutions: str = ""
    template: str = ""

    def select(self, what: str, pattern: str, modifiers: str = "") -> str:
        """A SELECT with this query's prefixes and graphs."""
        return f"{self.prologue}SELECT {what} {self.dataset} WHERE {{ {pattern} }} {modifiers}"

    def columns(self, variables: Sequence[str]) -> list[int]:
        """Where a SELECT's subject, predicate and object are. Servers give them in any order."""
        if len(variables) != 3:
            raise InputError("a SELECT must have three variables: subject, predicate and object")
        syntax = _syntax(self.text)[len(self.prologue) :]
        projection = re.sub(r"(?i)\bAS\s+([?$]\w+)\s*\)", r") \1", syntax.partition("{")[0])
        bare = re.sub(r"\([^(){}]*\)", " ~ ", syntax)
        while (flatter := re.sub(r"\([^()]*\)", " ", projection)) != projection:
            projection = flatter
        in_a_row = re.findall(r"(?=[?$](\w+)\s+[?$](\w+)\s+[?$](\w+))", bare)
        for candidates in ([tuple(_VARIABLE.findall(projection))], _USUAL_NAMES, in_a_row):
            orders = {names for names in candidates if sorted(names) == sorted(variables)}
            if len(orders) == 1:
                return list(map(variables.index, orders.pop()))
        raise InputError("in place of SELECT *, name the subject, predicate and object, in order")


def parse_query(text: str) -> Query:
    """Find the parts of a query. One that is not understood can still be sent as it is."""
    syntax = _syntax(text)
    if not (keyword := _FORM.search(syntax)):
        raise InputError("the query must be a CONSTRUCT, or a SELECT of three variables")
    form, start = keyword[1].upper(), keyword.end()
    prologue, template = text[: keyword.start()], ""
    if form == "DESCRIBE" or "{" not in syntax[start:]:
        return Query(text, form, prologue)
    if form == "CONSTRUCT":
        opening = syntax.index("{", start)
        closing = syntax.find("}", opening)
        template = text[opening : closing + 1]
        if not template or re.search(r"<<|\{\||\{.*\{", syntax[opening:closing], re.DOTALL):
            return Query(text, form, prologue)
        # In CONSTRUCT WHERE, the template is the pattern too.
        start = start if syntax[start:opening].strip() else closing + 1

    clauses = list(_DATASET.finditer(syntax, start, max(start, syntax.find("{", start))))
    dataset = " ".join(text[clause.start() : clause.end()] for clause in clauses)
    rest = text[start:]
    if clauses:
        rest = text[start : clauses[0].start()] + text[clauses[-1].end() :]
    wanted = "*"
    if form == "CONSTRUCT":
        # A blank node in the template is a new one for each solution, whatever that binds.
        if not re.search(r"\[|\(|(?<![\w:])_:", _syntax(template)):
            used = sorted(set(variables_of(template)) & set(variables_of(rest)))
            wanted = " ".join(f"?{name}" for name in used) or "*"
        rest = f" * {rest}"
    solutions = f"{{ SELECT DISTINCT {wanted} WHERE {{ {{ SELECT{rest}\n}} }} }}"
    return Query(text, form, prologue, dataset, solutions, template)


def variables_of(text: str) -> list[str]:
    """The names of the variables in a part of a query, each once."""
    return list(dict.fromkeys(_VARIABLE.findall(_syntax(text))))


def _syntax(text: str) -> str:
    """The text, equally long, with spaces for comments and tildes for strings and IRIs."""
    return _OPAQUE.sub(lambda part: (" " if part[0][0] == "#" else "~") * len(part[0]), text)
