"""Write the calls of a case down as Python, for a student to paste or for the search to run."""

import ast
import inspect
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from autograder.boundary.transcript import Observation
from autograder.course.assignment import Assignment
from autograder.course.locations import HIDDEN_DATA
from autograder.diagnosis.reruns import parsed
from autograder.diagnosis.trees import but
from autograder.values import copy_of, literal
from autograder.values.placeholders import Opaque

_IMPORTS = {"np": "numpy as np", "pd": "pandas as pd", "scipy": "scipy.sparse", "torch": "torch"}


class Unwritable(Exception):
    """Some value has no text that would make it again."""


def named(expression: str) -> Opaque:
    """A value that is written as this expression."""
    value = Opaque(expression)
    vars(value)["_expression"] = expression
    return value


class Script:
    """The lines that lead up to one call. The callbacks that a check passes are quoted."""

    def __init__(self, call: Observation, assignment: Assignment) -> None:
        self._taken = set(assignment.names)
        self._may_quote = not any(name.startswith(HIDDEN_DATA) for name in assignment.files)
        self._names: dict[int, str] = {}
        self._lines: list[str] = []
        for earlier in () if call.is_standalone else call.earlier:
            if earlier.returned and (earlier.variable or earlier.subject != earlier.function):
                self._lines.append(self._written(earlier).code())
        self.call = self._written(call)
        """With names in place of its callbacks."""

    def preamble(self) -> str:
        text = "\n".join([*self._lines, self.call.code()])
        imports = [f"import {e}" for name, e in _IMPORTS.items() if re.search(rf"\b{name}\.", text)]
        return "\n".join([*imports, *self._lines])

    def text(self, longest: int) -> str:
        text = f"{self.preamble().rstrip()}\n{self.call.code()}".lstrip()
        with suppress(SyntaxError):  # an object with no codec is spelt in angle brackets
            if len(text) <= longest and ast.parse(text):
                return text
        raise Unwritable

    def _written(self, call: Observation) -> Observation:
        kwargs = {name: self._named(value) for name, value in call.kwargs.items()}
        return replace(call, args=tuple(map(self._named, call.args)), kwargs=kwargs)

    def _named(self, value: Any) -> Any:
        if type(value) is not FunctionType:
            return value
        if id(value) not in self._names:
            name = value.__name__.strip("<>").replace("lambda", "function")
            self._define(name if name not in self._taken else f"{name}_{len(self._taken)}", value)
        return named(self._names[id(value)])

    def _define(self, name: str, value: Any) -> None:
        """A function goes below the values that it uses."""
        self._names[id(value)] = name
        self._taken.add(name)
        if isinstance(value, ModuleType):
            if value.__name__ != "numpy" or name != "np":
                self._lines.append(f"import {value.__name__} as {name}")
        elif type(value) is not FunctionType:
            self._lines.append(f"{name} = {literal(copy_of(value))}")
        elif self._may_quote:
            outer = inspect.getclosurevars(value)
            for used, held in {**outer.globals, **outer.nonlocals}.items():
                if self._names.get(id(held)) != used:
                    if used in self._taken:
                        raise Unwritable
                    self._define(used, held)
            self._lines.append(_source(value.__code__, name))
        else:
            raise Unwritable


@lru_cache(maxsize=500)
def _source(code: CodeType, name: str) -> str:
    try:
        lines, first = inspect.findsource(code)
    except OSError:
        raise Unwritable from None
    kinds = ast.FunctionDef | ast.Lambda
    holders = (e for e in parsed("".join(lines)).body if (e.end_lineno or 0) > first)
    nodes = ast.walk(next(holders, ast.Pass()))
    match [node for node in nodes if isinstance(node, kinds) and node.lineno == first + 1]:
        case [ast.Lambda() as node]:
            return f"{name} = {ast.unparse(node)}"
        case [ast.FunctionDef() as node]:
            body = node.body[bool(ast.get_docstring(node)) :] or [ast.Pass()]
            return ast.unparse(but(node, name=name, body=body))
    raise Unwritable
