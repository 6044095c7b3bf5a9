"""nbgrader gives a test cell the points that its last line shows. A check earns all or none."""

import ast
import math
from dataclasses import replace

from autograder.course.importers.original import Note
from autograder.course.importers.program import Placed
from autograder.course.importers.snippets import edited, text_of

_MOST_STEPS = 10
_STEPS_OF_A_SCALE = 4


def in_steps(placed: Placed, shown: float, notes: list[Note]) -> list[Placed]:
    """A check for each step up to what the solution earns, which is `shown`."""
    test, tree = placed.test, ast.parse(placed.code)
    top, last = min(shown, test.points), tree.body[-1]
    if top < test.points:
        reason = f"This test is now worth {top:g}: your solution earns no more of its points."
        notes.append(Note(test.cell, reason))
    if not top:
        return [replace(placed, test=replace(test, points=0))]
    if not (count := _count(tree, top)):
        count = _STEPS_OF_A_SCALE
        reason = f"This test's partial credit is now rounded down to steps of {top / count:g}."
        notes.append(Note(test.cell, reason))

    def step(number: int) -> Placed:
        least = round(top * number / count, 9)
        message = f"This test gives it less than {least:g} of {test.points:g}."
        line = f'assert round({text_of(placed.code, last)}, 9) >= {least!r}, "{message}"'
        code = edited(placed.code, [(last, line)])
        return replace(placed, test=replace(test, points=top / count), code=code)

    return [step(number) for number in range(1, count + 1)]


def _count(tree: ast.Module, top: float) -> int | None:
    """Of equal steps, if the credit is only ever set to, or raised by, a written number."""
    amounts, seen, waiting = [top], set[str](), [*ast.iter_child_nodes(tree.body[-1])]
    while waiting:
        match waiting.pop():
            case ast.Constant(int(amount) | float(amount)):
                amounts.append(amount)
            case ast.IfExp(_, left, right) | ast.BinOp(left, ast.Add() | ast.Sub(), right):
                waiting += [left, right]
            case ast.Name(name) | ast.Call(ast.Name(name)) if values := _values_of(name, tree):
                waiting += [] if name in seen else values
                seen.add(name)
            case _:
                return None
    count = round(top * 1000) // max(math.gcd(*(round(each * 1000) for each in amounts)), 1)
    return count if count <= _MOST_STEPS else None


def _values_of(name: str, tree: ast.Module) -> list[ast.expr]:
    """What a variable is set to or raised by, or what a function returns."""
    values = []
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(own)], value) if own == name:
                values.append(value)
            case ast.AugAssign(ast.Name(own), operator, value) if own == name:
                values.append(ast.BinOp(ast.Constant(0), operator, value))
            case ast.FunctionDef(own) if own == name:
                returns = (each for each in ast.walk(node) if isinstance(each, ast.Return))
                values += [each.value for each in returns if each.value]
    return values
