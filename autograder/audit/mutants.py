"""Wrong versions of the solution, made by machine: one small change each."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from autograder.audit.changes import changes_in
from autograder.course.assignment import Assignment, Exercise
from autograder.course.definitions import bound_names, statements_of, used_names
from autograder.course.regions import Regions, lines_of
from autograder.diagnosis.trees import rebuilt

LONGEST_PART = 32
"""In a change, longer subexpressions are cut short."""


@dataclass(frozen=True)
class Mutant:
    exercise: str
    change: str
    """Its name within the exercise, such as `np.mean(errors) → np.sum(errors)`."""
    file: str
    line: int
    module: str
    """The text of that file, with the change."""


def mutants_of(assignment: Assignment, name: str) -> list[Mutant]:
    """Of the exercise and of the helpers that it uses, but not of what the stub gives."""
    mutants, changes, seen = [], Counter[str](), set[str]()
    exercise = assignment.exercise(name)
    for file, part in _parts(assignment, exercise):
        module = Regions(assignment.folder / file, assignment.sources[file])
        seen.add(ast.unparse(part))
        for node, new, shown in changes_in(part, exercise, assignment):
            line, text = vars(node)["lineno"], ast.unparse(rebuilt(part, {node: new}))
            if text in seen or (module.has_gaps(part) and line not in module.solution):
                continue
            seen.add(text)
            change = _described(shown, rebuilt(shown, {node: new}))
            changes[change] += 1
            change += f" #{changes[change]}" if changes[change] > 1 else ""
            edited = _spliced(module, part, node, _written(new), text)
            mutants.append(Mutant(name, change, file, line, edited))
    return mutants


def _parts(assignment: Assignment, exercise: Exercise) -> list[tuple[str, ast.stmt]]:
    """The helpers and constants that an exercise uses, in their order, and then its own code."""
    own = statements_of(assignment.sources[exercise.file], exercise.name, assignment.names)
    unused = [
        (file, node)
        for file, node in _withheld(assignment, exercise)
        if not (file == exercise.file and own[0].lineno <= node.lineno <= own[-1].lineno)
    ]
    helpers, unread = set[ast.stmt](), list(own)
    while unread:
        node = unread.pop()
        attributes = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}
        names = used_names(ast.unparse(node))
        for _, other in unused:
            is_member = other.col_offset > 0
            if other not in helpers and bound_names(other) & (attributes if is_member else names):
                helpers.add(other)
                unread.append(other)
    module = Regions(assignment.folder / exercise.file, assignment.sources[exercise.file])
    if exercise.kind == "variable":
        own = [node for node in own if not module.is_given(node)]
    return [*(each for each in unused if each[1] in helpers), *((exercise.file, n) for n in own)]


def _withheld(assignment: Assignment, exercise: Exercise) -> Iterator[tuple[str, ast.stmt]]:
    """The statements that are no exercise, and that students would write themselves."""
    asked = {name for each in assignment.exercises for name in each.names}
    owners = {name.partition(".")[0] for name in asked}
    for file, source in assignment.sources.items():
        module = Regions(assignment.folder / file, source)
        for node in module.tree.body:
            names = bound_names(node)
            if isinstance(node, ast.ClassDef) and exercise.name.startswith(f"{node.name}."):
                stub = statements_of(assignment.stubs[file].text, node.name)[0]
                given = set[str]().union(*map(bound_names, ast.iter_child_nodes(stub)))
                yield from ((file, each) for each in node.body if bound_names(each) - given)
            elif not names & owners and (module.has_gaps(node) or not names & assignment.given):
                yield file, node


def _written(node: ast.AST) -> str:
    """A tuple is bare, as it must be if it holds slices."""
    text = ast.unparse(node)
    return text[1:-1] if isinstance(node, ast.Tuple) else text


def _spliced(module: Regions, part: ast.stmt, node: Any, new: str, meaning: str) -> str:
    """The author's own text around the change, which gets brackets only if it needs them."""
    before = module.lines[node.lineno - 1].encode()[: node.col_offset].decode()
    after = module.lines[node.end_lineno - 1].encode()[node.end_col_offset :].decode()
    above, below = module.lines[: node.lineno - 1], module.lines[node.end_lineno :]
    bare, bracketed = ([*above, before + text + after, *below] for text in (new, f"({new})"))
    span = lines_of(part)
    own = bare[span.start - 1 : span.stop - 1 - (node.end_lineno - node.lineno)]
    with suppress(SyntaxError):
        tree: Any = ast.parse("\n".join(["if True:", *own] if part.col_offset else own))
        if meaning in map(ast.unparse, (tree.body[0] if part.col_offset else tree).body):
            return "\n".join(bare)
    return "\n".join(bracketed)


def _described(before: ast.AST, after: ast.AST) -> str:
    before, after = rebuilt(before, {}), rebuilt(after, {})
    for node in (*ast.walk(before), *ast.walk(after)):
        if isinstance(node, ast.arg):
            node.annotation = None
    change = " → ".join(ast.unparse(each).partition("\n")[0] for each in (before, after))
    for part in map(ast.unparse, ast.iter_child_nodes(before)):
        if len(part) > LONGEST_PART:
            change = change.replace(part, part[: LONGEST_PART // 2].rstrip() + "…")
    return change
