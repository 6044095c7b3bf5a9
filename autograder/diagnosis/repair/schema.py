"""Compile many edits at once: in a schema, the global `__edit__` chooses the one that applies."""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from autograder.diagnosis.repair.drafts import Edit
from autograder.diagnosis.trees import ANYWHERE, with_children

_EDIT = ast.Name("__edit__", ast.Load(), **ANYWHERE)
_SEE = ast.Name("__see__", ast.Load(), **ANYWHERE)
_IN, _NOT_IN, _BELOW = [ast.In()], [ast.NotIn()], [ast.Lt()]

Variants = list[tuple[int, Any]]


def schema_of(tree: ast.Module, edits: Sequence[Edit]) -> Any:
    variants = defaultdict[ast.AST, Variants](list)
    for number, edit in enumerate(edits):
        for node, new in edit.changes.items():
            variants[node].append((number, new))

    def woven(node: ast.AST, copy: Any) -> Any:
        if node not in variants:
            return copy
        if isinstance(node, ast.expr):
            chosen = _choice(variants[node], ast.IfExp)
            return ast.IfExp(_test(_IN, variants[node]), chosen, copy, **ANYWHERE)
        before, after, dropping = Variants(), Variants(), Variants()
        for number, block in variants[node]:
            position = block.index(node) if node in block else len(block)
            before += [(number, block[:position])] * (position > 0)
            after += [(number, block[position + 1 :])] * (position + 1 < len(block))
            dropping += [(number, None)] * (position == len(block))
        kept = _branch(_test(_NOT_IN, dropping), [copy], []) if dropping else [copy]
        return [*_optional(before), *kept, *_optional(after)]

    return _mapped(tree, woven)


def watched(tree: ast.Module, nodes: Sequence[ast.AST]) -> Any:
    """A version that tells `__see__` of each of these nodes as it is reached, with its value."""
    numbers = {node: number for number, node in enumerate(nodes)}

    def seen(node: ast.AST, copy: Any) -> Any:
        if node not in numbers:
            return copy
        number = ast.Constant(numbers[node], **ANYWHERE)
        if isinstance(node, ast.expr):
            return ast.Call(_SEE, [number, copy], [], **ANYWHERE)
        return [ast.Expr(ast.Call(_SEE, [number], [], **ANYWHERE), **ANYWHERE), copy]

    return _mapped(tree, seen)


def _mapped(node: ast.AST, change: Callable[[ast.AST, Any], Any]) -> Any:
    return change(node, with_children(node, lambda child: _mapped(child, change)))


def _optional(variants: Variants) -> list[ast.stmt]:
    return _branch(_test(_IN, variants), _choice(variants, _branch), []) if variants else []


def _choice(variants: Variants, fork: Callable[..., Any]) -> Any:
    """By bisection, since a site may have hundreds."""
    if len(variants) == 1:
        return variants[0][1]
    half = len(variants) // 2
    test = _compared(_BELOW, variants[half][0])
    return fork(test, _choice(variants[:half], fork), _choice(variants[half:], fork), **ANYWHERE)


def _branch(test: ast.expr, body: Any, orelse: Any, **place: Any) -> list[ast.stmt]:
    return [ast.If(test, body, orelse, **ANYWHERE)]


def _test(operators: list[Any], variants: Variants) -> ast.expr:
    return _compared(operators, frozenset(number for number, _ in variants))


def _compared(operators: list[Any], value: Any) -> ast.expr:
    return ast.Compare(_EDIT, operators, [ast.Constant(value, **ANYWHERE)], **ANYWHERE)
