"""What an entry of `forbid` means. Handouts carry this file, so it needs only Python itself."""

import ast
import builtins
import sys
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

SYNTAX: dict[str, tuple[type[ast.AST], ...]] = {
    "for": (ast.For, ast.AsyncFor, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "comprehension": (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "while": (ast.While,),
    "lambda": (ast.Lambda,),
    "if": (ast.If, ast.IfExp),
    "import": (ast.Import, ast.ImportFrom),
    "@": (ast.MatMult,),
}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)

_IN_WORDS = {
    "for": "`for` (in comprehensions too)",
    "comprehension": "a comprehension",
    "recursion": "recursion",
}


def in_words(entry: str) -> str:
    return _IN_WORDS.get(entry, f"`{entry}`")


def live_children(node: ast.AST) -> Iterator[ast.AST]:
    """Without annotations, unused inner functions, and code below `return` or `if False`."""
    for field, value in ast.iter_fields(node):
        test = getattr(node, "test", None)
        if isinstance(test, ast.Constant) and field == ("orelse" if test.value else "body"):
            continue
        for child in value if isinstance(value, list) else [value]:
            if field in ("annotation", "returns") or not isinstance(child, ast.AST):
                continue
            if not (isinstance(node, FUNCTIONS) and _is_unused(child, node)):
                yield child
            if isinstance(child, ast.Return | ast.Raise | ast.Break | ast.Continue):
                break


def _is_unused(inner: ast.AST, outer: ast.AST) -> bool:
    if not isinstance(inner, ast.FunctionDef) or inner.decorator_list:
        return False
    return not any(isinstance(each, ast.Name) and each.id == inner.name for each in ast.walk(outer))


def recursive(functions: Iterable[ast.FunctionDef]) -> ast.FunctionDef | None:
    """One that calls itself, or does so through others."""
    named = {"." * _is_method(function) + function.name: function for function in functions}
    try:
        TopologicalSorter({name: sorted(_callees(named[name])) for name in named}).prepare()
    except CycleError as error:
        return named[str(error.args[1][0])]
    return None


def _is_method(function: ast.FunctionDef) -> bool:
    return [each.arg for each in function.args.args[:1]] == ["self"]


def _callees(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Call(ast.Attribute(ast.Name("self"), name)):
            yield f".{name}"
        case ast.Call(ast.Name(name)):
            yield name
    for child in live_children(node):
        yield from _callees(child)


def is_same(name: str, forbidden: str) -> bool:
    """A module stands for all that is in it, and a function for itself under any name."""
    if name.startswith(".") or forbidden.startswith("."):  # a method, of whatever object
        return name == forbidden
    forbidden = f"builtins.{forbidden}" if forbidden in vars(builtins) else forbidden
    if name.startswith(f"{forbidden}.") or name == forbidden:
        return True
    return (found := imported_object(name)) is not None and found is imported_object(forbidden)


def imported_object(name: str) -> Any:
    """Among what is imported here already. A student's text must import and run nothing."""
    top, *attributes = name.split(".")
    found = sys.modules.get(top)
    for attribute in attributes:
        found = getattr(found, "__dict__", {}).get(attribute)
    return found
