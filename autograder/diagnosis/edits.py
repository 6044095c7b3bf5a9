"""The small changes that make mutants, each with what it would mean in a student's code."""

import ast
from collections.abc import Collection, Iterator
from copy import copy
from typing import Any

Mutations = Iterator[tuple[ast.AST, str]]
"""What to put in a node's place, and the words for it. Words quote nothing of the solution."""

_OPERATORS: dict[type[ast.AST], list[tuple[ast.AST, str]]] = {
    ast.Add: [(ast.Sub(), "a minus where a plus belongs")],
    ast.Sub: [(ast.Add(), "a plus where a minus belongs")],
    ast.Mult: [(ast.Div(), "a division where a multiplication belongs")],
    ast.Div: [
        (ast.Mult(), "a multiplication where a division belongs"),
        (ast.FloorDiv(), "a division that rounds down"),
    ],
    ast.FloorDiv: [(ast.Mult(), "a multiplication where a division belongs")],
    ast.Mod: [(ast.FloorDiv(), "a quotient where a remainder belongs")],
    ast.Pow: [(ast.Mult(), "a multiplication where a power belongs")],
    ast.MatMult: [(ast.Mult(), "a product element by element where a dot product belongs")],
    ast.BitAnd: [(ast.BitOr(), "an `or` where an `and` belongs")],
    ast.BitOr: [(ast.BitAnd(), "an `and` where an `or` belongs")],
    ast.And: [(ast.Or(), "an `or` where an `and` belongs")],
    ast.Or: [(ast.And(), "an `and` where an `or` belongs")],
}
_TIE, _BACKWARDS = "a tie that goes the wrong way", "a comparison that is the wrong way round"
_COMPARISONS: dict[type[ast.AST], list[tuple[ast.AST, str]]] = {
    ast.Lt: [(ast.LtE(), _TIE), (ast.Gt(), _BACKWARDS)],
    ast.LtE: [(ast.Lt(), _TIE), (ast.GtE(), _BACKWARDS)],
    ast.Gt: [(ast.GtE(), _TIE), (ast.Lt(), _BACKWARDS)],
    ast.GtE: [(ast.Gt(), _TIE), (ast.LtE(), _BACKWARDS)],
    ast.Eq: [(ast.NotEq(), _BACKWARDS)],
    ast.NotEq: [(ast.Eq(), _BACKWARDS)],
    ast.In: [(ast.NotIn(), _BACKWARDS)],
    ast.NotIn: [(ast.In(), _BACKWARDS)],
}
_NEIGHBOURING_FUNCTIONS = [
    {"sum": "a sum", "mean": "a mean"},
    {"mean": "a mean", "median": "a median"},
    {"max": "the largest value", "min": "the smallest value"},
    {"maximum": "the larger value", "minimum": "the smaller value"},
    {"argmax": "the largest value's index", "argmin": "the smallest value's index"},
    {"argmax": "an index", "max": "a value"},
    {"argmin": "an index", "min": "a value"},
    {"log": "the natural logarithm", "log2": "a logarithm to base 2"},
    {"any": "`any`", "all": "`all`"},
    {"ones": "a 1", "zeros": "a 0"},
    {"ones_like": "a 1", "zeros_like": "a 0"},
]
_DROPPABLE_FUNCTIONS = {
    "abs": "a missing absolute value",
    "exp": "a missing exponential",
    "log": "a missing logarithm",
    "sign": "",
    "sqrt": "a missing square root",
    "square": "a missing square",
}
_COMMUTATIVE_FUNCTIONS = {
    *("add", "multiply", "dot", "hypot", "logaddexp", "max", "min", "maximum", "minimum"),
    *("allclose", "isclose", "array_equal", "equal", "not_equal", "logical_and", "logical_or"),
    *("clip", "intersect1d", "union1d"),
}
_TOO_FEW, _TOO_MANY = "a loop that runs once too few", "a loop that runs once too often"


def mutations(node: ast.AST, parent: ast.AST, exercises: Collection[str]) -> Mutations:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        for operator, words in _OPERATORS.get(type(node.op), []):
            yield _but(node, op=operator), words
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        yield from _loop_bounds(parent.iter)
    match node:
        case ast.BinOp():
            yield from _terms(node, parent)
            yield from _brackets(node)
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in exercises:
            yield argument, f"a missing `{name}`"
        case ast.Call():
            yield from _calls(node)
        case ast.Constant(value=int() | float() as number):
            yield from _constants(number, parent)
        case ast.Compare(ops=operators):
            for index, old in enumerate(operators):
                for new, words in _COMPARISONS.get(type(old), []):
                    yield _but(node, ops=[*operators[:index], new, *operators[index + 1 :]]), words
        case ast.UnaryOp(op=ast.USub()) if not _hides_signs(parent):
            yield node.operand, "a missing minus sign"
        case ast.UnaryOp(op=ast.Not() | ast.Invert()):
            yield node.operand, "a condition that is the wrong way round"
        case ast.Attribute(attr="T"):
            yield node.value, "a missing transpose"
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()):
            for swapped in _swaps(node.elts):
                yield _but(node, elts=swapped), "two parts in the wrong order"
        case ast.Slice(upper=upper) if upper and not isinstance(upper, ast.Constant):
            yield _but(node, upper=_plus(upper, 1)), "a slice that is one too long"
            yield _but(node, upper=_plus(upper, -1)), "a slice that is one too short"
        case ast.AugAssign():
            overwriting = ast.copy_location(ast.Assign([node.target], node.value), node)
            yield overwriting, "a value that is overwritten where it should be updated"


