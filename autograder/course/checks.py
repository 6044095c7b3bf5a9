"""public_checks.py and hidden_checks.py → checks, and their shares of the points."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from autograder.course.assignment import Check
from autograder.course.definitions import imported_modules
from autograder.course.locations import HIDDEN_CHECKS, HIDDEN_DATA, PUBLIC_CHECKS
from autograder.course.slips import known_exercise
from autograder.course.workspace import Workspace
from autograder.errors import Refusal


def read_checks(workspace: Workspace, names: list[str], solution: Collection[str]) -> list[Check]:
    """They have no points yet. `solution` is its modules' files."""
    first: dict[str, Check] = {}
    for node in ast.walk(workspace.parse(PUBLIC_CHECKS)):
        if isinstance(node, ast.Constant) and HIDDEN_DATA in str(node.value).split("/"):
            raise Refusal(
                f"{workspace.folder / PUBLIC_CHECKS}:{node.lineno}: students run the public "
                f"checks, and never get {HIDDEN_DATA}/. Move this to {HIDDEN_CHECKS}."
            )
    for file in (PUBLIC_CHECKS, HIDDEN_CHECKS):
        for line, module in imported_modules(workspace.parse(file)):
            if f"{module}.py" in solution:
                raise Refusal(
                    f"{workspace.folder / file}:{line}: checks don't import the solution. "
                    "They take `student` and `solution` as arguments."
                )
        for check in _checks(workspace, file, names):
            if first.setdefault(check.name, check) is not check:
                raise Refusal(f"{check.place}: {first[check.name].place} has the same name.")
    return list(first.values())


def names_read(workspace: Workspace) -> defaultdict[str, set[str]]:
    """By exercise, what its checks spell out after `student.` and `solution.`."""
    names = defaultdict[str, set[str]](set)
    for node in (*workspace.parse(PUBLIC_CHECKS).body, *workspace.parse(HIDDEN_CHECKS).body):
        exercise, read = "", set()
        for each in ast.walk(node):
            match each:
                case ast.Call(ast.Name("check"), [ast.Constant(str(name))]):
                    exercise = exercise or name
                case ast.Attribute(ast.Name("student" | "solution"), name) | ast.Call(
                    ast.Name("hasattr" | "getattr"),
                    [ast.Name("student" | "solution"), ast.Constant(str(name)), *_],
                ):
                    read.add(name)
        names[exercise] |= read
    return names


def share(points: float, checks: list[Check], *, is_rounded: bool) -> tuple[Check, ...]:
    """Turn weights into points that add up exactly, as whole hundredths if they are rounded."""
    weighted, digits = [check for check in checks if check.weight], 2 if is_rounded else 12
    total = sum(check.weight for check in weighted)
    shares = {check: round(points * check.weight / total, digits) for check in weighted[:-1]}
    shares |= dict.fromkeys(weighted[-1:], round(points - sum(shares.values()), digits))
    return tuple(replace(check, points=shares.get(check, 0.0)) for check in checks)


def _checks(workspace: Workspace, file: str, names: list[str]) -> Iterator[Check]:
    module, public = workspace.run(file), file == PUBLIC_CHECKS
    for node in workspace.parse(file).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        test, place = getattr(module, node.name), f"{workspace.folder / file}:{node.lineno}"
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
        exercise = known_exercise(marking.exercise, names, place)
        yield Check(node.name, title, exercise, 0.0, public, test, taken, place, marking.weight)
