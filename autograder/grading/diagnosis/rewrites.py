"""Slips of the pen that the audit's mutants leave out, such as one name for another."""

import ast
from collections.abc import Iterator
from copy import deepcopy

from autograder.course.assignment import Assignment, Exercise
from autograder.course.versions import function_source

_BRACKETS = "a bracket that is missing or in the wrong place"


def rewrites_of(assignment: Assignment, exercise: Exercise) -> Iterator[tuple[str, str]]:
    """The words for each slip, and the exercise's source with it."""
    function = ast.parse(function_source(assignment.source, exercise.name))
    for position, node in enumerate(ast.walk(function)):
        for words, replacement in _slips(node, exercise.parameters):
            copy = deepcopy(function)
            old = list(ast.walk(copy))[position]
            yield words, ast.unparse(_Replace(old, replacement).visit(copy))


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


def _slips(node: ast.AST, parameters: tuple[str, ...]) -> Iterator[tuple[str, ast.AST]]:
    yield from ((_BRACKETS, each) for each in _regrouped(node))
    match node:
        case ast.BinOp(op=ast.Mult(), left=left, right=right):
            yield "an addition where a multiplication belongs", ast.BinOp(left, ast.Add(), right)
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            for other in parameters:
                if other != name:
                    yield f"`{other}` in a place where `{name}` belongs", ast.Name(other)


def _regrouped(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, outer, right):
            if isinstance(left, ast.BinOp):
                yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, outer, right))
            if isinstance(right, ast.BinOp):
                yield ast.BinOp(ast.BinOp(left, outer, right.left), right.op, right.right)
            if isinstance(left, ast.Call) and len(left.args) == 1:
                yield ast.Call(left.func, [ast.BinOp(left.args[0], outer, right)], left.keywords)
        case ast.UnaryOp(sign, ast.BinOp(left, inner, right)):
            yield ast.BinOp(ast.UnaryOp(sign, left), inner, right)
        case ast.Call(function, [ast.BinOp(left, inner, right)], keywords):
            yield ast.BinOp(ast.Call(function, [left], keywords), inner, right)
