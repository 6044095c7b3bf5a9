"""Read an assignment's folder. Every slip of its author is reported with its file and line."""

import ast
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.assignment import FORM_SHARE, Assignment, Check, Exercise, Mistake
from autograder.course.locations import OUTLINE_FILE
from autograder.course.outline import Task, read_outline
from autograder.course.slips import refuse_slips, require_module_name
from autograder.course.toml_lines import slip
from autograder.course.variants import with_support
from autograder.errors import Refusal
from autograder.files import decode

PUBLIC_CHECKS = "public_checks.py"
HIDDEN_CHECKS = "hidden_checks.py"
MISTAKES = "mistakes.py"
PICTURES = "pictures.py"


def read_assignment(folder: Path) -> Assignment:
    """The solution's file is named after the folder, and so is the assignment."""
    require_module_name(folder.name)
    outline = read_outline(folder / OUTLINE_FILE)
    names = [task.name for task in outline.tasks]
    solution_file = folder / f"{folder.name}.py"
    for path in (solution_file, folder / PUBLIC_CHECKS, folder / HIDDEN_CHECKS):
        if not path.is_file():
            raise Refusal(f"{path} is missing. `autograder new` shows what an assignment holds.")
    for library in outline.libraries:
        if not (library in sys.modules or find_spec(library)):
            message = f"`{library}` isn't installed. Install it, or take it off the list."
            raise slip(folder / OUTLINE_FILE, ["libraries"], message)
    solution = run_module(solution_file)
    checks = [*_checks(folder / PUBLIC_CHECKS, names), *_checks(folder / HIDDEN_CHECKS, names)]
    _refuse_twins(checks)
    mistakes = list(_mistakes(folder / MISTAKES, solution, names))
    pictures = dict(_pictures(folder / PICTURES, names))

    def exercise(index: int, task: Task) -> Exercise:
        def refuse(message: str) -> Refusal:
            return slip(folder / OUTLINE_FILE, ["exercise", str(index), "name"], message)

        function = getattr(solution, task.name, None)
        own = [check for check in checks if check.exercise == task.name]
        if not inspect.isfunction(function):
            raise refuse(f"{solution_file.name} defines no function `{task.name}`.")
        if not own:
            raise refuse(f'`{task.name}` has no check. Mark a test with @check("{task.name}").')
        form_points = round(task.points * FORM_SHARE, 2)
        shared = _share(task.points - 2 * form_points, own)
        if min(form_points, *(check.points for check in shared)) <= 0:
            raise refuse(f"`{task.name}` has too few points to share among its checks.")
        return Exercise(
            task=task,
            parameters=tuple(inspect.signature(function).parameters),
            checks=shared,
            form_points=form_points,
            mistakes=tuple(mistake for mistake in mistakes if mistake.exercise == task.name),
            picture=pictures.get(task.name),
        )

    alternatives = sorted(folder.glob("alternatives/*.py"))
    graded_with = [folder / OUTLINE_FILE, *sorted(folder.glob("*.py"))]
    return Assignment(
        name=folder.name,
        folder=folder,
        outline=outline,
        exercises=tuple(exercise(index, task) for index, task in enumerate(outline.tasks)),
        solution=solution,
        source=decode(solution_file.read_bytes()),
        alternatives={path.stem: decode(path.read_bytes()) for path in alternatives},
        files={path.name: path.read_bytes() for path in graded_with},
    )


