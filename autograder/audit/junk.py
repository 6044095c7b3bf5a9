"""Code that answers without doing the work, by exercise."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from autograder.course.assignment import Assignment, Exercise
from autograder.course.variants import function_source, with_body, with_functions
from autograder.values import is_close

_ZEROING = """
def _zeros_like(value):
    if isinstance(value, (list, tuple)):
        return [_zeros_like(part) for part in value]
    return value * 0

_running = []

def _zeroed(function):
    def zeroed(*args, **kwargs):
        _running.append(function)
        try:
            answer = function(*args, **kwargs)
        except Exception:
            if len(_running) > 1:
                raise
            return None  # to refuse bad input would be real work
        finally:
            _running.pop()
        return answer if _running else _zeros_like(answer)
    return zeroed
"""


def constant(assignment: Assignment, exercise: Exercise, value: int | None) -> str:
    source = assignment.sources[exercise.file]
    if exercise.kind == "variable":
        return _settings(exercise, dict.fromkeys(exercise.names, repr(value)))
    if exercise.kind != "class":
        return with_body(source, exercise.name, f"return {value}")
    whole = function_source(source, exercise.name)
    members = ast.iter_child_nodes(ast.parse(whole).body[0])
    bodies = {
        f"{exercise.name}.{each.name}": "pass" if each.name == "__init__" else f"return {value}"
        for each in members
        if isinstance(each, ast.FunctionDef)
    }
    return with_functions(whole, {name: with_body(whole, name, bodies[name]) for name in bodies})


def zeros(assignment: Assignment, exercise: Exercise) -> str:
    """The right answer times 0. Exercises that call each other get the right answer itself."""
    source = function_source(assignment.sources[exercise.file], exercise.name, assignment.names)
    if exercise.kind == "variable":
        zeroed = {name: f"_zeros_like({name})" for name in exercise.names}
        return f"{source}\n{_settings(exercise, zeroed)}"
    if exercise.kind == "class" or exercise.name.endswith(".__init__"):
        return constant(assignment, exercise, None)
    decorators, _, rest = f"\n{source}".partition("\ndef ")
    return f"{decorators}\n@_zeroed\ndef {rest}"


def with_zeroing(module: str) -> str:
    """A module with what `zeros` uses, below its docstring and its imports from the future."""
    body = ast.parse(module).body
    futures = [node.end_lineno or 0 for node in body if getattr(node, "module", "") == "__future__"]
    lines = module.split("\n")
    lines.insert(max(futures, default=0), _ZEROING)
    return "\n".join(lines)


def echoes(assignment: Assignment, exercise: Exercise) -> Iterator[tuple[str, str]]:
    """Each body that hands an argument back, and the exercise with it."""
    if exercise.kind in ("function", "method"):
        for body in (f"return {parameter}" for parameter in exercise.parameters):
            yield body, with_body(assignment.sources[exercise.file], exercise.name, body)


def _settings(exercise: Exercise, values: dict[str, str]) -> str:
    """A variable whose right value happens to be junk gets other junk."""
    namespace: dict[str, Any] = {}
    exec(_ZEROING, namespace)
    lines = []
    for name, value in values.items():
        right, junk = getattr(exercise.solution, name, None), "..."
        with suppress(Exception):  # not everything can be multiplied, or compared
            made = eval(value, namespace, {name: right})
            junk = "..." if made is right or is_close(made, right) else value
        lines.append(f"{name} = {junk}")
    return "\n".join(lines)
