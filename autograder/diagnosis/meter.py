"""Run code that may never end on a budget of steps, which is the same on a busy machine."""

import ast
import sys
from types import CodeType
from typing import Any

from autograder.diagnosis.trees import ANYWHERE, blocks_of, but, names_in

FILE = "<metered>"
BYTES_IN_A_STEP = 256

_STEP, _ENTER = (ast.parse(text).body[0] for text in ("__step__()", "__enter__()"))


class Endless(BaseException):
    """It isn't an `Exception`, so that the metered code doesn't swallow it."""


class Meter:
    """Each call from outside the metered code may take `allowance` steps."""

    def __init__(self, allowance: int) -> None:
        self.allowance = self._limit = allowance
        self.steps = 0
        self.names = {"__step__": self._step, "__enter__": self._enter, "print": _silence}
        """The globals that metered code needs."""

    def renew(self) -> None:
        self._limit = self.steps + self.allowance

    def run_out(self) -> None:
        raise Endless

    def _enter(self) -> None:
        own, caller = sys._getframe(1), sys._getframe(2).f_code
        if caller.co_filename != FILE:
            self.renew()
        arguments = own.f_locals.values() if caller is own.f_code else ()  # they may grow
        self._step(max(arguments, key=sys.getsizeof, default=None))

    def _step(self, value: Any = None) -> Any:
        self.steps += 1
        if value is not None and (size := sys.getsizeof(value) // BYTES_IN_A_STEP):
            self.steps += size if hasattr(value, "shape") else size**2  # all else slows as it grows
        if self.steps > self._limit:
            self.run_out()
        return value


def compile_metered(module: ast.Module) -> CodeType:
    return compile(_metered(module, None), FILE, "exec")


def _metered(node: Any, driving: set[str] | None) -> Any:
    """Calls and turns of loops take a step. So do values that may grow in a loop, by their size.

    `driving` are the names that the loops around it go over, or None outside any loop.
    """
    if is_loop := isinstance(node, ast.For | ast.While):
        driving = (driving or set()) | (names_in(node.iter) if type(node) is ast.For else set())
    blocks = {field: [_metered(e, driving) for e in block] for field, block in blocks_of(node)}
    if is_loop or isinstance(node, ast.FunctionDef):
        blocks["body"].insert(0, _STEP if is_loop else _ENTER)
    if blocks or driving is None:
        return but(node, **blocks) if blocks else node
    match node:
        case ast.AugAssign() | ast.Assign(value=ast.BinOp() | ast.Call()):
            return but(node, value=_weighed(node.value))
        case ast.Expr(ast.Call(func=ast.Attribute(attr="extend"), args=[items]) as call):
            return but(node, value=but(call, args=[_weighed(items)]))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as items) as method) as call):
            if name in driving and method.attr in ("append", "insert"):
                return but(node, value=but(call, func=but(method, value=_weighed(items))))
    return node


def _weighed(value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("__step__", ast.Load(), **ANYWHERE), [value], [], **ANYWHERE)


def _silence(*args: Any, **kwargs: Any) -> None:
    pass
