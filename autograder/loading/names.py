"""Which names a piece of code binds, reads and changes."""

import ast
import dis
from collections.abc import Iterator
from types import CodeType

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


def is_stub(node: ast.stmt) -> bool:
    """Whether this is a function that does nothing before it gives up."""
    if not isinstance(node, ast.FunctionDef):
        return False
    for statement in node.body:
        if isinstance(statement, ast.Raise):
            return "NotImplemented" in ast.unparse(statement)
        is_filler = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not (is_filler or isinstance(statement, ast.Pass)):
            return False
    return True


def bound_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, IMPORTS):
        yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension | ast.Lambda | ast.Constant):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr) or _may_bind(child):
                yield from bound_names(child)


def _may_bind(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Tuple | ast.List | ast.Starred | ast.NamedExpr)


def mentioned_names(code: CodeType) -> Iterator[str]:
    """Globals, and attributes too, which finds `sigmoid` in `helpers.sigmoid`."""
    return (name for each in _with_inner(code) for name in each.co_names)


def reads_global(code: CodeType, name: str) -> bool:
    """Exact, but slower than `mentioned_names`."""
    return any(
        step.argval == name and ("GLOBAL" in step.opname or step.opname == "LOAD_NAME")
        for each in _with_inner(code)
        if name in each.co_names
        for step in dis.get_instructions(each)
    )


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def root_name(node: ast.AST) -> str:
    """`table` for `table[0].append`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def called_names(node: ast.AST) -> set[str]:
    calls = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}


def changed_by(definition: ast.stmt) -> set[str]:
    """The globals that a set-up function assigns, or whose items or methods it uses."""
    names, local = set(), set()
    for node in ast.walk(definition):
        if isinstance(node, ast.Global):
            names.update(node.names)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
    for node in ast.walk(definition):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            names.update({root_name(node)} - local)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            names.update({root_name(node.func)} - local)
    return names
