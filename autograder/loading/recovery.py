"""Read round syntax errors, so that each costs only the statement or the method that it touches."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from keyword import iskeyword

from autograder.loading.listing import Unreadable
from autograder.loading.statements import Broken

MOST_PARSED = 20_000_000
"""Characters that may be parsed, counting every retry, on the way round a file's syntax errors."""

_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"^\s*(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\s*(\w[\w, ]*)=(?!=)")
_CLASS = re.compile(r"(?:@.*\n)*class +(\w+)")
_QUOTES = re.compile("'{3}|\"{3}")
_UNFINISHED = ("never closed", "unterminated triple", "unexpected EOF")
_NEWER = re.compile(r"(?im)\b(r?f|fr)['\"]|^\s*((def|class) +\w+\[|type +\w+)")
_DEEP = re.compile(r"([(\[{][^)\]}]*){40}")
_COST_OF_NEWER = 300
"""Rewriting newer syntax is about this much slower than parsing."""


class Recovery:
    """For one file."""

    def __init__(self) -> None:
        self._room = MOST_PARSED

    def parse(self, text: str, first_line: int) -> list[ast.stmt]:
        self._room -= len(text) + first_line // 20
        if self._room < 0:
            raise Unreadable("has too many syntax errors to read")
        try:
            return ast.parse("\n" * (first_line - 1) + text).body
        except (RecursionError, MemoryError, ValueError):
            raise SyntaxError("it is nested too deeply, or isn't text") from None

    def recover(self, lines: list[str], first_line: int) -> Iterator[ast.stmt | Broken]:
        """Parse piece by piece, from one unindented line to the next."""
        starts = _starts(lines, "")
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
                return self._parse_any_version("\n".join(lines[start:end]), first_line + start), end
            except SyntaxError as error:
                errors.append(error)
                if not any(map(error.msg.__contains__, _UNFINISHED)):
                    break
        raise errors[0]

    def _parse_any_version(self, text: str, first_line: int) -> list[ast.stmt]:
        try:
            return self.parse(text, first_line)
        except SyntaxError:
            cost = _COST_OF_NEWER * len(text)
            if sys.version_info >= (3, 12) or 2 * cost > self._room or not _NEWER.search(text):
                raise
            if _DEEP.search(text):  # libcst's parser has no limit of its own
                raise
        from autograder.loading.newer_syntax import in_older_syntax

        self._room -= cost
        return self.parse(in_older_syntax(text), first_line)

    def _salvage(
        self, lines: list[str], first_line: int, error: SyntaxError
    ) -> Iterator[ast.stmt | Broken]:
        """Keep a class's sound methods, and a whole function that only a stray line follows."""
        if _CLASS.match("\n".join(lines)) and (parts := self._members(lines, first_line)):
            yield from parts
            return
        if "unindent" in error.msg or "unexpected indent" in error.msg:
            above = lines[: _broken(lines, first_line, error).error_line - first_line]
            try:
                nodes = self.parse("\n".join(above), first_line)
            except SyntaxError:
                nodes = []
            if nodes and _is_finished(nodes[-1]):
                yield from nodes
                lines, first_line = lines[len(above) :], first_line + len(above)
        yield _broken(lines, first_line, error)

    def _members(self, lines: list[str], first_line: int) -> list[ast.stmt | Broken]:
        """A class with a stub for each method that doesn't parse. Nothing, if its head doesn't."""
        indents = [m[1] for line in lines if (m := re.match(r"([ \t]+)(?:def |@)", line))]
        if not indents:
            return []
        starts = _starts(lines, indents[0], re.compile("def |async def |@"))
        try:
            head = "\n".join([*lines[: starts[1]], f"{indents[0]}pass"])
            [node] = self._parse_any_version(head, first_line)
        except (SyntaxError, ValueError):
            return []
        assert isinstance(node, ast.ClassDef)
        node.body.pop()
        node.end_lineno, broken = _last_line(lines, first_line), []
        for start, end in pairwise(starts[1:]):
            try:
                text = "\n".join(["class _:", *lines[start:end]])
                node.body += vars(self._parse_any_version(text, first_line + start - 1)[0])["body"]
            except SyntaxError as error:
                bad = _broken(lines[start:end], first_line + start, error)
                names = _DEFINITION.findall("\n".join(lines[start:end]))
                node.body += [unreadable_method(name, bad) for name in names]
                broken.append(replace(bad, defines=frozenset(f"{node.name}.{n}" for n in names)))
        return [node, *broken] if node.body else []


def unreadable_method(name: str, broken: Broken) -> ast.stmt:
    """It stands in the class, so that an inherited method isn't graded in its place."""
    message = f"Python can't read `{name}`: {broken.error}"
    name = name if name.isidentifier() and not iskeyword(name) else "_"
    [method] = ast.parse(f"def {name}(*args, **kwargs): raise SyntaxError({message!r})").body
    return ast.increment_lineno(method, broken.error_line - 1)


def _starts(lines: list[str], indent: str, start: re.Pattern[str] = _START) -> list[int]:
    """Where the pieces begin, and where the last ends. A decorator stays with what is below."""
    return [
        n
        for n, line in enumerate(lines)
        if n == 0
        or (
            line.startswith(indent)
            and start.match(line, len(indent))
            and not lines[n - 1].startswith(f"{indent}@")
        )
    ] + [len(lines)]


def _broken(lines: list[str], first_line: int, error: SyntaxError) -> Broken:
    text, last_line = "\n".join(lines), _last_line(lines, first_line)
    error_line = min(max(error.lineno or first_line, first_line), last_line)
    assigned = re.findall(r"\w+", names[1]) if (names := _ASSIGNMENT.match(text)) else []
    defines = frozenset([*_DEFINITION.findall(text), *assigned])
    return Broken(first_line, last_line, error_line, error.msg, defines)


def _last_line(lines: list[str], first_line: int) -> int:
    return first_line + "\n".join(lines).rstrip().count("\n")


def _is_finished(node: ast.stmt) -> bool:
    return not isinstance(node, ast.FunctionDef) or isinstance(node.body[-1], ast.Return)