def _terms(node: ast.BinOp, parent: ast.AST) -> Mutations:
    match node.op:
        case ast.Add() | ast.Mult():
            words = "a missing term" if isinstance(node.op, ast.Add) else "a missing factor"
            yield from ((node.left, words), (node.right, words))
        case ast.Sub():
            yield node.left, "a missing term"
            yield ast.UnaryOp(ast.USub(), node.right), "a missing term"
            if not _hides_signs(parent):
                yield _but(node, left=node.right, right=node.left), "a subtraction in reverse"
        case ast.Div():
            yield node.left, "a missing division"
            yield _but(node, left=node.right, right=node.left), "a fraction that is upside down"
        case ast.Pow():
            yield node.left, "a missing power"


def _brackets(node: ast.BinOp) -> Mutations:
    if isinstance(node.op, ast.Add):
        return
    match node.left:
        case ast.BinOp(op=ast.Add() | ast.Sub()) as terms if not isinstance(node.op, ast.Sub):
            yield _but(terms, right=_but(node, left=terms.right)), "missing brackets"
    match node.right:
        case ast.BinOp(op=ast.Add() | ast.Sub()) as terms:
            yield _but(terms, left=_but(node, right=terms.left)), "missing brackets"


def _calls(node: ast.Call) -> Mutations:
    name, field = _callee(node), "id" if isinstance(node.func, ast.Name) else "attr"
    for neighbours in _NEIGHBOURING_FUNCTIONS:
        for other in neighbours.keys() - {name} if name in neighbours else ():
            words = f"{neighbours[other]} where {neighbours[name]} belongs"
            yield _but(node, func=_but(node.func, **{field: other})), words
    if name in _DROPPABLE_FUNCTIONS and len(node.args) == 1:
        yield node.args[0], _DROPPABLE_FUNCTIONS[name]
    if name == "len":
        yield _plus(node, -1), "a count that is one too small"
    if name not in _COMMUTATIVE_FUNCTIONS:
        for swapped in _swaps(node.args):
            yield _but(node, args=swapped), "two arguments in the wrong order"


def _constants(number: float, parent: ast.AST) -> Mutations:
    others, words = list[float](), "a wrong constant"
    if isinstance(number, bool):
        others, words = [] if isinstance(parent, ast.keyword) else [not number], ""
    elif isinstance(parent, ast.keyword) and parent.arg == "axis":
        others, words = [0 if number else 1], "the wrong axis"
    elif isinstance(parent, ast.UnaryOp):
        others = [0]  # to `reshape`, all negative numbers are the same
    elif number > 10:
        others = [number // 10]  # a bound or a budget: one more or less would change nothing
    elif isinstance(number, int):
        others = [number + 1, number - 1]
    else:
        others = [number + 1, number / 2] if number >= 0.01 else [number + 1]
    if isinstance(parent, ast.Subscript | ast.Slice | ast.Tuple | ast.Call):
        words = ""  # perhaps an index or a shape, which other code would spell otherwise
    yield from ((ast.Constant(other), words) for other in others)


def _loop_bounds(items: ast.expr) -> Mutations:
    if not (isinstance(items, ast.Call) and _callee(items) == "range" and len(items.args) < 3):
        for part, which in (("1:", "first"), (":-1", "last")):
            shortened = ast.parse(f"list({ast.unparse(items)})[{part}]", mode="eval").body
            yield shortened, f"a loop that leaves out its {which} item"
    elif not isinstance(stop := items.args[-1], ast.Constant):
        for step, words in ((-1, _TOO_FEW), (1, _TOO_MANY)):
            yield _but(items, args=[*items.args[:-1], _plus(stop, step)]), words


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for index in range(len(items) - 1):
        yield [*items[:index], items[index + 1], items[index], *items[index + 2 :]]


def _hides_signs(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            return True
    return isinstance(node, ast.Call) and _callee(node) in ("abs", "norm", "square")


def _callee(node: ast.Call) -> str:
    return getattr(node.func, "attr", getattr(node.func, "id", ""))


def _plus(node: ast.expr, step: int) -> ast.expr:
    return ast.BinOp(node, ast.Add() if step > 0 else ast.Sub(), ast.Constant(abs(step)))


def _but(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy(node)
    vars(changed).update(fields)
    return changed
