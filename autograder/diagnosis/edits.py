"""Small changes to one node of code. They break the solution in an audit, and mend a student's.

Each comes with the kind of slip that it would mend. Courses list the audit's harmless mutants, so
an edit that is added here can make a course unfit: what only repairs need is in `repair`.
"""

import ast
from collections.abc import Collection, Iterator

from autograder.diagnosis.trees import but, callee

Edits = Iterator[tuple[ast.AST, str]]
"""What to put in a node's place, and the slip."""

OPERATOR = "a wrong operator"
TIE = "a comparison that treats equal values wrongly"
BACKWARDS = "a condition that is the wrong way round"
OFF_BY_ONE = "a number that is off by one"
CONSTANT = "a wrong constant"
SIGN = "a wrong sign"
BRACKETS = "a bracket in the wrong place"
FUNCTION = "the wrong function"
ORDER = "two things in the wrong order"
BOUNDS = "a loop or slice with the wrong bounds"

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
}
_COMPARISONS: dict[type[ast.AST], list[tuple[ast.AST, str]]] = {
    ast.Lt: [(ast.LtE(), TIE), (ast.Gt(), BACKWARDS)],
    ast.LtE: [(ast.Lt(), TIE), (ast.GtE(), BACKWARDS)],
    ast.Gt: [(ast.GtE(), TIE), (ast.Lt(), BACKWARDS)],
    ast.GtE: [(ast.Gt(), TIE), (ast.LtE(), BACKWARDS)],
    ast.Eq: [(ast.NotEq(), BACKWARDS)],
    ast.NotEq: [(ast.Eq(), BACKWARDS)],
    ast.In: [(ast.NotIn(), BACKWARDS)],
    ast.NotIn: [(ast.In(), BACKWARDS)],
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
        yield from ((but(node, op=other), OPERATOR) for other in _OPERATORS.get(type(node.op), []))
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        yield from _loop_bounds(parent.iter)
    match node:
        case ast.BinOp():
            yield from _terms(node, parent)
            yield from _brackets(node)
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in exercises:
            yield argument, "a call too many"
        case ast.Call():
            yield from _calls(node)
        case ast.Constant(value=int() | float() as number):
            yield from _constants(number, parent)
        case ast.Compare(ops=operators):
            for index, old in enumerate(operators):
                for new, slip in _COMPARISONS.get(type(old), []):
                    yield but(node, ops=[*operators[:index], new, *operators[index + 1 :]]), slip
        case ast.UnaryOp(op=ast.USub()) if not _hides_signs(parent):
            yield node.operand, SIGN
        case ast.UnaryOp(op=ast.Not() | ast.Invert()):
            yield node.operand, BACKWARDS
        case ast.Attribute(attr="T"):
            yield node.value, "a transpose too many"
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()):
            yield from ((but(node, elts=swapped), ORDER) for swapped in _swaps(node.elts))
        case ast.Slice(upper=upper) if upper and not isinstance(upper, ast.Constant):
            yield from ((but(node, upper=_plus(upper, step)), BOUNDS) for step in (1, -1))
        case ast.AugAssign():
            overwriting = ast.copy_location(ast.Assign([node.target], node.value), node)
            yield overwriting, "an update where a new value belongs"


def _terms(node: ast.BinOp, parent: ast.AST) -> Edits:
    match node.op:
        case ast.Add() | ast.Mult():
            slip = "a term too many" if isinstance(node.op, ast.Add) else "a factor too many"
            yield from ((node.left, slip), (node.right, slip))
        case ast.Sub():
            yield node.left, "a term too many"
            yield ast.UnaryOp(ast.USub(), node.right), "a term too many"
            if not _hides_signs(parent):
                yield but(node, left=node.right, right=node.left), "a subtraction in reverse"
        case ast.Div():
            yield node.left, "a division too many"
            yield but(node, left=node.right, right=node.left), "a fraction that is upside down"
        case ast.Pow():
            yield node.left, "a power too many"


def _brackets(node: ast.BinOp) -> Edits:
    if isinstance(node.op, ast.Add):
        return
    match node.left:
        case ast.BinOp(op=ast.Add() | ast.Sub()) as terms if not isinstance(node.op, ast.Sub):
            yield but(terms, right=but(node, left=terms.right)), BRACKETS
    match node.right:
        case ast.BinOp(op=ast.Add() | ast.Sub()) as terms:
            yield but(terms, left=but(node, right=terms.left)), BRACKETS


def _calls(node: ast.Call) -> Edits:
    name = callee(node)
    for neighbours in _NEIGHBOURING_FUNCTIONS:
        for other in neighbours - {name} if name in neighbours else ():
            yield calling(node, other), FUNCTION
    if name in _DROPPABLE_FUNCTIONS and len(node.args) == 1:
        yield node.args[0], "a call too many"
    if name == "len":
        yield _plus(node, -1), OFF_BY_ONE
    if name not in _COMMUTATIVE_FUNCTIONS:
        yield from ((but(node, args=swapped), ORDER) for swapped in _swaps(node.args))


def calling(node: ast.Call, name: str) -> ast.Call:
    """The same call of another function or method."""
    field = "id" if isinstance(node.func, ast.Name) else "attr"
    return but(node, func=but(node.func, **{field: name}))


def _constants(number: float, parent: ast.AST) -> Edits:
    others, slip = list[float](), CONSTANT
    if isinstance(number, bool):
        others = [] if isinstance(parent, ast.keyword) else [not number]
    elif isinstance(parent, ast.keyword) and parent.arg == "axis":
        others, slip = [0 if number else 1], "the wrong axis"
    elif isinstance(parent, ast.UnaryOp):
        others = [0]  # to `reshape`, all negative numbers are the same
    elif number > 10:
        others = [number // 10]  # a bound or a budget: one more or less would change nothing
    elif isinstance(number, int):
        others = [number + 1, number - 1]
    else:
        others = [number + 1, number / 2] if number >= 0.01 else [number + 1]
    yield from ((ast.Constant(other), slip) for other in others)


def _loop_bounds(items: ast.expr) -> Edits:
    if not (isinstance(items, ast.Call) and callee(items) == "range" and len(items.args) < 3):
        for part in ("1:", ":-1"):
            yield ast.parse(f"list({ast.unparse(items)})[{part}]", mode="eval").body, BOUNDS
    elif not isinstance(stop := items.args[-1], ast.Constant):
        for step in (-1, 1):
            yield but(items, args=[*items.args[:-1], _plus(stop, step)]), BOUNDS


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
