"""Find the literals with which public checks would give a variable's value away, and seal them."""

import ast
import re
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

from autograder.course.assignment import Assignment, Check, Exercise
from autograder.course.places import with_values
from autograder.publish.shipped.seals import WIDTHS, seal, words

_COMPARING = re.compile(r"close|approx|equal", re.IGNORECASE)
_CONVERTING = {"round", "np.round", "float", "int", "str", "list", "tuple", "set", "sorted"}


def sealed_answers(assignment: Assignment, tree: ast.Module) -> Iterator[tuple[ast.expr, str]]:
    """Each literal in the public checks, and the code to put in its place."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    for exercise in assignment.exercises:
        if exercise.kind != "variable" or exercise.task.many_answers:
            continue
        for check in (check for check in exercise.checks if check.public):
            for name, node in _comparisons(functions[check.name]):
                try:
                    literal = ast.literal_eval(node)
                except ValueError:
                    continue
                with assignment.inside():
                    width = _width(literal, name, check, exercise)
                if width:
                    yield node, f'unsealed("{seal(literal, name, width)}", student.{name})'


def _width(literal: Any, name: str, check: Check, exercise: Exercise) -> float | None:
    """How far from the literal the check may accept an answer. None if it isn't the answer."""
    right = getattr(exercise.solution, name, None)

    def accepts(value: Any) -> bool:
        try:
            check.test(student=with_values(exercise.solution, {name: value}))
        except Exception:
            return False
        return True

    if not (isinstance(right, Real) and isinstance(literal, int | float)):
        return 1.0 if _is_exact(literal) and words(literal) == words(right) else None
    number: Any = right
    for width in (each for each in WIDTHS if each >= 1 or not isinstance(right, Integral)):
        around = (
            type(number)(centre + step) for centre in (literal, number) for step in (-width, width)
        )
        if abs(number - literal) <= width <= max(1, abs(literal)) and not any(map(accepts, around)):
            return width
    return None


def _is_exact(literal: Any) -> bool:
    """Text, or a choice of several texts or whole numbers. These are right only if exact."""
    items = literal if isinstance(literal, list | tuple | set) else [literal]
    return all(isinstance(item, str | int) for item in items)


def _comparisons(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """A variable of the student's, and what it must equal. With `or` or `not` it needn't."""
    match node:
        case ast.BoolOp(ast.Or()) | ast.UnaryOp(ast.Not()) | ast.If() | ast.IfExp():
            return
        case ast.Compare(one, [ast.Eq()], [other]) | ast.Call(
            ast.Name("abs") | ast.Attribute(attr="abs"), [ast.BinOp(one, ast.Sub(), other)]
        ):
            yield from _pair(one, other)
        case ast.Call(function, [one, other, *_]) if _COMPARING.search(ast.unparse(function)):
            yield from _pair(one, other)
    for child in ast.iter_child_nodes(node):
        yield from _comparisons(child)


def _pair(one: ast.expr, other: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    """The literal may stand in a call, as in `approx(0.5)`."""
    for ours, theirs in ((one, other), (other, one)):
        if name := _variable(ours):
            yield name, theirs.args[0] if isinstance(theirs, ast.Call) and theirs.args else theirs


def _variable(node: ast.expr) -> str:
    """Also of `round(student.x, 2)` and `student.x.lower()`."""
    match node:
        case ast.Attribute(ast.Name("student"), name):
            return name
        case ast.Call(ast.Attribute(inner), []):
            return _variable(inner)
        case ast.Call(function, [inner, *_]) if ast.unparse(function) in _CONVERTING:
            return _variable(inner)
    return ""
