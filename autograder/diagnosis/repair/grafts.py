"""Write the right versions in a student's own names, so that little differs but the slips."""

import ast
from collections import Counter
from collections.abc import Sequence
from typing import Any

from autograder.diagnosis.repair.differences import aligned, lines_of
from autograder.diagnosis.trees import (
    Changes,
    bound_in,
    but,
    labels_of,
    names_in,
    rebuilt,
)

MOST_ALIGNED = 10
"""So many versions are chosen, by their kinds of node alone, for a closer look."""

Versions = Sequence[dict[str, ast.FunctionDef]]
"""The functions of each, by name."""


def grafts(tree: ast.Module, versions: Versions) -> list[ast.Module]:
    """The student's code with the functions of each right version, the most alike first."""
    own = functions_in(tree)
    found = []
    for version in sorted(versions, key=lambda each: _unlikeness(own, each))[:MOST_ALIGNED]:
        changes: Changes = {own[e]: _renamed(version[e], own[e]) for e in own.keys() & version}
        graft = ast.fix_missing_locations(rebuilt(tree, changes))
        shared, _ = aligned(list(lines_of(tree.body)), list(lines_of(graft.body)))
        found += [(len(labels_of(graft)) - 2 * shared, graft)] * bool(changes)
    return [graft for _, graft in sorted(found, key=lambda each: each[0])]


def functions_in(tree: ast.Module) -> dict[str, ast.FunctionDef]:
    owners: list[Any] = [tree, *(each for each in tree.body if isinstance(each, ast.ClassDef))]
    return {
        f"{getattr(owner, 'name', '')}.{node.name}".lstrip("."): node
        for owner in owners
        for node in owner.body
        if isinstance(node, ast.FunctionDef)
    }


def _unlikeness(own: dict[str, ast.FunctionDef], version: dict[str, ast.FunctionDef]) -> int:
    ours, theirs = (
        Counter(type(node) for name in own.keys() & version for node in ast.walk(each[name]))
        for each in (own, version)
    )
    return (ours - theirs).total() + (theirs - ours).total()


def _renamed(model: ast.FunctionDef, own: ast.FunctionDef) -> ast.FunctionDef:
    """A variable takes the name that most often stands in its place in the student's lines."""
    theirs = {*bound_in(model)}
    called = {getattr(n.func, "id", "") for n in ast.walk(own) if isinstance(n, ast.Call)}
    ours = {*bound_in(own)} | (names_in(own) - called - (names_in(model) - theirs))
    names = {a.arg: b.arg for a, b in zip(model.args.args, own.args.args, strict=False)}
    votes = Counter[tuple[str, str]]()
    _, pairs = aligned(list(lines_of(model.body)), list(lines_of(own.body)), theirs | ours)
    for first, second in filter(all, pairs):
        votes.update(zip(bound_in(first.node), bound_in(second.node), strict=False))
        left = (label for label in first.labels if label in theirs)
        votes.update(zip(left, (label for label in second.labels if label in ours), strict=False))
    for (name, other), _ in votes.most_common():
        if name not in names and other not in names.values():
            names[name] = other
    for name in sorted(theirs - names.keys()):
        names[name] = name + "_" * (name in names.values())
    body = rebuilt(ast.Module(model.body, []), {})
    for node in ast.walk(body):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
    has_as_many = len(own.args.args) == len(model.args.args)
    args = but(own.args, defaults=model.args.defaults) if has_as_many else own.args
    return but(own, args=args, body=body.body)
