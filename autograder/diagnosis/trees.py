"""Reading and copying syntax trees. Nothing here changes a tree that it is given."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

Changes = Mapping[ast.AST, Any]
"""For a node, the one in its place; for a statement, it may be a list."""

_LEFT_ALONE = (ast.Assert, ast.Raise, ast.JoinedStr)


def but(node: Node, **fields: Any) -> Node:
    """A shallow copy, with other values in some fields."""
    changed = type(node).__new__(type(node))
    vars(changed).update(vars(node), **fields)
    return changed


def rebuilt(node: ast.AST, changes: Changes) -> Any:
    """A deep copy, with changes."""
    if node in changes:
        new = changes[node]
        return [rebuilt(each, {}) for each in new] if isinstance(new, list) else rebuilt(new, {})
    copy = but(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            setattr(copy, field, rebuilt(value, changes))
        elif isinstance(value, list):
            parts = [rebuilt(p, changes) if isinstance(p, ast.AST) else p for p in value]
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


def callee(node: ast.Call) -> str:
    return getattr(node.func, "attr", getattr(node.func, "id", ""))