def run_module(path: Path) -> ModuleType:
    """Run one of the author's files. Its `assert`s hold even under `python -O`."""
    module = ModuleType(f"reference_{path.parent.name}_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        tree = _parse(path)
        code = compile(tree, path, "exec", optimize=0)
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", None) or 1, error.args[0]
        raise Refusal(f"{path}:{line}: {message}.") from None
    refuse_slips(path, tree)
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        raise Refusal(locate_error(error, path.parent, str(path))) from None
    return module


def locate_error(error: BaseException, folder: Path, fallback: str) -> str:
    """An error in the author's code, at the last line of theirs that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{f.filename}:{f.lineno}" for f in frames if Path(f.filename).parent == folder]
    return f"{places[-1] if places else fallback}: {type(error).__name__}: {error}"


def _parse(path: Path) -> ast.Module:
    return ast.parse(decode(path.read_bytes()), path)


def _known(exercise: str, names: list[str], place: str) -> str:
    if exercise not in names:
        listed = ", ".join(names)
        raise Refusal(f"{place}: {OUTLINE_FILE} has no exercise `{exercise}`. It has: {listed}.")
    return exercise


def _checks(path: Path, names: list[str]) -> Iterator[Check]:
    """A file's checks, each with its weight in place of its points."""
    module = run_module(path)
    public = path.name == PUBLIC_CHECKS
    for node in _parse(path).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        test, place = getattr(module, node.name), f"{path}:{node.lineno}"
        marking = getattr(test, "marking", None)
        if node.name.startswith("test") != bool(marking):
            raise Refusal(f'{place}: a check is named test_… and marked with @check("exercise").')
        if not marking:
            continue
        if not (test.__doc__ or "").strip():
            raise Refusal(f"{place}: give the check a docstring. Students see it as its title.")
        allowed = ["student"] if public else ["student", "solution"]
        taken = tuple(inspect.signature(test).parameters)
        if taken == ("arguments", "kwargs"):  # Hypothesis puts off its complaint until the call
            try:
                test()
            except Exception as error:
                raise Refusal(f"{place}: {error}") from None
        if "student" not in taken or not set(taken) <= set(allowed):
            raise Refusal(
                f"{place}: this check may take `{'` and `'.join(allowed)}`, "
                f"and whatever @given draws, but it takes ({', '.join(taken)})."
            )
        title = " ".join(test.__doc__.strip().split("\n\n")[0].split())
        exercise = _known(marking.exercise, names, place)
        yield Check(node.name, title, exercise, marking.weight, public, test, taken, place)


def _refuse_twins(checks: list[Check]) -> None:
    first: dict[str, Check] = {}
    for check in checks:
        if first.setdefault(check.name, check) is not check:
            raise Refusal(f"{check.place}: {first[check.name].place} has the same name.")


def _share(points: float, checks: list[Check]) -> tuple[Check, ...]:
    """Turn weights into whole hundredths of a point that add up exactly."""
    total = sum(check.points for check in checks)
    shares = [round(points * check.points / total, 2) for check in checks[:-1]]
    shares.append(round(points - sum(shares), 2))
    return tuple(replace(check, points=share) for check, share in zip(checks, shares, strict=True))


def _mistakes(path: Path, solution: ModuleType, names: list[str]) -> Iterator[Mistake]:
    if not path.is_file():
        return
    module = _run_beside(path, solution)
    provided = {"autograder", path.parent.name}
    marked, support = [], []
    for node in _parse(path).body:
        if isinstance(node, ast.FunctionDef) and hasattr(getattr(module, node.name), "mistake"):
            marked.append(node)
        elif not (isinstance(node, ast.Expr) or getattr(node, "module", None) in provided):
            support.append(node)
    for node in marked:
        name, place = node.name, f"{path}:{node.lineno}"
        exercise, message = getattr(module, name).mistake
        node.name, node.decorator_list = _known(exercise, names, place), []
        right = getattr(solution, exercise, None)
        if inspect.isfunction(right) and len(node.args.args) != right.__code__.co_argcount:
            taken = ", ".join(inspect.signature(right).parameters)
            raise Refusal(f"{place}: a mistake takes what its exercise does: ({taken}).")
        yield Mistake(name, exercise, message, with_support(node, support))


def _run_beside(path: Path, solution: ModuleType) -> ModuleType:
    """Run a file that may import the solution by the assignment's name."""
    name = path.parent.name
    shadowed = sys.modules.get(name)
    sys.modules[name] = solution
    try:
        return run_module(path)
    finally:
        del sys.modules[name]
        if shadowed:
            sys.modules[name] = shadowed


def _pictures(path: Path, names: list[str]) -> Iterator[tuple[str, Callable[..., Any]]]:
    if not path.is_file():
        return
    for function in filter(inspect.isfunction, vars(run_module(path)).values()):
        for exercise in getattr(function, "picture", ()):
            yield _known(exercise, names, f"{path}:{function.__code__.co_firstlineno}"), function
