"""mistakes.py → wrong code that can take an exercise's place in the solution."""

import ast
from collections.abc import Iterator, Mapping

from autograder.course.assignment import Mistake
from autograder.course.definitions import Definition, kind_of, statements_of
from autograder.course.locations import MISTAKES
from autograder.course.outline import Task
from autograder.course.slips import known_exercise
from autograder.course.variants import function_source, support_of, with_support
from autograder.course.workspace import Workspace
from autograder.errors import Refusal


def read_mistakes(workspace: Workspace, homes: Mapping[Task, str]) -> Iterator[Mistake]:
    """`homes` has the file that defines each exercise."""
    if MISTAKES not in workspace.texts:
        return
    module = workspace.run(MISTAKES)
    marked, support = [], []
    for node in workspace.parse(MISTAKES).body:
        if isinstance(node, Definition) and "mistake" in vars(getattr(module, node.name)):
            marked.append(node)
        elif not (isinstance(node, ast.Expr) or getattr(node, "module", "") == "autograder"):
            support.append(node)
    tasks = {task.name: task for task in homes}
    for node in marked:
        name, place = node.name, f"{workspace.folder / MISTAKES}:{node.lineno}"
        exercise, message = getattr(module, name).mistake
        task = tasks[known_exercise(exercise, list(tasks), place)]
        file = homes[task]
        right = statements_of(workspace.texts[file], exercise)[0]
        _require_likeness(node, right, place)
        # In its new place, it has the solution's names without importing them.
        there = (file, f"{workspace.folder.name}.py")
        own = [each for each in support if f"{getattr(each, 'module', '')}.py" not in there]
        if kind_of(exercise, right) == "variable":
            node.name, node.decorator_list = f"_{name}", []
            setting = function_source(workspace.texts[file], exercise, tasks)
            target = ", ".join(task.sets) or exercise
            source = f"{setting}\n{with_support(node, own)}\n{target} = {node.name}()"
        else:
            source = _in_place_of(right, node, own, is_method="." in exercise)
        yield Mistake(name, exercise, message, source)


def _require_likeness(node: Definition, right: ast.stmt, place: str) -> None:
    if isinstance(right, ast.ClassDef):
        if not isinstance(node, ast.ClassDef):
            raise Refusal(f"{place}: write a class, as in `class Wrong({right.name}):`.")
        return
    taken = [each.arg for each in right.args.args] if isinstance(right, ast.FunctionDef) else []
    if not isinstance(node, ast.FunctionDef) or len(node.args.args) != len(taken):
        raise Refusal(f"{place}: a mistake takes what its exercise does: ({', '.join(taken)}).")


def _in_place_of(
    right: ast.stmt, node: Definition, support: list[ast.stmt], *, is_method: bool
) -> str:
    assert isinstance(right, Definition)
    name = right.name
    node.decorator_list = [each for each in node.decorator_list if not _is_marker(each)]
    if is_method:  # what it uses can't stand beside it, in the class
        node.body[:0] = support_of(node, support)
        node.name, node.decorator_list = name, right.decorator_list
        return ast.unparse(node)
    if isinstance(node, ast.ClassDef) and name in map(ast.unparse, node.bases):
        base = _renamed(right, {name: f"_{name}"})
        wrong = _renamed(node, {name: f"_{name}", node.name: name})
        return f"{ast.unparse(base)}\n\n\n{with_support(wrong, support)}"
    node.name = name
    return with_support(node, support)


def _is_marker(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("mistake")


def _renamed(definition: Definition, names: Mapping[str, str]) -> ast.stmt:
    [copy] = ast.parse(ast.unparse(definition)).body
    for node in ast.walk(copy):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.ClassDef):
            node.name = names.get(node.name, node.name)
    return copy
