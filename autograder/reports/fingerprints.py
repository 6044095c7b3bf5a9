"""Reduce graded code to pieces that new names, comments, layout and order leave unchanged."""

import ast
import builtins
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from zlib import crc32

from autograder.grading.explanations import LONGEST_EXCERPT
from autograder.grading.result import Excerpt
from autograder.loading.listing import Unreadable
from autograder.loading.names import bound_names, is_stub
from autograder.loading.work import read_work

PIECE_LENGTH = 12
"""Nodes of the syntax tree: about as many as in a short line."""
FULL_STATEMENTS = 6
"""A function with fewer statements weighs less, since there are few ways to write it."""
MOST_NODES = 20_000
"""What is compared of one submission. A long-winded one has about 2,000."""

_SILENT = (ast.Import, ast.ImportFrom, ast.Pass, ast.expr_context)
_BUILTINS = frozenset(vars(builtins))


@dataclass(frozen=True)
class Passage:
    """A graded function, or a function or constant that one needs."""

    name: str
    excerpt: Excerpt
    pieces: list[int]
    lines: list[int]
    """Of each node. Piece `n` starts at node `n`."""
    weight: float

    def lines_of(self, pieces: Collection[int]) -> set[int]:
        starts = (n for n, piece in enumerate(self.pieces) if piece in pieces)
        return {line for n in starts for line in self.lines[n : n + PIECE_LENGTH]}


def passages(files: Mapping[str, bytes], assignment: str, exercises: list[str]) -> list[Passage]:
    """Experiments are left out: a notebook comes with them, and padding could hide a copy."""
    try:
        work = read_work(files, assignment, exercises)
    except Unreadable:
        return []
    needed = [
        (s, each) for s in work.loaded for each in s.statements if each in work.selection.needed
    ]
    # Of a function that is defined twice, the last definition is graded.
    last = {getattr(each.node, "name", each): (source, each) for source, each in needed}
    found, room = [], MOST_NODES
    for source, each in last.values():
        nodes = [] if is_stub(each.node) else list(_walk(each.node))[:room]
        room -= len(nodes)
        if not nodes:
            continue
        kept = _BUILTINS.union(exercises).difference(_local_names(each.node))
        words = [crc32(_word(node, kept).encode()) for node, _ in nodes]
        starts = range(len(words) - PIECE_LENGTH + 1)
        text = "\n".join(source.listing.lines[each.first_line - 1 : each.node.end_lineno])
        statements = sum(isinstance(node, ast.stmt) for node, _ in nodes)
        found.append(
            Passage(
                name=next(bound_names(each.node), ""),
                excerpt=Excerpt(source.listing.file, each.first_line, text[:LONGEST_EXCERPT]),
                pieces=[hash(tuple(words[n : n + PIECE_LENGTH])) for n in starts],
                lines=[line for _, line in nodes],
                weight=min(max(statements, 1) / FULL_STATEMENTS, 1),
            )
        )
    return found


def _walk(root: ast.stmt) -> Iterator[tuple[ast.AST, int]]:
    """The nodes that do something, in reading order, with their lines."""
    waiting = [(node, root.lineno) for node in reversed(_children(root))]
    while waiting:
        node, line = waiting.pop()
        line = getattr(node, "lineno", line)
        yield node, line
        waiting += [(child, line) for child in reversed(_children(node))]


def _children(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.FunctionDef):  # its signature is the stub's
        children: list[ast.AST] = [*node.body]
    elif isinstance(node, ast.AnnAssign):
        children = [node.target, *filter(None, [node.value])]
    else:
        children = list(ast.iter_child_nodes(node))
    return [child for child in children if not _is_silent(child)]


def _is_silent(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, _SILENT)


def _local_names(root: ast.stmt) -> Iterator[str]:
    for node in ast.walk(root):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                yield name


def _word(node: ast.AST, kept: Collection[str]) -> str:
    match node:
        case ast.Name(name) if name in kept:
            return name
        case ast.Attribute(attr=attribute):
            return f".{attribute}"
        case ast.Constant(int() | float() as value) if abs(value) < 1e300:
            return repr(float(value))
        case ast.AnnAssign():
            return "Assign"
    return type(node).__name__
