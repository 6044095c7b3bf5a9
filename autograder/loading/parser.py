"""Split a listing into top-level statements. A syntax error costs only the one that it touches."""

import __future__

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from autograder.loading.listing import Cell, Listing, Unreadable

MOST_PARSED = 20_000_000
"""Characters that may be parsed, counting every retry, on the way round a file's syntax errors."""

_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"^\s*(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|timeit|capture|prun|writefile|file)\b.*")
_QUOTES = re.compile("'{3}|\"{3}")
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_UNFINISHED = ("never closed", "unterminated triple", "unexpected EOF")


@dataclass(frozen=True, eq=False)
class Parsed:
    node: ast.stmt
    code: CodeType
    in_prose: bool
    in_main_guard: bool

    @property
    def first_line(self) -> int:
        decorators = getattr(self.node, "decorator_list", [])
        return min(node.lineno for node in (self.node, *decorators))


@dataclass(frozen=True)
class Broken:
    first_line: int
    last_line: int
    error_line: int
    error: str
    defines: frozenset[str]


def parse_listing(listing: Listing) -> tuple[list[Parsed], list[Broken]]:
    parsed, broken = [], []
    with warnings.catch_warnings(action="ignore"):
        parser = _Parser(listing.file)
        for cell in listing.code:
            for piece in parser.pieces(cell):
                if isinstance(piece, Parsed):
                    parsed.append(piece)
                elif cell.is_code:
                    broken.append(piece)
    return parsed, broken


class _Parser:
    def __init__(self, file: str) -> None:
        self.file = file
        self.room = MOST_PARSED

    def pieces(self, cell: Cell) -> Iterator[Parsed | Broken]:
        try:
            nodes: list[ast.stmt | Broken] = [*self._parse(cell.text, cell.first_line)]
        except SyntaxError:
            lines = _without_magics(cell.text) if cell.number and cell.is_code else cell.text
            nodes = list(self._recover(lines.split("\n"), cell.first_line))
        for node in nodes:
            if isinstance(node, Broken):
                yield node
            else:
                yield from (
                    self._compile(part, cell, guarded=guarded) for part, guarded in _parts(node)
                )

    def _parse(self, text: str, first_line: int) -> list[ast.stmt]:
        self.room -= len(text) + first_line
        if self.room < 0:
            raise Unreadable("has too many syntax errors to read")
        try:
            return ast.parse("\n" * (first_line - 1) + text).body
        except (RecursionError, MemoryError, ValueError):
            raise SyntaxError("it is nested too deeply, or isn't text") from None

    def _compile(self, node: ast.stmt, cell: Cell, *, guarded: bool) -> Parsed | Broken:
        # Annotations aren't evaluated, so that naming a missing library in one costs nothing.
        flags = __future__.annotations.compiler_flag
        try:
            code = compile(ast.Module([node], []), self.file, "exec", flags, optimize=0)
        except (SyntaxError, RecursionError, MemoryError, ValueError) as error:
            line = getattr(error, "lineno", None) or node.lineno
            message = getattr(error, "msg", "it is nested too deeply")
            defines = frozenset({getattr(node, "name", "")})
            return Broken(node.lineno, node.end_lineno or line, line, message, defines)
        return Parsed(node, code, not cell.is_code, guarded)

    def _recover(self, lines: list[str], first_line: int) -> Iterator[ast.stmt | Broken]:
        """Parse piece by piece, from one unindented line to the next."""
        starts = [
            n
            for n, line in enumerate(lines)
            if n == 0 or (_START.match(line) and not lines[n - 1].startswith("@"))
        ]
        starts.append(len(lines))
        done = 0
        for index, start in enumerate(starts[:-1]):
            if start >= done:
                try:
                    nodes, done = self._first_piece(lines, starts, index, first_line)
                    yield from nodes
                except SyntaxError as error:
                    piece = lines[start : starts[index + 1]]
                    yield from self._salvage(piece, first_line + start, error)

    def _first_piece(
        self, lines: list[str], starts: list[int], index: int, first_line: int
    ) -> tuple[list[ast.stmt], int]:
        """The shortest run of pieces that parses, and where it ends.

        A string or a bracket may go on over unindented lines, but an unclosed one in a definition
        mustn't swallow the next.
        """
        start, errors = starts[index], list[SyntaxError]()
        for later in range(index, len(starts) - 1):
            begin, end = starts[later], starts[later + 1]
            if errors and _DEFINITION.match(lines[begin]) and _DEFINITION.match(lines[start]):
                break
            if (
                errors
                and "triple" in errors[-1].msg
                and not any(map(_QUOTES.search, lines[begin:end]))
            ):
                continue  # pasted data, for which parsing again and again would be quadratic
            try:
                return self._parse("\n".join(lines[start:end]), first_line + start), end
            except SyntaxError as error:
                errors.append(error)
                if not any(map(error.msg.__contains__, _UNFINISHED)):
                    break
        raise errors[0]

    def _salvage(
        self, lines: list[str], first_line: int, error: SyntaxError
    ) -> Iterator[ast.stmt | Broken]:
        """Keep a whole function that is only followed by a stray line."""
        last_line = first_line + len("\n".join(lines).rstrip().split("\n")) - 1
        error_line = min(max(error.lineno or first_line, first_line), last_line)
        if "unindent" in error.msg or "unexpected indent" in error.msg:
            above = lines[: error_line - first_line]
            try:
                nodes = self._parse("\n".join(above), first_line)
            except SyntaxError:
                nodes = []
            if nodes and _is_finished(nodes[-1]):
                yield from nodes
                lines, first_line = lines[len(above) :], error_line
        defines = frozenset(_DEFINITION.findall("\n".join(lines)))
        yield Broken(first_line, last_line, error_line, error.msg, defines)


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


def _is_finished(node: ast.stmt) -> bool:
    return not isinstance(node, ast.FunctionDef) or isinstance(node.body[-1], ast.Return)


def _without_magics(text: str) -> str:
    """What IPython would run. The lines stay in their places."""
    from IPython.core.inputtransformer2 import TransformerManager

    text = _WRAPPING_MAGIC.sub(r"\1", text)
    blank = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        translated: str = TransformerManager().transform_cell(text)
    except Exception:
        return text
    return "\n" * blank + translated.lstrip("\n")
