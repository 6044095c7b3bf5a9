"""Slips of the pen that the audit's mutants leave out, such as one name for another."""

import ast
from collections.abc import Iterator

from autograder.course.assignment import Assignment, Exercise
from autograder.course.variants import function_source

Slips = Iterator[tuple[str, ast.AST]]

_BRACKETS = "a bracket that is missing or in the wrong place"
_STRAY_CALLS = {
    "__np__.abs({})": "an absolute value too many, so that a sign gets lost",
    "__np__.sign({})": "only the sign of a value where the value belongs",
    "__np__.square({})": "a square too many",
    "__np__.maximum({}, 0)": "a negative value that is cut off at 0",
    "({0}) / __np__.linalg.norm({0})": "a vector that is scaled to length 1",
    "__np__.trunc({})": "a value that is cut off to a whole number, as in an integer array",
}
_STRAY_CALLS |= {
    f"__np__.clip({{}}, -{bound}, {bound})": "a value that is clipped to a narrow range"
    for bound in (1, 5, 10)
}
_WIDE_CLIPS = {
    clip.replace("BOUND", str(bound)): "a value that is clipped when it is large"
    for clip in ("__np__.clip({}, -BOUND, BOUND)", "{0} / max(1, __np__.linalg.norm({0}) / BOUND)")
    for bound in (1, 5, 10, 50, 100, 1000, 10**6)
}
_DECAYS = {  # `_` counts the rounds
    f"{{}} * {rate} ** _": "a factor that shrinks from round to round"
    for rate in (0.5, 0.9, 0.95, 0.99, 0.999)
}
_ROUNDINGS = {
    f"__np__.round({{}}, {places})": "a value that is rounded on the way, or compared with a "
    "tolerance, so that small differences get lost"
    for places in (0, 1, 2, 3, 4, 5, 6, 8, 10, 12)
}
_GUARDS = {
    f"({{}}) + 1e-{places}": "a small number that is added to a denominator, and spoils the result"
    for places in (3, 4, 5, 6, 7, 8, 9, 10, 12)
}


def rewrites_of(assignment: Assignment, exercise: Exercise) -> Iterator[tuple[str, str]]:
    """The words for each slip, and the exercise's source with it."""
    function = ast.parse(function_source(assignment.source, exercise.name)).body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body, function.returns = function.body[bool(ast.get_docstring(function)) :], None
    for parameter in function.args.args:
        parameter.annotation = None
    source = ast.unparse(function).encode()  # now no expression spans lines; columns count bytes
    lines = source.split(b"\n")
    for words, old, new in _slips(ast.parse(source), exercise.parameters):
        line = lines[row := old.lineno - 1]
        line = b"%s(%s)%s" % (line[: old.col_offset], new.encode(), line[old.end_col_offset :])
        yield words, b"\n".join([*lines[:row], line, *lines[row + 1 :]]).decode()


def _slips(function: ast.AST, parameters: tuple[str, ...]) -> Iterator[tuple[str, ast.expr, str]]:
    """The words for each, the expression that it changes, and what stands there instead."""
    nodes = list(ast.walk(function))
    starts = {  # the variables that start as a parameter
        ast.unparse(node.targets[0]): ast.unparse(node.value)
        for node in nodes
        if isinstance(node, ast.Assign) and ast.unparse(node.value) in parameters
    }
    for old in (node for node in nodes if isinstance(node, ast.expr)):
        for words, new in _rearranged(old, parameters, starts):
            yield words, old, ast.unparse(new)
    for node in reversed(nodes):
        for part, wrappers in _wrappable(node, parameters):
            text = ast.unparse(part)
            where = f", at `{text}`" if text in parameters else ""
            yield from (
                (words + where, part, each.format(text)) for each, words in wrappers.items()
            )


def _rearranged(node: ast.AST, parameters: tuple[str, ...], starts: dict[str, str]) -> Slips:
    yield from ((_BRACKETS, each) for each in _regrouped(node))
    match node:
        case ast.BinOp(op=ast.Mult(), left=left, right=right):
            yield "an addition where a multiplication belongs", ast.BinOp(left, ast.Add(), right)
        case ast.Subscript(value=array, slice=ast.Constant(value=int(index)), ctx=ast.Load()):
            for wrong in (index - 1, index + 1):
                yield "an index that is off by one", ast.Subscript(array, ast.Constant(wrong))
        case ast.Call(func=ast.Name(id=name) as function, args=[_]):
            yield f"`{name}` applied twice", ast.Call(function, [node], [])
        case ast.Name(id=name, ctx=ast.Load()) if name in starts:
            yield (
                f"`{starts[name]}` in a place where its newest value belongs",
                ast.Name(starts[name]),
            )
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            for other in parameters:
                if other != name:
                    yield f"`{other}` in a place where `{name}` belongs", ast.Name(other)


def _wrappable(
    node: ast.AST, parameters: tuple[str, ...]
) -> Iterator[tuple[ast.expr, dict[str, str]]]:
    match node:
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            yield node, _STRAY_CALLS
        case ast.BinOp(op=ast.Sub() | ast.MatMult()) | ast.Subscript(ctx=ast.Load()):
            yield node, _STRAY_CALLS
        case ast.BinOp(op=ast.Div(), right=denominator):
            yield denominator, _GUARDS
        case ast.Call(func=ast.Name()):
            yield node, _WIDE_CLIPS | _STRAY_CALLS | _ROUNDINGS
        case ast.For(target=ast.Name(id="_")):
            for part in ast.walk(node):
                if isinstance(part, ast.BinOp) and ast.unparse(part.left) in parameters:
                    yield part.left, _DECAYS
        case (
            ast.Assign(value=ast.BinOp() as value)
            | ast.Compare(left=ast.Name() as value)
            | ast.Call(func=ast.Attribute(attr="argmax" | "argmin"), args=[value, *_])
        ):
            yield value, _ROUNDINGS


def _regrouped(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, outer, right):
            if isinstance(left, ast.BinOp):
                yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, outer, right))
            if isinstance(right, ast.BinOp):
                yield ast.BinOp(ast.BinOp(left, outer, right.left), right.op, right.right)
            if isinstance(left, ast.Call) and len(left.args) == 1:
                yield ast.Call(left.func, [ast.BinOp(left.args[0], outer, right)], left.keywords)
        case ast.UnaryOp(sign, ast.BinOp(left, inner, right)):
            yield ast.BinOp(ast.UnaryOp(sign, left), inner, right)
        case ast.Call(function, [ast.BinOp(left, inner, right)], keywords):
            yield ast.BinOp(ast.Call(function, [left], keywords), inner, right)
