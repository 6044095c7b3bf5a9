"""Small changes to one node of code. They break the solution in an audit, and mend a student's.

Courses list the audit's harmless mutants, so an edit that is added here can make a course unfit:
what only repairs need is in `repair`.
"""

import ast
from collections.abc import Collection, Iterator

from autograder.diagnosis.trees import but, callee

Edits = Iterator[ast.AST]
"""What to put in a node's place."""

_OPERATORS: dict[type[ast.AST], list[ast.AST]] = {
    ast.Add: [ast.Sub()],
    ast.Sub: [ast.Add()],
    ast.Mult: [ast.Div()],
    ast.Div: [ast.Mult(), ast.FloorDiv()],
    ast.FloorDiv: [ast.Mult()],
    ast.Mod: [ast.FloorDiv()],
    ast.Pow: [ast.Mult()],
    ast.MatMult: [ast.Mult()],
    ast.BitAnd: [ast.BitOr()],
    ast.BitOr: [ast.BitAnd()],
    ast.And: [ast.Or()],
    ast.Or: [ast.And()],
    ast.Lt: [ast.LtE(), ast.Gt()],
    ast.LtE: [ast.Lt(), ast.GtE()],
    ast.Gt: [ast.GtE(), ast.Lt()],
    ast.GtE: [ast.Gt(), ast.LtE()],
    ast.Eq: [ast.NotEq()],
    ast.NotEq: [ast.Eq()],
    ast.In: [ast.NotIn()],
    ast.NotIn: [ast.In()],
}
_NEIGHBOURING_FUNCTIONS = [
    {"sum", "mean"},
    {"mean", "median"},
    {"max", "min"},
    {"maximum", "minimum"},
    {"argmax", "argmin"},
    {"argmax", "max"},
    {"argmin", "min"},
    {"log", "log2"},
    {"any", "all"},
    {"ones", "zeros"},
    {"ones_like", "zeros_like"},
]
_DROPPABLE_FUNCTIONS = {"abs", "exp", "log", "sign", "sqrt", "square"}
_COMMUTATIVE_FUNCTIONS = {
    *("add", "multiply", "dot", "hypot", "logaddexp", "max", "min", "maximum", "minimum"),
    *("allclose", "isclose", "array_equal", "equal", "not_equal", "logical_and", "logical_or"),
    *("clip", "intersect1d", "union1d"),
}


def edits_of(node: ast.AST, parent: ast.AST, exercises: Collection[str] = ()) -> Edits:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (but(node, op=other) for other in _OPERATORS.get(type(node.op), []))
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        yield from _loop_bounds(parent.iter)
    match node:
        case ast.BinOp():
            yield from _terms(node, parent)
            yield from _brackets(node)
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in exercises:
            yield argument
        case ast.Call():
            yield from _calls(node)
        case ast.Constant(value=int() | float() as number):
            yield from _constants(number, parent)
        case ast.Compare(ops=operators):
            for index, old in enumerate(operators):
                for new in _OPERATORS.get(type(old), []):
                    yield but(node, ops=[*operators[:index], new, *operators[index + 1 :]])
        case ast.UnaryOp(op=ast.USub()) if not _hides_signs(parent):
            yield node.operand
        case ast.UnaryOp(op=ast.Not() | ast.Invert()):
            yield node.operand
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()):
            yield from (but(node, elts=swapped) for swapped in _swaps(node.elts))
        case ast.Slice(upper=upper) if upper and not isinstance(upper, ast.Constant):
            yield from (but(node, upper=_plus(upper, step)) for step in (1, -1))
        case ast.AugAssign():
            yield ast.copy_location(ast.Assign([node.target], node.value), node)


def _terms(node: ast.BinOp, parent: ast.AST) -> Edits:
    match node.op:
        case ast.Add() | ast.Mult():
            yield from (node.left, node.right)
        case ast.Sub():
            yield node.left
            yield ast.UnaryOp(ast.USub(), node.right)
            if not _hides_signs(parent):
                yield but(node, left=node.right, right=node.left)
        case ast.Div():
            yield node.left
            yield but(node, left=node.right, right=node.left)
        case ast.Pow():
            yield node.left


def _brackets(node: ast.BinOp) -> Edits:
    if isinstance(node.op, ast.Add):
        return
    match node.left:
        case ast.BinOp(op=ast.Add() | ast.Sub()) as terms if not isinstance(node.op, ast.Sub):
            yield but(terms, right=but(node, left=terms.right))
    match node.right:
        case ast.BinOp(op=ast.Add() | ast.Sub()) as terms:
            yield but(terms, left=but(node, right=terms.left))


def _calls(node: ast.Call) -> Edits:
    name = callee(node)
    for neighbours in _NEIGHBOURING_FUNCTIONS:
        for other in neighbours - {name} if name in neighbours else ():
            yield calling(node, other)
    if name in _DROPPABLE_FUNCTIONS and len(node.args) == 1:
        yield node.args[0]
    if name == "len":
        yield _plus(node, -1)
    if name not in _COMMUTATIVE_FUNCTIONS:
        yield from (but(node, args=swapped) for swapped in _swaps(node.args))


def calling(node: ast.Call, name: str) -> ast.Call:
    """The same call of another function or method."""
    field = "id" if isinstance(node.func, ast.Name) else "attr"
    return but(node, func=but(node.func, **{field: name}))


def _constants(number: float, parent: ast.AST) -> Edits:
    others: list[float]
    if isinstance(number, bool):
        others = [] if isinstance(parent, ast.keyword) else [not number]
    elif isinstance(parent, ast.keyword) and parent.arg == "axis":
        others = [0 if number else 1]
    elif isinstance(parent, ast.UnaryOp):
        others = [0]  # to `reshape`, all negative numbers are the same
    elif number > 10:
        others = [number // 10]  # a bound or a budget: one more or less would change nothing
    elif isinstance(number, int):
        others = [number + 1, number - 1]
    else:
        others = [number + 1, number / 2] if number >= 0.01 else [number + 1]
    yield from (ast.Constant(other) for other in others)


def _loop_bounds(items: ast.expr) -> Edits:
    if not (isinstance(items, ast.Call) and callee(items) == "range" and 0 < len(items.args) < 3):
        for part in ("1:", ":-1"):
            yield ast.parse(f"list({ast.unparse(items)})[{part}]", mode="eval").body
    elif not isinstance(stop := items.args[-1], ast.Constant):
        for step in (-1, 1):
            yield but(items, args=[*items.args[:-1], _plus(stop, step)])


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for index in range(len(items) - 1):
        yield [*items[:index], items[index + 1], items[index], *items[index + 2 :]]


def _hides_signs(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            return True
    return isinstance(node, ast.Call) and callee(node) in ("abs", "norm", "square")


def _plus(node: ast.expr, step: int) -> ast.expr:
    return ast.BinOp(node, ast.Add() if step > 0 else ast.Sub(), ast.Constant(abs(step)))
