"""A test's saved output → assertions, with messages for the student."""

import ast
import builtins
import re
from collections.abc import Iterator

from autograder.course.importers.original import Test
from autograder.course.importers.snippets import edited, indented, quoted, text_of
from autograder.values.outputs import plainly

_PREDICATE = re.compile(
    r"(.*\.)?(all|any|allclose|array_equal|bool|callable|endswith|equals|hasattr|isclose|"
    r"isinstance|issubclass|issubset|startswith)"
)
_ASSERTS = re.compile(r"(?i)assert|print|test|check|display")
_LONGEST_QUOTED = 120


def with_assertions(code: str, test: Test) -> str:
    body, shown = ast.parse(code).body, plainly(test.shown or "")
    if shown and body and isinstance(last := body[-1], ast.Expr):
        value, message = text_of(code, last.value), test.message and f", {quoted(test.message)}"
        if shown == "True" and _is_condition(last.value):
            code = edited(code, [(last, f"assert {value}")])
        elif shown != "None":
            value = f"({value})" if isinstance(last.value, ast.Tuple) else value
            code = edited(code, [(last, f"assert_shows({value}, {quoted(shown)}{message})")])
        elif _returns_nothing(last.value) and not (test.printed or code.rstrip().endswith(";")):
            code = edited(code, [(last, f"assert {value} is None")])
    bare = [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Assert) and not n.msg]
    messages = {node: test.message or _message(node.test) for node in bare}
    edits = [
        (node, f"{text_of(code, node)}, {quoted(message)}")
        for node, message in messages.items()
        if message
    ]
    code = edited(code, edits)
    code = edited(code, [(each, "AssertionError") for each in _complaints(ast.parse(code))])
    if test.printed.strip():
        message = test.message and f", {quoted(test.message)}"
        return f"with assert_prints({quoted(test.printed)}{message}):\n{indented(code)}"
    return code


def _complaints(node: ast.AST) -> Iterator[ast.Name]:
    """The classes in `raise ValueError("…")` where nothing can catch it.

    Students are shown the message of an assertion only.
    """
    match node:
        case ast.Raise(ast.Call(ast.Name() as kind, [_], [])) if kind.id in vars(builtins):
            yield kind
        case ast.Module() | ast.If() | ast.For() | ast.While():
            for each in ast.iter_child_nodes(node):
                yield from _complaints(each)
        case ast.Try():
            for each in (*node.orelse, *(x for handler in node.handlers for x in handler.body)):
                yield from _complaints(each)


def _is_condition(node: ast.expr) -> bool:
    """Whether it is only ever true or false. An unanswered `...` counts as true."""
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Constant(True):
            return True
        case ast.BoolOp(values=values):
            return all(map(_is_condition, values))
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            return _is_condition(left) and _is_condition(right)
    return isinstance(node, ast.Call) and bool(_PREDICATE.fullmatch(ast.unparse(node.func)))


def _returns_nothing(node: ast.expr) -> bool:
    """Whether the point of a call that showed nothing is just that."""
    return isinstance(node, ast.Call) and not _ASSERTS.search(ast.unparse(node.func))


def _message(condition: ast.expr) -> str:
    """The condition itself, unless it holds the value of a short answer."""
    for node in ast.walk(condition):
        operands = getattr(node, "args", None) if isinstance(node, ast.Call) else None
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
            operands = [node.left, *node.comparators]
        kinds = {type(getattr(each, "operand", each)) for each in operands or ()}
        is_call_on_numbers = isinstance(node, ast.Call) and "close" not in ast.unparse(node.func)
        if {ast.Name, ast.Constant} <= kinds and not is_call_on_numbers:
            return ""
    match condition:
        case ast.Compare(left, [ast.Eq()], [right]):
            text = f"`{ast.unparse(left)}` should be `{ast.unparse(right)}`."
        case _:
            text = f"`{ast.unparse(condition)}` should be true."
    return text if len(text) <= _LONGEST_QUOTED else ""
