"""Which names a piece of code binds and reads."""

import ast
import dis
from collections.abc import Iterator
from types import CodeType

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_MAY_BIND = (ast.Name, ast.Tuple, ast.List, ast.Starred, ast.NamedExpr, ast.Compare)


def is_stub(node: ast.stmt) -> bool:
    """Whether this is a function or a plain class with nothing in it but giving up."""
    if isinstance(node, ast.FunctionDef) or (isinstance(node, ast.ClassDef) and not node.bases):
        return all(map(_is_filler, node.body))
    return False


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Call(ast.Name(error)) | ast.Name(error)):
            return error.startswith("NotImplemented") or error == "SyntaxError"
    return is_placeholder(node)


def is_placeholder(node: ast.stmt) -> bool:
    """True of `best_k = ...` and of `return ...`."""
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) else None
    parts = value.elts if isinstance(value, ast.Tuple) and value.elts else [value]
    return all(isinstance(part, ast.Constant) and part.value is ... for part in parts)


def bound_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, IMPORTS):
        yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension | ast.Lambda | ast.Constant):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr) or isinstance(child, _MAY_BIND):
                yield from bound_names(child)


def mentioned_names(code: CodeType) -> Iterator[str]:
    """Globals, and attributes too, which finds `sigmoid` in `helpers.sigmoid`."""
    return (name for each in _with_inner(code) for name in each.co_names)


def annotation_names(node: ast.stmt) -> Iterator[str]:
    """Annotations aren't compiled, but a decorator such as `dataclass` may evaluate them."""
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            yield from annotation_names(member)
    for each in (
        node.args.args if isinstance(node, ast.FunctionDef) and node.decorator_list else [node]
    ):
        if annotation := getattr(each, "annotation", None):
            yield from (name.id for name in ast.walk(annotation) if isinstance(name, ast.Name))


def global_names(code: CodeType) -> Iterator[str]:
    """Those that it reads. Exact, but slower than `mentioned_names`."""
    for each in _with_inner(code):
        for step in dis.get_instructions(each):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield step.argval


def stored_names(code: CodeType) -> Iterator[str]:
    """The globals that it may ever set, and the `.attributes` that it sets as it is loaded."""
    for each in _with_inner(code):
        for step in dis.get_instructions(each):
            if step.opname == "STORE_GLOBAL" or (step.opname == "STORE_NAME" and each is code):
                yield step.argval
            elif step.opname == "STORE_ATTR" and each is code:
                yield from (step.argval, f".{step.argval}")  # its owner may be a module


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def root_name(node: ast.AST) -> str:
    """`table` for `table[0].append` and for `table.get(0).append`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
