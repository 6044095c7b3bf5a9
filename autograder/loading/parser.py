"""Split a listing into top-level statements, each compiled to run on its own."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from autograder.loading.listing import Cell, Listing
from autograder.loading.magics import without_magics
from autograder.loading.recovery import Recovery, unreadable_method
from autograder.loading.statements import Broken, Facts, Parsed, compiled, first_line

_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_LONGEST_SHARED_CELL = 3000
_COMPILER_ERRORS = (SyntaxError, RecursionError, MemoryError, ValueError)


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
        known = _facts_in(cell.text) if len(cell.text) <= _LONGEST_SHARED_CELL else {}
    except SyntaxError:
        text = without_magics(cell.text) if cell.number and cell.is_code else cell.text
        nodes, known = list(recovery.recover(text.split("\n"), cell.first_line)), {}
    yield from (node for node in nodes if isinstance(node, Broken))
    parts = (part for node in nodes if not isinstance(node, Broken) for part in _parts(node))
    for index, (node, guarded) in enumerate(parts):
        how = {"in_prose": not cell.is_code, "is_aside": guarded or cell.is_test}
        try:
            yield (parsed := Parsed(node, file, known.get(index), **how))
            known[index] = parsed.facts
        except _COMPILER_ERRORS as error:  # some show only now, such as a `break` outside a loop
            methods = list(_replace_unreadable_methods(node, file))
            if methods and not _fault_in(node, file):
                yield from methods
                yield Parsed(node, file, None, **how)
            else:
                yield _broken(node, error)


@lru_cache(maxsize=500)
def _facts_in(cell: str) -> dict[int, Facts]:
    """By the position of each statement. Most of a notebook is the handout's, and so everyone's."""
    return {}


def _replace_unreadable_methods(node: ast.stmt, file: str) -> Iterator[Broken]:
    if isinstance(node, ast.ClassDef):
        for index, member in enumerate(node.body):
            if isinstance(member, ast.FunctionDef) and (broken := _fault_in(member, file)):
                node.body[index] = unreadable_method(member.name, broken)
                yield replace(broken, defines=frozenset({f"{node.name}.{member.name}"}))


def _fault_in(node: ast.stmt, file: str) -> Broken | None:
    try:
        compiled(node, file)
    except _COMPILER_ERRORS as error:
        return _broken(node, error)
    return None


def _broken(node: ast.stmt, error: BaseException) -> Broken:
    line = getattr(error, "lineno", None) or node.lineno
    message = getattr(error, "msg", "it is nested too deeply")
    defines = frozenset({getattr(node, "name", "")})
    return Broken(first_line(node), node.end_lineno or line, line, message, defines)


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
