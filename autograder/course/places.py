"""An exercise's place in a notebook's code. A name means there what it has come to mean by then."""

import ast
from collections.abc import Collection, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import WRAPPER_ASSIGNMENTS, update_wrapper
from types import FunctionType, ModuleType
from typing import Any

from autograder.course.definitions import Definition, first_line, section_of, statements_of
from autograder.course.workspace import Workspace

_PAUSE = "__place__"
_DEFAULTS = ("__defaults__", "__kwdefaults__")


def places_in(source: str, exercises: Collection[str]) -> dict[str, int]:
    """For those that have a place, the line before which it is.

    That is the end of their section or, for a variable, where the next exercise starts.
    """
    firsts = {name: nodes[0] for name in exercises if (nodes := statements_of(source, name))}
    starts = [*map(first_line, firsts.values()), source.count("\n") + 2]
    places = {}
    for name, node in firsts.items():
        if section := section_of(source, name):
            places[name] = section.stop
        elif not isinstance(node, Definition):
            places[name] = min(start for start in starts if start > node.lineno)
    return places


def run_to_places(
    workspace: Workspace, file: str, watched: Mapping[str, Collection[str]]
) -> tuple[ModuleType, dict[str, ModuleType]]:
    """A module, and how it stood at each place. The exercise's `watched` names are copied there."""
    places, states = places_in(workspace.texts[file], watched), dict[str, ModuleType]()

    def add_pauses(tree: ast.Module, module: ModuleType) -> None:
        def pause(exercise: str) -> None:
            states[exercise] = with_values(module, _copies(vars(module), watched[exercise]))

        vars(module)[_PAUSE] = pause
        for exercise, line in sorted(places.items(), key=lambda pair: -pair[1]):
            index = sum(node.lineno < line for node in tree.body)
            [call] = ast.parse(f"{_PAUSE}({exercise!r})").body
            tree.body.insert(index, ast.increment_lineno(call, line - 1))

    return workspace.run(file, add_pauses if places else None), states


def with_values(module: ModuleType, values: Mapping[str, Any]) -> ModuleType:
    """A copy of a module, whose functions read the copy's names."""
    other = ModuleType(module.__name__)
    for name, value in {**vars(module), **values}.items():
        if isinstance(value, FunctionType) and value.__globals__ is vars(module):
            twin = FunctionType(value.__code__, vars(other), closure=value.__closure__)
            value = update_wrapper(twin, value, (*WRAPPER_ASSIGNMENTS, *_DEFAULTS))
        vars(other)[name] = value
    return other


def afresh(module: ModuleType, names: Collection[str]) -> ModuleType:
    """A module with its own copies of some variables. With none to copy, the module itself."""
    variables = [name for name in names if not callable(vars(module).get(name, afresh))]
    return with_values(module, _copies(vars(module), variables)) if variables else module


def _copies(namespace: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    copies, memo = {}, dict[int, Any]()
    for name in sorted(namespace.keys() & names):
        with suppress(Exception):  # what can't be copied, such as a generator, is shared
            copies[name] = deepcopy(namespace[name], memo)
    return copies
