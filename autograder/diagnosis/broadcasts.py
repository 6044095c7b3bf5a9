"""Follow the shapes of the arguments through the code, to where a column meets a flat array."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import Any

from autograder.diagnosis.signs import Sign
from autograder.diagnosis.trees import callee

Shape = str | None
"""One of "number", "flat", "column" and "matrix", or None where it isn't certain."""

_AS_A_COLUMN = re.compile(r"\[:, (None|np\.newaxis)\]$|reshape\((.*, )?\(?[^,]+, 1\)?\)$")
_ELEMENTWISE = {"abs", "exp", "log", "sqrt", "square", "sign", "array", "asarray", "copy", "tanh"}
_PRODUCTS = {("matrix", "flat"): "flat", ("flat", "matrix"): "flat", ("matrix", "column"): "column"}
_VERBS = {ast.Sub: "minus", ast.Add: "plus", ast.Mult: "times", ast.Div: "over"}


def column_against_flat(functions: Sequence[ast.FunctionDef], args: Sequence[Any]) -> list[Sign]:
    """In the first function and those that it calls."""
    follower = _Follower({each.name: each for each in functions})
    axes = (getattr(each, "ndim", 0 if isinstance(each, int | float) else 3) for each in args)
    shapes = [{0: "number", 1: "flat", 2: "matrix"}.get(count) for count in axes]
    if functions:
        follower.call(functions[0].name, shapes)
    return follower.signs[:1]


class _Follower:
    def __init__(self, functions: dict[str, ast.FunctionDef]) -> None:
        self._functions = functions
        self.signs: list[Sign] = []

    def call(self, name: str, shapes: Sequence[Shape]) -> Shape:
        function = self._functions.pop(name)  # so that a recursion ends
        known = dict(zip((each.arg for each in function.args.args), shapes, strict=False))
        answer = self._block(function.body, known)
        self._functions[name] = function
        return answer

    def _block(self, block: list[ast.stmt], known: dict[str, Shape]) -> Shape:
        for node in block:
            match node:
                case ast.Return(ast.expr() as value):
                    return self._shape(value, known)
                case ast.Assign([ast.Name(name)], value):
                    known[name] = self._shape(value, known)
                case ast.AugAssign(_, _, value):
                    self._shape(value, known)
                case _:
                    if isinstance(node, ast.For | ast.While):
                        self._block(node.body, known | _forgotten(getattr(node, "target", node)))
                    known |= _forgotten(node)
        return None

    def _shape(self, node: ast.expr, known: Mapping[str, Shape]) -> Shape:
        match node:
            case ast.Name(name):
                return known.get(name)
            case ast.Constant(int() | float()):
                return "number"
            case ast.UnaryOp(_, operand):
                return self._shape(operand, known)
            case ast.Attribute(value, "T"):
                return shape if (shape := self._shape(value, known)) != "column" else None
            case ast.BinOp(left, operator, right):
                return self._combined(
                    node, operator, [self._shape(e, known) for e in (left, right)]
                )
            case ast.Call(function, args):
                owner = getattr(function, "value", None)
                is_method = owner is not None and ast.unparse(owner) not in ("np", "numpy")
                operands = [owner, *args] if owner and is_method else args
                shapes = [self._shape(each, known) for each in operands]
                if callee(node) in self._functions and not is_method:
                    return self.call(callee(node), shapes)
                if callee(node) in ("dot", "matmul") and len(shapes) == 2:
                    return self._combined(node, ast.MatMult(), shapes)
                if callee(node) in _ELEMENTWISE and len(shapes) == 1:
                    return shapes[0]
        if isinstance(node, ast.Call | ast.Subscript) and _AS_A_COLUMN.search(ast.unparse(node)):
            is_call = isinstance(node, ast.Call) and callee(node) == "reshape"
            is_index = isinstance(node, ast.Subscript) and self._shape(node.value, known) == "flat"
            return "column" if is_call or is_index else None
        return "number" if isinstance(node, ast.Call) and callee(node) == "len" else None

    def _combined(self, node: ast.expr, operator: ast.operator, shapes: list[Shape]) -> Shape:
        if isinstance(operator, ast.MatMult):
            return _PRODUCTS.get((str(shapes[0]), str(shapes[1])))
        if set(shapes) == {"column", "flat"} and (verb := _VERBS.get(type(operator))):
            first, second = ("a column" if each == "column" else "a flat array" for each in shapes)
            message = (
                f"`{ast.unparse(node)}` is {first} {verb} {second}, which makes a matrix: shapes "
                "(n, 1) and (n,) broadcast to (n, n)."
            )
            heading = "A column meets a flat array in their code, and makes a matrix."
            self.signs.append(Sign("broadcast", node.lineno, message, heading))
        rest = set(shapes) - {"number"} or {"number"}
        return rest.pop() if len(rest) == 1 else None


def _forgotten(node: ast.AST) -> dict[str, Shape]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {each.id: None for each in names if isinstance(each.ctx, ast.Store)}
