"""A cell's text → its statements, with whole statements as its solutions."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from itertools import groupby

from autograder.course.importers.flow import Statement
from autograder.course.importers.original import Code, Note, Test
from autograder.course.regions import lines_of

_WRAPPER = re.compile(r"^(\s*)(%%(time|capture)\b.*|%time +)")
_MAGIC = re.compile(r"^(\s*)(%[A-Za-z].*|![^=].*|\?+[\w.]+|[\w.]+\?+|\w+ *= *[!%].*)$")
_WITH_EFFECT = re.compile(
    r"%(run|load|cd|store|pylab)\b|!(?!pip|conda|ls|cat|head|tail)|\w+ *= *[!%]"
)


def as_python(text: str, cell: int, notes: list[Note]) -> str | None:
    """Without IPython's own syntax, line for line. None if it isn't Python."""
    if not _syntax_error(text):
        return text
    lines = [_WRAPPER.sub(r"\1", line) for line in text.split("\n")]
    magics = [found for line in lines if (found := _MAGIC.match(line))]
    code = "\n".join(_MAGIC.sub(lambda found: found[1] and f"{found[1]}pass", x) for x in lines)
    if error := _syntax_error(code):
        reason = f"Grading leaves this cell out, since it isn't Python ({error.msg})."
        notes.append(Note(cell, reason, text))
        return None
    for line in (found[2] for found in magics if _WITH_EFFECT.match(found[2])):
        notes.append(Note(cell, f"`{line}` is never run in grading."))
    return code


def statements_in(code: str, owner: Code | Test) -> Iterator[Statement]:
    lines, body = code.split("\n"), ast.parse(code).body
    marked = owner.secret if isinstance(owner, Code) else frozenset()
    secret = {number for node in body for number in _secret_lines(node, marked)}
    secret |= {n for n in marked if lines[n - 1].strip()[:1] in ("", "#")}
    taken = 0
    for node in body:
        own = lines_of(node)
        is_secret = own[0] in secret
        above = [
            lines[n - 1]
            for n in range(taken + 1, own[0])
            if lines[n - 1].strip() and (is_secret or n not in secret)
        ]
        shares_a_line = sum(not {own[0], own[-1]}.isdisjoint(lines_of(n)) for n in body) > 1
        text = [ast.unparse(node)] if shares_a_line else _marked(lines, own, secret, is_secret)
        taken = own[-1]
        has_secret = not secret.isdisjoint(own)
        yield Statement(owner, node, "\n".join([*above, *text]), is_secret, has_secret)


def _syntax_error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        return error
    return None


def _secret_lines(node: ast.stmt, marked: Collection[int]) -> set[int]:
    """A statement is a solution if any line of its own is marked."""
    inner = list(_inner_statements(node))
    heading = range(lines_of(node)[0], lines_of(inner[0])[0] if inner else lines_of(node).stop)
    is_whole = not inner or inner[0].lineno == node.lineno
    if any(n in marked for n in (lines_of(node) if is_whole else {heading[0], node.lineno})):
        return set(lines_of(node))
    return {number for each in inner for number in _secret_lines(each, marked)}


def _inner_statements(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        elif isinstance(child, ast.ExceptHandler | ast.match_case):
            yield from _inner_statements(child)


def _marked(lines: list[str], own: range, secret: set[int], is_whole: bool) -> list[str]:
    text = []
    for is_secret, numbers in groupby(own, lambda n: n in secret and not is_whole):
        run = [lines[number - 1] for number in numbers]
        first = next((line for line in run if line.strip()), "")
        indent = first.removesuffix(first.lstrip())
        is_region = is_secret and first
        text += [f"{indent}# BEGIN SOLUTION", *run, f"{indent}# END SOLUTION"] if is_region else run
    return text
