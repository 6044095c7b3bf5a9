"""Run wrong versions of the solution on a budget that is counted, not timed.

They are the author's own code, so they need no isolation, but they may loop or grow without end.
A count gives the same outcome on a busy machine.
"""

import ast
import sys
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

STEPS_IN_A_CALL = 40_000
STEPS_IN_ALL = 250_000
BYTES_IN_A_STEP = 256

_FILE = "<a version of the solution>"


class Endless(BaseException):
    """It isn't an `Exception`, so that the metered code can't swallow it."""


class Meter:
    """The versions of one module, and the steps that are left for them."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._left_in_all = self._left_in_call = STEPS_IN_ALL
        self._names = cache(self._load)

    def refill(self) -> None:
        self._left_in_all = STEPS_IN_ALL

    def call(self, name: str, args: tuple[Any, ...], replacement: str = "") -> Any:
        """Call a function of the module, with `replacement` written below it."""
        self._left_in_call = allowed = min(STEPS_IN_A_CALL, self._left_in_all)
        try:
            return self._names(replacement)[name](*args)
        finally:
            self._left_in_all -= allowed - self._left_in_call

    def _load(self, replacement: str) -> dict[str, Any]:
        names = {"__name__": __name__, "__step__": self._step, "__np__": np}
        names["print"] = lambda *_, **__: None
        exec(_compile(self._module), names)
        exec(_compile(replacement), names)
        return names

    def _step(self, value: Any) -> Any:
        self._left_in_call -= 1
        if value is not True and (steps := sys.getsizeof(value) // BYTES_IN_A_STEP):
            self._left_in_call -= steps**2 if type(value) is int else steps  # they multiply slowly
        if self._left_in_call < 0:
            raise Endless
        return value


@cache
def _compile(source: str) -> CodeType:
    """Every turn of a loop takes a step, and every assignment takes steps by its size."""
    if "for" not in source and "while" not in source:  # it ends by itself, and this is quicker
        return compile(source, _FILE, "exec")
    place: dict[str, Any] = {"lineno": 1, "col_offset": 0}
    turn = ast.Constant(True, **place)

    def step(value: ast.expr) -> ast.expr:
        return ast.Call(ast.Name("__step__", ast.Load(), **place), [value], [], **place)

    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(step(turn), **place))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, step(turn))
        elif isinstance(node, ast.Assign | ast.AugAssign):
            node.value = step(node.value)
    return compile(tree, _FILE, "exec")
