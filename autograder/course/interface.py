"""Describe an assignment for the boundary."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from autograder.boundary.errors import is_library
from autograder.boundary.interface import Interface, Terms
from autograder.course.assignment import Assignment


def interface_of(assignment: Assignment) -> Interface:
    """It names only what the handout shows."""
    outline, names = assignment.outline, {n for each in assignment.exercises for n in each.names}
    variables = {each.name for each in assignment.exercises if each.kind == "variable"}
    tops = {name.partition(".")[0] for name in names} - variables
    things = {name: getattr(assignment.solution, name, None) for name in sorted(tops)}
    classes = {name: thing for name, thing in things.items() if inspect.isclass(thing)}
    functions = {each.name for each in assignment.exercises if each.kind == "function"}
    parameters = {name: _parameters(things[name]) for name in sorted({*functions, *classes})}
    for owner, kind in classes.items():
        for name, member in members_of(kind):
            if not name.startswith("_") or name.endswith("__") or f"{owner}.{name}" in names:
                takes_self = not isinstance(member, staticmethod | classmethod)
                parameters[f"{owner}.{name}"] = _parameters(getattr(kind, name))[takes_self:]
    terms = {
        task.name: Terms(
            task.name, task.many_answers, task.changes_arguments or outline.checks_only
        )
        for task in outline.tasks
    }
    return Interface(
        outline.libraries,
        terms,
        frozenset(functions),
        frozenset(classes),
        parameters,
        outline.checks_only,
    )


def members_of(kind: type) -> Iterator[tuple[str, Any]]:
    """The methods and properties that the author wrote for a class, inherited ones too."""
    authored = [base for base in kind.__mro__ if not is_library(base.__module__)]
    members = {name: each for base in reversed(authored) for name, each in vars(base).items()}
    for name, member in members.items():
        if inspect.isfunction(member) or isinstance(member, staticmethod | classmethod | property):
            yield name, member


def _parameters(function: Any) -> tuple[str, ...]:
    with suppress(TypeError, ValueError):
        return tuple(inspect.signature(function).parameters)
    return ()
