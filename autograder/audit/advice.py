"""What would make the marks fairer, though the assignment is fit without it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.audit.outcomes import Outcome
from autograder.course.assignment import Assignment

NEARLY_ALL = 0.75
"""Code that is right in this share of the cases has only missed an edge."""
ABOUT_HALF = 0.4
"""It should keep at least this share of the points."""
FEW_CALLS = 10
"""In so few, it is no surprise that an argument stays the same."""


@dataclass(frozen=True)
class Advice:
    heading: str
    instances: tuple[str, ...]
    remedy: str


def advice_on(assignment: Assignment, outcomes: list[Outcome]) -> tuple[Advice, ...]:
    solved = next(outcome for outcome in outcomes if outcome.trial.kind == "solution")
    advice = (
        Advice(
            "Advice: code that misses one edge should keep about half its marks.",
            tuple(_harsh_marks(assignment, outcomes)),
            "Give the edge a check of its own, and keep it out of the others.",
        ),
        Advice(
            "Advice: code that ignores an argument should lose marks.",
            tuple(_fixed_arguments(solved)),
            "Let @given draw it.",
        ),
    )
    return tuple(each for each in advice if each.instances)


def _fixed_arguments(solved: Outcome) -> Iterator[str]:
    values = defaultdict[tuple[str, str], list[float | None]](list)
    for showing in solved.showings:
        for function, name, value in showing.numbers:
            values[function, name].append(value)
    for (function, name), given in values.items():
        if len(given) > FEW_CALLS and len(set(given)) == 1 and given[0] is not None:
            yield f"`{function}` always gets {name} = {given[0]}."


def _harsh_marks(assignment: Assignment, outcomes: list[Outcome]) -> Iterator[str]:
    """For each exercise, the nearest miss that is marked little better than a blank."""
    for exercise in assignment.exercises:
        misses = [
            (each, outcome.trial)
            for outcome in outcomes
            for each in outcome.showings
            if outcome.trial.kind in ("mistake", "mutant")
            and each.exercise == outcome.trial.exercise == exercise.name
            and each.right_share >= NEARLY_ALL
            and each.score < ABOUT_HALF * exercise.points
        ]
        if misses and not exercise.task.all_or_nothing:
            each, trial = max(misses, key=lambda miss: miss[0].right_share)
            yield (
                f"{trial.name} is right in {int(100 * each.right_share)}% of the cases, yet keeps "
                f"{each.score:g} of {exercise.points:g} in `{exercise.name}`.\n"
                f"  It fails {', '.join(each.failed)}."
            )
