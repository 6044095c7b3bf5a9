"""Where a module defines a function, a class, a method or a variable."""

import ast
import math
import symtable
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

Kind = Literal["function", "class", "method", "variable"]
Definition = ast.FunctionDef | ast.ClassDef


@lru_cache(16)
def tree_of(source: str) -> ast.Module:
    """It is shared, so never change it."""
    return ast.parse(source)


def statements_of(source: str, name: str, exercises: Collection[str] = ()) -> list[ast.stmt]:
    """A definition, a section, or all from the first statement that sets a variable to the last.

    Those stop where the next of the `exercises` starts.
    """
    owner, _, own = name.rpartition(".")
    body = tree_of(source).body
    if section := section_of(source, name):
        body = [node for node in body if node.lineno in section]
    if owner:
        classes = [node for node in body if isinstance(node, ast.ClassDef) and node.name == owner]
        body = classes[-1].body if classes else []
    if found := [node for node in body if isinstance(node, Definition) and node.name == own]:
        return [found[0] if owner else found[-1]]  # a property comes before its setter
    if section and not owner:
        return body
    if owner or not any(name in bound_names(node) for node in body):
        return []
    setting = [index for index, node in enumerate(body) if name in set_names(node)]
    starts = [node.lineno for each in exercises for node in statements_of(source, each)[:1]]
    end = min((line for line in starts if line > body[setting[0]].lineno), default=math.inf)
    return body[setting[0] : max(index for index in setting if body[index].lineno < end) + 1]


def section_of(source: str, name: str) -> range:
    """The numbers of the lines from `# %% NAME` to the next `# %%`. Empty if there are none."""
    lines = [*source.split("\n"), "# %%"] if "# %%" in source else []
    marks = [number for number, line in enumerate(lines, 1) if line.startswith("# %%")]
    sections = (range(start, stop) for start, stop in pairwise(marks))
    return next((each for each in sections if lines[each.start - 1][4:].strip() == name), range(0))


def kind_of(name: str, node: ast.stmt) -> Kind:
    if not isinstance(node, Definition) or node.name != name.rpartition(".")[2]:
        return "variable"
    return "class" if isinstance(node, ast.ClassDef) else "method" if "." in name else "function"


def parameters_of(node: ast.stmt, kind: Kind) -> tuple[str, ...]:
    """What a caller passes."""
    if isinstance(node, ast.ClassDef) and kind == "class":
        for member in node.body:
            if isinstance(member, ast.FunctionDef) and member.name == "__init__":
                return parameters_of(member, "method")
        fields = (member for member in node.body if isinstance(member, ast.AnnAssign))
        return tuple(ast.unparse(field.target) for field in fields)
    if not isinstance(node, ast.FunctionDef) or kind == "variable":
        return ()
    taken = node.args
    ordered = [*taken.posonlyargs, *taken.args, taken.vararg, *taken.kwonlyargs, taken.kwarg]
    has_self = kind == "method" and "staticmethod" not in map(ast.unparse, node.decorator_list)
    return tuple(each.arg for each in ordered if each)[has_self:]


def first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def bound_names(node: ast.AST) -> set[str]:
    """What a statement defines or assigns in its own scope. Imports don't count."""
    return {
        each.name if isinstance(each, Definition) else each.id
        for each in _in_scope(node)
        if isinstance(each, Definition)
        or (isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
    }


def set_names(node: ast.AST) -> set[str]:
    """Those that it binds, and those that it changes in place, as `model.fit(X, y)` does."""
    names = bound_names(node)
    for each in _in_scope(node):
        match each:
            case ast.Expr(ast.Call(func=ast.Attribute() as target)):
                names.add(_root(target))
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                names.add(_root(each))
    return names - {""}


def used_names(code: str) -> set[str]:
    """The globals that some top-level code reads."""
    names, tables = set[str](), [symtable.symtable(code, "", "exec")]
    while tables:
        table = tables.pop()
        names |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
        tables += table.get_children()
    return names


def imported_modules(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """The line of each import, and the top-level module that it names."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name.partition(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.lineno, node.module.partition(".")[0]


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, Definition | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _in_scope(child)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
