"""The task sheet: a handout's README.md."""

from collections.abc import Iterable
from pathlib import Path
from statistics import mode

from jinja2 import Environment, StrictUndefined

from autograder.course.assignment import FORM_SHARE, Assignment, Exercise
from autograder.files import decode
from autograder.publish.lesson import Lesson
from autograder.publish.shipped.handout import Facts
from autograder.publish.wording import conventions_of, rules_of, worth
from autograder.sandbox import limits
from autograder.sandbox.budget import Budget

_TEMPLATE = Path(__file__).with_name("sheet.md.jinja")


def task_sheet(assignment: Assignment, lesson: Lesson, facts: Facts) -> str:
    environment = Environment(trim_blocks=True, undefined=StrictUndefined)
    environment.filters |= {
        "worth": worth,
        "rules": rules_of,
        "in_code": _in_code,
        "signature": _signature,
    }
    times = [task.time_limit for task in assignment.outline.tasks] or [0]
    return environment.from_string(decode(_TEMPLATE.read_bytes())).render(
        assignment=assignment,
        lesson=lesson,
        conventions=conventions_of(assignment),
        releases=_listed(map(" ".join, facts.versions["releases"].items())),
        libraries=_listed(
            ["the standard library", *map("`{}`".format, assignment.outline.libraries)]
        ),
        has_data=bool(facts.data),
        has_variables=any(each.kind == "variable" for each in assignment.exercises),
        time_limit=mode(times),
        calls_worth=limits.CALLS_WORTH_OF_TIME,
        budget=Budget(max(times)).seconds,
        memory=limits.default_memory(assignment.outline.libraries),
        form_percent=f"{100 * FORM_SHARE:g}",
    )


def _signature(exercise: Exercise) -> str:
    if exercise.kind == "variable":
        return _in_code(exercise.names)
    keyword = "class " if exercise.kind == "class" else ""
    return f"`{keyword}{exercise.name}({', '.join(exercise.parameters)})`"


def _in_code(names: Iterable[str]) -> str:
    return _listed(f"`{name}`" for name in names)


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
