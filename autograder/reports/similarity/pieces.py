"""Reduce a submission to pieces: its wrong answers, and short runs of its graded code.

New names, comments, layout and order leave the pieces unchanged.
"""

import ast
import builtins
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

from autograder.course.locations import HIDDEN_CHECKS, MISTAKES, PUBLIC_CHECKS
from autograder.gradebook import Gradebook
from autograder.grading.explanations import LONGEST_EXCERPT
from autograder.grading.result import Excerpt, ExerciseResult
from autograder.loading.brief import Brief
from autograder.loading.listing import Listing, Unreadable, read_listing
from autograder.loading.names import bound_names, is_stub
from autograder.loading.work import read_work

UNEXPLAINED_ANSWER, EXPLAINED_ANSWER = 25.0, 12.0
"""The weights of wrong answers, where a piece of code weighs up to 1."""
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
    """A function, a method or a statement that is graded, or that graded code needs."""

    name: str
    excerpt: Excerpt
    pieces: list[int]
    lines: list[int]
    """Of each node. Piece `n` starts at node `n`."""
    weight: float

    def lines_of(self, pieces: Collection[int]) -> set[int]:
        starts = (n for n, piece in enumerate(self.pieces) if piece in pieces)
        return {line for n in starts for line in self.lines[n : n + PIECE_LENGTH]}


def passages_of(files: Mapping[str, bytes], assignment: str, exercises: list[str]) -> list[Passage]:
    """Experiments are left out: a notebook comes with them, and padding could hide a copy."""
    try:
        work = read_work(files, Brief.of_names(assignment, exercises))
    except Unreadable:
        return []
    needed = (
        (source.listing, each.node)
        for source in work.loaded
        for each in source.statements
        if each in work.selection.needed
    )
    # Of a function that is defined twice, the last definition is graded.
    last = {getattr(node, "name", node): (listing, node) for listing, node in needed}
    return list(_passages(last.values(), exercises))


def textbook(book: Gradebook) -> set[int]:
    """The pieces of the solution, and so of the starter code, and of the provided modules.

    A small class can't show that they are common.
    """
    exercises, pieces = [task.name for task in book.outline.tasks], set()
    for file, data in book.assignment_files(".py").items():
        if re.fullmatch(r"(provided/)?\w+\.py", file) and file not in (
            HIDDEN_CHECKS,
            PUBLIC_CHECKS,
            MISTAKES,
        ):
            listing = read_listing(file, data)
            for passage in _passages(((listing, n) for n in ast.parse(data).body), exercises):
                pieces.update(passage.pieces)
    return pieces


def wrong_answers(results: Sequence[ExerciseResult]) -> dict[int, tuple[ExerciseResult, float]]:
    """The unusual ones, as pieces, with their weights.

    Listed mistakes are typical by nature, and unwritten functions all fail alike. One slip, such
    as a missing import, spoils many functions in the same way, and counts once.
    """
    by_kind = {
        each.diagnosis.kind if each.diagnosis else each.name: each
        for each in results
        if each.checks and each.behaviour
    }
    return {
        hash((crc32(each.name.encode()), *each.behaviour.encode())): (
            each,
            EXPLAINED_ANSWER if each.diagnosis else UNEXPLAINED_ANSWER,
        )
        for kind, each in by_kind.items()
        if not kind.startswith("mistake:")
    }


def _passages(
    statements: Iterable[tuple[Listing, ast.stmt]], exercises: list[str]
) -> Iterator[Passage]:
    room = MOST_NODES
    for listing, statement in statements:
        for name, root in _members(statement):
            nodes = [] if is_stub(root) else list(_walk(root))[:room]
            room -= len(nodes)
            if not nodes:
                continue
            kept = _BUILTINS.union(exercises).difference(_local_names(root, nodes))
            words = [crc32(_word(node, kept).encode()) for node, _ in nodes]
            starts = range(len(words) - PIECE_LENGTH + 1)
            text = "\n".join(listing.lines[root.lineno - 1 : root.end_lineno])
            count = sum(isinstance(node, ast.stmt) for node, _ in nodes)
            yield Passage(
                name=name,
                excerpt=Excerpt(listing.file, root.lineno, text[:LONGEST_EXCERPT]),
                pieces=[hash(tuple(words[n : n + PIECE_LENGTH])) for n in starts],
                lines=[line for _, line in nodes],
                weight=min(max(count, 1) / FULL_STATEMENTS, 1),
            )


def _members(statement: ast.stmt) -> list[tuple[str, ast.stmt]]:
    """A class is taken method by method, so that their order doesn't matter."""
    if isinstance(statement, ast.ClassDef):
        inner = (member for each in statement.body for member in _members(each))
        return [(f"{statement.name}.{name}", root) for name, root in inner]
    return [(next(bound_names(statement), ""), statement)]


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


def _local_names(root: ast.stmt, nodes: list[tuple[ast.AST, int]]) -> Iterator[str]:
    signature = ast.walk(root.args) if isinstance(root, ast.FunctionDef) else ()
    for node in (*signature, *(node for node, _ in nodes)):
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
