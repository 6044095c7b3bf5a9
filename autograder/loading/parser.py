"""Split a listing into top-level statements, each compiled to run on its own."""

import __future__

import ast
import warnings
from collections.abc import Iterator
from dataclasses import replace
from types import CodeType

from autograder.loading.listing import Cell, Listing
from autograder.loading.magics import without_magics
from autograder.loading.recovery import Recovery, unreadable_method
from autograder.loading.statements import Broken, Parsed, first_line

_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


def parse_listing(listing: Listing) -> tuple[list[Parsed], list[Broken]]:
    parsed, broken, recovery = [], [], Recovery()
    with warnings.catch_warnings(action="ignore"):
        for cell in listing.code:
            for piece in _pieces(cell, listing.file, recovery):
                if isinstance(piece, Parsed):
                    parsed.append(piece)
                elif cell.is_code:
                    broken.append(piece)
    return parsed, broken


def _pieces(cell: Cell, file: str, recovery: Recovery) -> Iterator[Parsed | Broken]:
    try:
        nodes: list[ast.stmt | Broken] = [*recovery.parse(cell.text, cell.first_line)]
    except SyntaxError:
        text = without_magics(cell.text) if cell.number and cell.is_code else cell.text
        nodes = list(recovery.recover(text.split("\n"), cell.first_line))
    for node in nodes:
        if isinstance(node, Broken):
            yield node
        else:
            for part, guarded in _parts(node):
                yield from _compile(part, file, cell, guarded)


def _compile(node: ast.stmt, file: str, cell: Cell, guarded: bool) -> Iterator[Parsed | Broken]:
    """Some errors show only now, such as a `break` outside a loop."""
    if isinstance(node, ast.ClassDef) and isinstance(_code(node, file), Broken):
        for index, member in enumerate(node.body):
            if isinstance(member, ast.FunctionDef) and isinstance(
                bad := _code(member, file), Broken
            ):
                node.body[index] = unreadable_method(member.name, bad)
                yield replace(bad, defines=frozenset({f"{node.name}.{member.name}"}))
    code = _code(node, file)
    is_aside = guarded or cell.is_test
    yield code if isinstance(code, Broken) else Parsed(node, code, not cell.is_code, is_aside)


def _code(node: ast.stmt, file: str) -> CodeType | Broken:
    # Annotations aren't evaluated, so that naming a missing library in one costs nothing.
    flags = __future__.annotations.compiler_flag
    try:
        code: CodeType = compile(ast.Module([node], []), file, "exec", flags, optimize=0)
    except (SyntaxError, RecursionError, MemoryError, ValueError) as error:
        line = getattr(error, "lineno", None) or node.lineno
        message = getattr(error, "msg", "it is nested too deeply")
        defines = frozenset({getattr(node, "name", "")})
        return Broken(first_line(node), node.end_lineno or line, line, message, defines)
    return code


def _parts(node: ast.stmt, guarded: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """Statements that can each fail alone, and whether they are under a main guard."""
    if isinstance(node, ast.If) and ast.unparse(node.test) in _MAIN_GUARDS:
        yield from (part for inner in node.body for part in _parts(inner, True))
        yield from (part for inner in node.orelse for part in _parts(inner, guarded))
    elif isinstance(node, ast.Import | ast.ImportFrom):
        module = getattr(node, "module", None)  # a relative import is taken as a plain one
        for alias in node.names if module != "__future__" else ():
            single = ast.ImportFrom(module, [alias], 0) if module else ast.Import([alias])
            yield ast.copy_location(single, node), guarded
    else:
        yield node, guarded
