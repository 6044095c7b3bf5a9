"""Wrong versions of the solution, made by machine: one small change each."""

import ast
from collections import Counter
from dataclasses import dataclass

from autograder.course.assignment import Assignment, Exercise
from autograder.course.definitions import set_names
from autograder.course.variants import with_functions
from autograder.diagnosis.edits import edits_of
from autograder.diagnosis.signs import functions_behind
from autograder.diagnosis.trees import descendants, names_in, rebuilt

LONGEST_PART = 32
"""In a change, longer subexpressions are cut short."""


@dataclass(frozen=True)
class Mutant:
    exercise: str
    change: str
    """Its name within the exercise, such as `np.mean(errors) → np.sum(errors)`."""
    module: str
    """The text of the exercise's file, with the change."""
    original: str
    source: str
    """These two are a part of that file, without and with the change, to be compared."""


def mutants_of(assignment: Assignment, exercise_name: str) -> list[Mutant]:
    """Of the exercise and of the helpers that it uses, but not of what the stub gives."""
    exercise = assignment.exercise(exercise_name)
    source = assignment.sources[exercise.file]
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :] or [ast.Pass()]
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    parts = _parts(tree, exercise, assignment)
    root: ast.AST = tree
    if exercise.kind == "function":
        # With copies of its helpers inside, a mutant changes no other exercise.
        root = next(each for each in parts if getattr(each, "name", "") == exercise_name)
        assert isinstance(root, ast.FunctionDef)
        root.body[:0] = [each for each in parts if each is not root]
        parts = [root]
    original = ast.unparse(root)
    seen, mutants, changes = {original}, [], Counter[str]()
    for parent, node in descendants(ast.Module(parts, [])):
        # A bare number or slice would tell the author too little.
        shown = parent if isinstance(node, ast.Constant | ast.Slice) else node
        for new, _ in edits_of(node, parent, assignment.names):
            if (text := ast.unparse(rebuilt(root, {node: new}))) in seen:
                continue
            seen.add(text)
            change = _described(shown, rebuilt(shown, {node: new}))
            changes[change] += 1
            change += f" #{changes[change]}" if changes[change] > 1 else ""
            module = text if root is tree else with_functions(source, {exercise_name: text})
            mutants.append(Mutant(exercise_name, change, module, original, text))
    return mutants


def _parts(tree: ast.Module, exercise: Exercise, assignment: Assignment) -> list[ast.stmt]:
    """The exercise's own statements and those of its helpers, in the module's order."""
    others = set(assignment.names) - {exercise.name}
    owners = {name.partition(".")[0] for name in assignment.names}
    if exercise.kind == "method":
        methods = {each for c in tree.body if isinstance(c, ast.ClassDef) for each in c.body}
        own, *helpers = functions_behind(tree, exercise.name, others)
        parts: list[ast.stmt] = [own]
        stub = assignment.stubs[exercise.file].text
        parts += [each for each in helpers if each in methods and f"def {each.name}(" not in stub]
    else:
        parts = [each for each in tree.body if exercise.name in set_names(each)]
    excluded = {*owners, *assignment.given, *exercise.parameters}
    defined = {_defined_name(each): each for each in tree.body}
    for part in parts:
        body = ast.Module(part.body, []) if isinstance(part, ast.FunctionDef) else part
        wanted = defined.keys() & names_in(body) - excluded
        parts += [defined[name] for name in wanted if defined[name] not in parts]
    return sorted(parts, key=lambda each: each.lineno)


def _defined_name(node: ast.stmt) -> str:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return getattr(node, "name", "")


def _described(before: ast.AST, after: ast.AST) -> str:
    change = " → ".join(ast.unparse(each).partition("\n")[0] for each in (before, after))
    for part in map(ast.unparse, ast.iter_child_nodes(before)):
        if len(part) > LONGEST_PART:
            change = change.replace(part, part[: LONGEST_PART // 2].rstrip() + "…")
    return change
