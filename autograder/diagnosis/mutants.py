"""Wrong versions of the solution, made by machine: one small change each."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from autograder.course.assignment import Assignment
from autograder.diagnosis.edits import mutations

LONGEST_PART = 32
"""In a change, longer subexpressions are cut short."""

_LEFT_ALONE = (ast.Assert, ast.Raise, ast.JoinedStr)


@dataclass(frozen=True)
class Mutant:
    exercise: str
    change: str
    """Its name within the exercise, such as `np.mean(errors) → np.sum(errors)`."""
    source: str
    """One function. The solution's helpers and constants that it uses are nested in it."""
    words: str
    """The change as a student may hear it, such as "a sum where a mean belongs", or empty."""
    original: str
    """`source` without the change."""


def mutants_of(assignment: Assignment, exercise_name: str) -> list[Mutant]:
    function = _self_contained(assignment, exercise_name)
    original = ast.unparse(function)
    mutants, changes = dict[str, Mutant](), Counter[str]()
    for parent, node in list(_descendants(function)):
        # A bare number or slice would tell the author too little.
        is_bare = isinstance(node, ast.Constant | ast.Slice)
        before = ast.unparse(parent if is_bare else node).partition("\n")[0]
        for replacement, words in mutations(node, parent, assignment.names):
            with _replaced(parent, node, replacement):
                source = ast.unparse(function)
                after = ast.unparse(parent if is_bare else replacement).partition("\n")[0]
            if source == original or source in mutants:
                continue
            change = _shortened(f"{before} → {after}", parent if is_bare else node)
            changes[change] += 1
            change += f" #{changes[change]}" if changes[change] > 1 else ""
            mutants[source] = Mutant(exercise_name, change, source, words, original)
    return list(mutants.values())


def _self_contained(assignment: Assignment, name: str) -> ast.FunctionDef:
    """With copies of its helpers inside, a mutant changes no other exercise."""
    module = ast.parse(assignment.source)
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :] or [ast.Pass()]
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    defined = {_defined_name(node): node for node in module.body}
    function = defined[name]
    assert isinstance(function, ast.FunctionDef)
    support = defined.keys() - set(assignment.names) - set(assignment.exercise(name).parameters)
    used, unread = set[str](), list(function.body)
    while unread:
        names = {node.id for node in ast.walk(unread.pop()) if isinstance(node, ast.Name)}
        unread += [defined[each] for each in names & support - used]
        used |= names & support
    function.body[:0] = [node for each, node in defined.items() if each in used]
    return function


def _defined_name(node: ast.stmt) -> str:
    match node:
        case (
            ast.FunctionDef(name=name)
            | ast.Assign(targets=[ast.Name(id=name)])
            | ast.AnnAssign(target=ast.Name(id=name))
        ):
            return name
    return ""


def _descendants(parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, _LEFT_ALONE) and node is not getattr(parent, "annotation", None):
            yield parent, node
            yield from _descendants(node)


@contextmanager
def _replaced(parent: ast.AST, node: ast.AST, replacement: ast.AST) -> Iterator[None]:
    fields = dict(ast.iter_fields(parent))
    for field, value in fields.items():
        if isinstance(value, list):
            setattr(parent, field, [replacement if each is node else each for each in value])
        elif value is node:
            setattr(parent, field, replacement)
    yield
    vars(parent).update(fields)


def _shortened(change: str, node: ast.AST) -> str:
    for part in map(ast.unparse, ast.iter_child_nodes(node)):
        if len(part) > LONGEST_PART:
            change = change.replace(part, part[: LONGEST_PART // 2].rstrip() + "…")
    return change
