"""Follow the shapes of the arguments through the code, to where a column meets a flat array."""

import ast
import re
from collections.abc import Sequence
from types import NoneType
from typing import Any

from autograder.diagnosis.signs import Sign, bound_in, callee

_SHAPES = {0: "a number", 1: "a flat array", 2: "a matrix"}
NUMBER, FLAT, MATRIX, COLUMN = *_SHAPES.values(), "a column"

_TO_A_COLUMN = r"(\[:, (None|np.newaxis)\]|reshape\(+(.*, 1|(len\(\w+\)|\w+.shape\[0\]), -1)\)+)$"
_ELEMENTWISE = {"abs", "exp", "log", "sqrt", "square", "sign", "array", "asarray", "copy", "tanh"}
_PRODUCTS = {(MATRIX, FLAT): FLAT, (FLAT, MATRIX): FLAT, (MATRIX, COLUMN): COLUMN}
_VERBS = {ast.Sub: "minus", ast.Add: "plus", ast.Mult: "times", ast.Div: "over"}


def column_against_flat(functions: Sequence[ast.FunctionDef], args: Sequence[Any]) -> list[Sign]:
    """In the first function and those that it calls. A shape that isn't certain is empty."""
    signs, unseen = list[Sign](), {each.name: each for each in functions}

    def follow(name: str, shapes: Sequence[str]) -> str:
        function = unseen.pop(name)  # so that a recursion ends
        known = dict(zip((each.arg for each in function.args.args), shapes, strict=False))
        pending: list[Any] = [*function.body]
        while pending and not isinstance(node := pending.pop(0), ast.Return):
            if isinstance(node, ast.For):  # its first round
                pending, node = node.body + pending, node.target
            shape = shape_of(getattr(node, "value", None), known)
            is_named = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
            known |= dict.fromkeys(bound_in(node), shape * is_named)
        return shape_of(node.value, known) if isinstance(node, ast.Return) else ""

    def shape_of(node: Any, known: dict[str, str]) -> str:
        if getattr(node, "attr", "") == "T":
            return shape_of(node.value, known).replace(COLUMN, "")
        if not isinstance(node, ast.Call | ast.BinOp | ast.UnaryOp | ast.Subscript | ast.Tuple):
            return (
                NUMBER if isinstance(node, ast.Constant) else known.get(getattr(node, "id", ""), "")
            )
        name, operator = callee(node), type(getattr(node, "op", None))
        owner = getattr(getattr(node, "func", None), "value", None)
        parts = [owner, *node.args] if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        parts = [e for e in parts if isinstance(e, ast.expr) and getattr(e, "id", "") != "np"]
        shapes = [shape_of(each, known) for each in parts]
        if name == "len" or getattr(getattr(node, "value", None), "attr", "") == "shape":
            return NUMBER
        if name in unseen and not owner:
            return follow(name, shapes)
        if (name in ("dot", "matmul") or operator is ast.MatMult) and len(shapes) == 2:
            return _PRODUCTS.get((shapes[0], shapes[1]), "")
        if (
            shapes[:1] == [FLAT]
            and operator is NoneType
            and re.search(_TO_A_COLUMN, ast.unparse(node))
        ):
            return COLUMN
        if set(shapes) == {COLUMN, FLAT} and operator in _VERBS:
            message = f"`{ast.unparse(node)}` is {shapes[0]} {_VERBS[operator]} {shapes[1]}, which "
            message += "makes a matrix: shapes (n, 1) and (n,) broadcast to (n, n)."
            signs.append(Sign("broadcast", node.lineno, message, "A column meets a flat array."))
        rest = set(shapes) - {NUMBER} or {NUMBER}
        is_kept = operator is not NoneType or name in _ELEMENTWISE
        return rest.pop() if is_kept and len(rest) == 1 else ""

    axes = (getattr(each, "ndim", 0 if isinstance(each, int | float) else 3) for each in args)
    for function in functions[:1]:
        follow(function.name, [_SHAPES.get(count, "") for count in axes])
    return signs[:1]
