"""Reading and copying syntax trees. Nothing here changes a tree that it is given."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

Changes = Mapping[ast.AST, Any]
"""For a node, the one in its place; for a statement, it may be a list."""

ANYWHERE: dict[str, Any] = {"lineno": 1, "col_offset": 0}
"""A place for a new node, without which it can't be compiled."""

_LEFT_ALONE = (ast.Assert, ast.Raise, ast.JoinedStr)


def but(node: Node, **fields: Any) -> Node:
    """A shallow copy, with other values in some fields."""
    changed = type(node).__new__(type(node))
    vars(changed).update(vars(node), **fields)
    return changed


def rebuilt(node: ast.AST, changes: Changes) -> Any:
    """A deep copy, with changes. What takes a node's place may hold that node."""
    if node in changes:
        rest = dict(changes)
        new = rest.pop(node)
        return [rebuilt(e, rest) for e in new] if isinstance(new, list) else rebuilt(new, rest)
    return with_children(node, lambda child: rebuilt(child, changes))


def with_children(node: ast.AST, replace: Callable[[ast.AST], Any]) -> Any:
    """A copy with each child replaced. Among statements, several may take the place of one."""
    copy = but(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            setattr(copy, field, replace(value))
        elif isinstance(value, list):
            parts = [replace(p) if isinstance(p, ast.AST) else p for p in value]
            setattr(copy, field, [e for p in parts for e in (p if isinstance(p, list) else [p])])
    return copy


def descendants(parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each with its parent, but for annotations and what only reports an error."""
    hints = getattr(parent, "annotation", None), getattr(parent, "returns", None)
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, _LEFT_ALONE) and node not in hints:
            yield parent, node
            yield from descendants(node)


def names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def bound_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def callee(node: ast.Call) -> str:
    return getattr(node.func, "attr", getattr(node.func, "id", ""))


def blocks_of(node: ast.AST) -> Iterator[tuple[str, list[Any]]]:
    """The lists of statements, handlers or cases right inside a node, by field."""
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        if (block := getattr(node, field, None)) and type(block) is list:
            yield field, block


def is_remark(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def labels_of(*trees: Any) -> list[str]:
    """One for each node that does something: a name, a value, or else its type."""
    labels = []
    for node in trees:
        if type(node) is ast.Name or type(node) is ast.arg:
            labels.append(vars(node).get("id") or vars(node)["arg"])
        elif type(node) is ast.Constant:
            labels.append(repr(node.value))
        elif not isinstance(node, ast.expr_context) and not is_remark(node):
            fields = vars(node)
            if not isinstance(node, ast.Expr | ast.arguments | ast.Module):
                labels.append(fields.get("attr") or fields.get("arg") or type(node).__name__)
            parts = ast.iter_child_nodes(node)
            labels += labels_of(*(each for each in parts if each is not fields.get("returns")))
    return labels
