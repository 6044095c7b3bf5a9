"""What the task sheet, the notebook and the stub all say, in the same words."""

import ast

from autograder.course.assignment import Assignment
from autograder.course.outline import Task
from autograder.loading.bans import in_words


def worth(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}" if points else "practice"


def conventions_of(assignment: Assignment) -> str:
    """What the solution's docstring says below its first paragraph holds for all exercises."""
    return (ast.get_docstring(ast.parse(assignment.source)) or "").partition("\n\n")[2]


def rules_of(task: Task) -> str:
    """Those that hold for this exercise alone."""
    banned = " or ".join(map(in_words, task.forbid))
    rules = {
        f"Don't use {banned}, not even in a helper.": task.forbid,
        "It may change its arguments in place.": task.changes_arguments,
        f"It may use {task.memory_limit} MB of memory.": task.memory_limit,
        "It earns its points only if every check passes.": task.all_or_nothing,
    }
    return " ".join(rule for rule, holds in rules.items() if holds)
